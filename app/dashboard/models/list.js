// The prediction models, each with its data and its score.

import { address, Empty, Heading, html, Listing, Status, t, when } from "../kit.js";
import { headline } from "./scores.js";

/** @param {any} model */
const row = (model) => html`
  <li key=${model.id}>
    <a href=${address(`models/${model.id}`)}>${model.query}</a>
    <span class="soft">${model.data}</span>
    ${model.metric && html`<span>${headline(model.metric, model.score)}</span>`}
    <span class="soft">${when(model.created)}</span>
    <${Status} status=${model.status} />
  </li>`;

export default function Models() {
  const empty = html`
    <${Empty} icon="model"><p>${t("models-none")}</p><a href="#/">${t("page-go-to-data")}</a><//>`;
  const list = (/** @type {any[]} */ models) => html`<ul class="items">${models.map(row)}</ul>`;
  return html`
    <${Heading} title=${t("models-title")} />
    <${Listing} path="models" empty=${empty}>${list}<//>`;
}
