// Every run, the newest first.

import { address, Empty, Heading, html, Listing, Status, t, when } from "../kit.js";

export default function History() {
  const row = (/** @type {any} */ run) => html`
    <li key=${run.id}>
      <a href=${address(`runs/${run.id}`)}>${run.query}</a>
      <span class="soft">${when(run.created)}</span>
      <${Status} status=${run.status} />
    </li>`;
  const list = (/** @type {any[]} */ runs) => html`<ul class="items">${runs.map(row)}</ul>`;
  const empty = html`<${Empty} icon="clock"><a href="#/">${t("page-go-to-data")}</a><//>`;
  return html`
    <${Heading} title=${t("page-history")} />
    <${Listing} path="runs" empty=${empty}>${list}<//>`;
}
