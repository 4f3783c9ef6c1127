// The address after `#`, and the screen that it names.

import { search } from "./api.js";
import { Store } from "./store.js";

/**
 * By the first part of the address: the place in the header, the screen with no further part, and that with an ID.
 * A screen is the default export of its module, which is loaded when it is first shown.
 * @type {Record<string, {place: string, all?: string, one?: string}>}
 */
const SCREENS = {
  "": { place: "", all: "datasets/list" },
  data: { place: "", all: "datasets/list", one: "datasets/dataset" },
  runs: { place: "history", one: "conversation/screen" },
  history: { place: "history", all: "history/screen" },
  board: { place: "boards", all: "boards/list" },
  boards: { place: "boards", all: "boards/list", one: "boards/board" },
  models: { place: "models", all: "models/list", one: "models/model" },
  admin: { place: "admin", all: "admin/screen", one: "admin/screen" },
};

/** Other sites may put `/embed` in a frame, so it shows one screen only, which acts on nothing. */
export const embedded = location.pathname.endsWith("/embed");

/** @typedef {ScreenProps & {module?: string, place?: string}} Route */

/** @returns {Route} */
function current() {
  const [, path, rest] = location.hash.match(/^#?\/?([^?]*)(.*)$/) ?? [];
  const query = Object.fromEntries(new URLSearchParams(rest));
  const [name, ...parts] = path.replace(/\/$/, "").split("/");
  // A part goes into the path of a request, so it must not lead elsewhere.
  if (!parts.every((part) => /^\w[\w.-]*$/.test(part))) return { parts: [], query };
  if (embedded) return { module: "boards/embed", parts: [name, ...parts], query };
  const screen = Object.hasOwn(SCREENS, name) ? SCREENS[name] : undefined;
  return { module: parts.length ? screen?.one : screen?.all, place: screen?.place, parts, query };
}

export const route = new Store(current());
addEventListener("hashchange", () => route.set(current()));

/** @param {string} path such as `data/ID/notes` @param {Query} [query] */
export const address = (path, query = {}) => `#/${path}${search(query)}`;

/** @param {string} path @param {Query} [query] */
export function go(path, query) {
  location.hash = address(path, query);
}

/** As `go`, but Back skips the present address. @param {string} path @param {Query} [query] */
export const replace = (path, query) => location.replace(address(path, query));
