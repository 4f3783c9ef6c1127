// Conversations, the one with the latest question first.

import { address, html, Listing, Status, t, when } from "../kit.js";

/**
 * @typedef {object} Summary
 * @property {string} id
 * @property {string} latest
 * @property {string} query
 * @property {string} kind
 * @property {string | null} dataset
 * @property {string | null} dataset_name
 * @property {RunStatus} status
 * @property {number} count
 * @property {string} updated
 * @property {string | null} owner
 */

/** One's own opens at its latest question; a shared one at its start. @param {Summary} talk */
function row({ id, latest, query, kind, status, count, updated, owner }) {
  const facts = [
    kind !== "analysis" && t("history-kind", { kind }),
    count > 1 && t("history-questions", { count }),
    owner && t("talk-shared-by", { owner }),
    when(updated),
  ];
  return html`
    <li key=${id}>
      <a href=${address(`runs/${owner ? id : latest}`)}>${query.length > 200 ? `${query.slice(0, 200)}…` : query}</a>
      <span class="soft">${facts.filter(Boolean).join(" · ")}</span>
      <${Status} status=${status} />
    </li>`;
}

/** @param {Summary[]} talks */
export const rows = (talks) => html`<ul class="items">${talks.map(row)}</ul>`;

/**
 * Those on one data set, under a heading; nothing while there are none.
 * @param {{dataset: string, limit?: number}} props
 */
export function Conversations({ dataset, limit = 5 }) {
  const draw = (/** @type {Summary[]} */ talks) => html`<h2>${t("history-recent")}</h2>${rows(talks)}`;
  return html`<${Listing} path="conversations" query=${{ dataset, limit }}>${draw}<//>`;
}
