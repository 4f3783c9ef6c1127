// A button that opens a list of actions.

import { html, useId, useRef, useState } from "../vendor/preact.js";
import { Button } from "./button.js";
import { Icon } from "./icon.js";
import { toastError } from "./toast.js";

const GAP = 4;

/** @typedef {{label: string, icon?: import("./icon.js").IconName, danger?: boolean, action: () => unknown}} MenuItem */

/** Below its button if there is room, and never off the screen. @param {HTMLElement} list @param {Element} button */
function place(list, button) {
  const { top, bottom, right } = button.getBoundingClientRect();
  const below = bottom + list.offsetHeight + GAP < innerHeight;
  list.style.top = `${scrollY + (below ? bottom + GAP : Math.max(GAP, top - list.offsetHeight - GAP))}px`;
  list.style.left = `${Math.max(GAP, right - list.offsetWidth)}px`;
}

/**
 * With an `icon` and no children, the button shows only the icon. False items are left out.
 * @param {{label?: string, icon?: import("./icon.js").IconName, items: (MenuItem | false)[], children?: Children}}
 * props
 */
export function Menu({ label, icon = "more", items, children }) {
  const id = useId();
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  const [open, setOpen] = useState(false);
  const entries = () => [...(list.current?.querySelectorAll("button") ?? [])];

  /** @param {MouseEvent} event */
  function toggle(event) {
    event.preventDefault();
    if (!list.current?.togglePopover()) return;
    place(list.current, /** @type {Element} */ (event.currentTarget));
    entries()[0]?.focus({ preventScroll: true });
  }
  /** @param {KeyboardEvent} event */
  function move(event) {
    if (event.key === "Tab") return list.current?.hidePopover();
    const at = entries().indexOf(/** @type {HTMLButtonElement} */ (event.target));
    const to = { ArrowDown: (at + 1) % entries().length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    entries().at(to)?.focus();
  }
  /** @param {MenuItem} item */
  function entry({ label, icon, danger, action }) {
    async function choose() {
      list.current?.hidePopover();
      await action();
    }
    return html`
      <button type="button" role="menuitem" class=${danger && "danger"} onClick=${() => choose().catch(toastError)}>
        ${icon && html`<${Icon} name=${icon} />`}${label}
      </button>`;
  }
  const toggled = (/** @type {ToggleEvent} */ event) => setOpen(event.newState === "open");
  const opens = { popovertarget: id, "aria-haspopup": "menu", "aria-expanded": open, onClick: toggle };
  return html`
    <${Button} kind="quiet" small icon=${icon} label=${label} children=${children} ...${opens} />
    <div ref=${list} id=${id} class="menu" popover="auto" role="menu" onToggle=${toggled} onKeyDown=${move}>
      ${items.filter((item) => !!item).map(entry)}
    </div>`;
}
