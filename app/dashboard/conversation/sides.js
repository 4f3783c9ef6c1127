// Two results side by side, with the cells in which they differ marked.

import { Single } from "../answer/answer.js";
import { Button, Folded, html, Notice, Table, t, written } from "../kit.js";
import { followUp } from "./follow.js";
import { Code } from "./script.js";

/** @param {{tables: Marked[]}} props */
export function Side({ tables }) {
  /** @param {Marked} table */
  function draw(table) {
    const { name, columns, rows, marks, total } = table;
    if (total === 1 && columns.length === 1 && !columns[0]) {
      return html`<${Single} text=${written(rows[0][0])} />`;
    }
    const marked = (/** @type {unknown[]} */ row, /** @type {number} */ place) =>
      marks[rows.indexOf(row)].includes(place);
    return html`
      ${name && html`<p class="soft">${name}</p>`}
      <${Table} sheet=${{ ...table, total: rows.length }} marked=${marked} sortable=${false} />
      ${rows.length < total && html`<p class="soft">${t("choice-some-rows", { shown: rows.length, total })}</p>`}`;
  }
  return tables.map(draw);
}

/**
 * @param {{run: Run, canAsk: boolean,
 *   found: {ours: Marked[], theirs: Marked[], code: string, cause: string, assumptions: string[]}}} props
 */
export function Disagreement({ run, found, canAsk }) {
  const take = () => followUp(run, run.query, found.code);
  return html`
    <section class="stack tight" aria-label=${t("choice-disagree")}>
      <${Notice} kind="warn" title=${t("choice-disagree")} items=${[found.cause || t("choice-disagree-hint")]} />
      <div class="sides">
        <div class="side stack tight"><h3>${t("choice-this-answer")}</h3><${Side} tables=${found.ours} /></div>
        <div class="side stack tight">
          <h3>${t("choice-other-answer")}</h3>
          <${Side} tables=${found.theirs} />
          ${found.assumptions.map((text) => html`<p class="soft">${text}</p>`)}
          <${Folded} summary=${t("choice-its-script")}><${Code} code=${found.code} /><//>
          ${canAsk && html`<${Button} small onClick=${take}>${t("choice-take-script")}<//>`}
        </div>
      </div>
    </section>`;
}
