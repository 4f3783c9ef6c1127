// All that a screen is built from.

export * from "./core/api.js";
export * from "./core/hooks.js";
export * from "./core/json.js";
export * from "./core/router.js";
export * from "./core/runs.js";
export * from "./core/store.js";
export * from "./core/theme.js";
export * from "./core/values.js";
export * from "./core/words.js";
export * from "./ui/button.js";
export * from "./ui/dialog.js";
export * from "./ui/drop.js";
export * from "./ui/form.js";
export * from "./ui/icon.js";
export * from "./ui/layout.js";
export * from "./ui/listing.js";
export * from "./ui/menu.js";
export * from "./ui/status.js";
export * from "./ui/table.js";
export * from "./ui/toast.js";
export * from "./vendor/preact.js";
