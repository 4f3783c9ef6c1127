// Light or dark: as the reader chose, or else as the system has it.

import { keptInBrowser, Store } from "./store.js";

const system = matchMedia("(prefers-color-scheme: dark)");
let chosen = keptInBrowser.get("theme");

export const theme = new Store("light");

/** @param {string | null} [wanted] */
export function applyTheme(wanted) {
  chosen = wanted ?? chosen;
  const dark = chosen ? chosen === "dark" : system.matches;
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  theme.set(dark ? "dark" : "light");
}

system.addEventListener("change", () => applyTheme());

/** A colour of the design as it is now, for what CSS does not draw. @param {string} token such as `--ink` */
export function colour(token) {
  const probe = document.body.appendChild(document.createElement("span"));
  probe.style.color = `var(${token})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}
