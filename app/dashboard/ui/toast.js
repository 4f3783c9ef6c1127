// Short news at the foot of the page. It outlasts a change of screen.

import { Store, useStore } from "../core/store.js";
import { t } from "../core/words.js";
import { html } from "../vendor/preact.js";
import { Icon } from "./icon.js";

const MILLISECONDS = 8000;

/**
 * @typedef {object} ToastOptions
 * @property {() => unknown} [undo] offers to take it back
 * @property {() => unknown} [commit] is called once it can no longer be undone, for what the server cannot restore
 * @property {{label: string, href: string}} [link]
 * @typedef {ToastOptions & {text: string, failed?: boolean}} Toast
 */

const toasts = new Store(/** @type {Toast[]} */ ([]));

/** @param {Toast} shown @param {(() => unknown) | undefined} then */
async function close(shown, then) {
  if (!toasts.value.includes(shown)) return;
  toasts.set(toasts.value.filter((other) => other !== shown));
  try {
    await then?.();
  } catch (error) {
    toastError(error);
  }
}

/** @param {string} text @param {ToastOptions} [options] */
export function toast(text, options) {
  const shown = { text, ...options };
  toasts.set([...toasts.value, shown]);
  function expire() {
    if (document.querySelector(".toast:hover, .toast:focus-within")) setTimeout(expire, MILLISECONDS);
    else close(shown, shown.commit);
  }
  setTimeout(expire, MILLISECONDS);
}

/** It stays until it is closed. @param {unknown} error */
export function toastError(error) {
  const text = error instanceof Error ? error.message : String(error);
  toasts.set([...toasts.value.filter((other) => other.text !== text), { text, failed: true }]);
}

addEventListener("pagehide", () => {
  for (const shown of toasts.value) close(shown, shown.commit);
});

/** @param {{shown: Toast}} props */
function ToastView({ shown }) {
  const dismiss = () => close(shown, shown.commit);
  return html`
    <div class="toast ${shown.failed ? "bad" : ""}" role=${shown.failed ? "alert" : undefined}>
      <span>${shown.text}</span>
      ${shown.link && html`<a href=${shown.link.href} onClick=${dismiss}>${shown.link.label}</a>`}
      ${shown.undo && html`<button type="button" onClick=${() => close(shown, shown.undo)}>${t("page-undo")}</button>`}
      <button type="button" aria-label=${t("page-close")} onClick=${dismiss}><${Icon} name="close" /></button>
    </div>`;
}

export function Toasts() {
  const views = useStore(toasts).map((shown) => html`<${ToastView} key=${shown} shown=${shown} />`);
  return html`<div class="toasts" aria-live="polite">${views}</div>`;
}
