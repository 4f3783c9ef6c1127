// A screen's heading, its tabs, and parts that fold away.

import { html, useLayoutEffect, useState } from "../vendor/preact.js";

/**
 * The screen's one `h1`, and the tab's title. The children are its actions.
 * @param {{title: string, above?: Children, below?: Children, children?: Children}} props
 */
export function Heading({ title, above, below, children }) {
  useLayoutEffect(() => {
    document.title = `${title} · dsstar`;
  }, [title]);
  return html`
    <div class="heading">
      <div>
        ${above && html`<div class="row soft">${above}</div>`}
        <h1>${title}</h1>
        ${below && html`<div class="row soft">${below}</div>`}
      </div>
      ${children && html`<div class="row">${children}</div>`}
    </div>`;
}

/**
 * Links to the parts of a screen.
 * @param {{label: string, tabs: {label: string, href: string, current: boolean}[]}} props
 */
export const Tabs = ({ label, tabs }) => html`
  <nav class="tabs" aria-label=${label}>
    ${tabs.map((tab) => html`<a href=${tab.href} aria-current=${tab.current ? "page" : undefined}>${tab.label}</a>`)}
  </nav>`;

/**
 * One of a few ways to see a thing. `options` are pairs of a value and its label.
 * @param {{label: string, options: [string, string][], value: string, onChange: (value: string) => void}} props
 */
export function Segments({ label, options, value, onChange }) {
  const segment = (/** @type {[string, string]} */ [key, text]) =>
    html`<button type="button" aria-pressed=${key === value} onClick=${() => onChange(key)}>${text}</button>`;
  return html`<div class="segments" role="group" aria-label=${label}>${options.map(segment)}</div>`;
}

/**
 * Its children are first drawn when it is opened.
 * @param {{summary: Children, open?: boolean, children?: Children}} props
 */
export function Folded({ summary, open = false, children }) {
  const [state, setState] = useState({ open, seen: open });
  const toggled = (/** @type {ToggleEvent} */ event) => setState({ open: event.newState === "open", seen: true });
  return html`
    <details open=${state.open} onToggle=${toggled}>
      <summary>${summary}</summary>
      ${state.seen && html`<div class="stack">${children}</div>`}
    </details>`;
}
