// How things stand: a run's status, a notice, an error, a wait.

import { ApiError } from "../core/api.js";
import { t } from "../core/words.js";
import { html } from "../vendor/preact.js";
import { Button } from "./button.js";
import { Icon } from "./icon.js";

/** @typedef {"good" | "warn" | "bad" | "info"} Tone */

/** @type {Record<RunStatus, [Tone | "", import("./icon.js").IconName]>} */
const LOOKS = {
  verified: ["good", "check"],
  unverified: ["warn", "alert"],
  failed: ["bad", "close"],
  cancelled: ["", "close"],
  running: ["info", "clock"],
  queued: ["", "clock"],
};

/** @param {{status: RunStatus}} props */
export function Status({ status }) {
  const [tone, icon] = LOOKS[status];
  return html`<span class="badge ${tone}"><${Icon} name=${icon} />${t(`page-status-${status}`)}</span>`;
}

/**
 * `items` are listed under the title.
 * @param {{kind?: Tone, title?: string, items?: Children[], role?: string, children?: Children}} props
 */
export function Notice({ kind = "info", title, items = [], role, children }) {
  const lines = items.length > 1 ? html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>` : items[0];
  return html`
    <div class="notice ${kind}" role=${role}>
      <${Icon} name=${{ good: "check", info: "info", warn: "alert", bad: "alert" }[kind]} />
      <div>${title && html`<strong>${title}</strong>`}${lines && html`<div>${lines}</div>`}${children}</div>
    </div>`;
}

/** Nothing, where there is no error. @param {{error?: Error, retry?: () => unknown}} props */
export function Problem({ error, retry }) {
  if (!error) return null;
  const lasting = error instanceof ApiError && [403, 404].includes(error.status);
  return html`
    <${Notice} kind="bad" role="alert" items=${[error.message]}>
      ${retry && !lasting && html`<${Button} small icon="refresh" onClick=${retry}>${t("page-try-again")}<//>`}
    <//>`;
}

export const Loading = () => html`<p class="loading" role="status">${t("page-loading")}</p>`;

/**
 * What a `useLoad` has brought, drawn by the function that is its child; until then, the wait or the error.
 * @template T @param {{load: import("../core/hooks.js").Load<T>, children: (value: T) => Children}} props
 */
export function Loaded({ load, children }) {
  const content = load.value === undefined ? !load.error && html`<${Loading} />` : children(load.value);
  return html`<${Problem} error=${load.error} retry=${load.reload} />${content}`;
}

/** Where a list has nothing yet. @param {{icon?: import("./icon.js").IconName, children: Children}} props */
export const Empty = ({ icon, children }) =>
  html`<div class="empty">${icon && html`<${Icon} name=${icon} />`}${children}</div>`;
