import { useAction } from "../core/hooks.js";
import { html } from "../vendor/preact.js";
import { Icon } from "./icon.js";
import { toastError } from "./toast.js";

/**
 * While the promise of `onClick` is pending, the button is busy; its error is shown. With an `href` it is a link.
 * One that has only an `icon` needs a `label`.
 * @param {{
 *   kind?: "primary" | "quiet" | "danger", small?: boolean, icon?: import("./icon.js").IconName, label?: string,
 *   href?: string, onClick?: (event: MouseEvent) => unknown, children?: Children, [attribute: string]: unknown,
 * }} props
 */
export function Button({ kind, small, icon, label, onClick, children, ...attributes }) {
  const { run, busy } = useAction((/** @type {MouseEvent} */ event) => onClick?.(event), toastError);
  const classes = ["button", kind, small && "small", !children && "square"].filter(Boolean).join(" ");
  const shared = { class: classes, "aria-label": label, title: label, onClick: run, ...attributes };
  const content = [icon && html`<${Icon} name=${icon} />`, children];
  if (attributes.href) return html`<a ...${shared}>${content}</a>`;
  return html`<button type="button" aria-busy=${busy || undefined} ...${shared}>${content}</button>`;
}
