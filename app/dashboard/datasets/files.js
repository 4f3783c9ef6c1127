// How each file of a data set was read: its doubts, its tables and its notes.

import { Button, Folded, html, Notice, t, useState } from "../kit.js";
import { Preview } from "./preview.js";

const AT_ONCE = 30;
const OPEN_FILES = 2;
const OPEN_REMARKS = 6;

const lines = (/** @type {string[]} */ texts) =>
  html`<ul class="soft">${texts.map((text) => html`<li>${text}</li>`)}</ul>`;

/** @param {DatasetProps & {file: DataFile, open: boolean}} props */
function FileCard({ file, open, ...props }) {
  const isDoubt = (/** @type {string} */ note) => file.doubts.some((doubt) => note.includes(doubt.text));
  const doubts = file.notes.filter(isDoubt);
  const remarks = file.notes.filter((note) => !isDoubt(note));
  /** @param {DataTable} table @param {number} place */
  function tableView(table, place) {
    const count = table.rows_estimated ? (table.rows ? "estimated" : "unknown") : "exact";
    const size = t("reading-size", { count, rows: table.rows, columns: table.columns.length });
    const summary = html`<strong>${table.name}</strong> <span class="soft">${size}</span>`;
    const about = file.doubts.filter((doubt) => doubt.tables.includes(table.name));
    return html`
      <${Folded} key=${table.name} summary=${summary} open=${open && place === 0}>
        <${Preview} file=${file} table=${table} doubts=${about} ...${props} />
        ${table.context.length > 0 && html`<${Folded} summary=${t("reading-context")}>${lines(table.context)}<//>`}
      <//>`;
  }
  const notes = html`
    <${Folded} summary=${t("reading-remarks", { count: remarks.length })}
      open=${open && remarks.length <= OPEN_REMARKS}>
      ${lines(remarks)}
    <//>`;
  return html`
    <section class="card stack file">
      <h3>${file.name}</h3>
      ${doubts.length > 0 && html`<${Notice} kind="warn" title=${t("reading-doubts")} items=${doubts} />`}
      ${file.error && html`<${Notice} kind="bad" items=${[file.error]} />`}
      ${!file.error && !file.tables.length && html`<p class="soft">${t("reading-no-table")}</p>`}
      ${file.tables.map(tableView)}
      ${remarks.length > 0 && notes}
    </section>`;
}

/** Those that need attention come first. @param {DatasetProps} props */
export function Files(props) {
  const [shown, setShown] = useState(AT_ONCE);
  const urgency = (/** @type {DataFile} */ file) => (file.error ? 2 : Math.min(1, file.doubts.length));
  const files = props.data.files.toSorted((a, b) => urgency(b) - urgency(a));
  const card = (/** @type {DataFile} */ file, /** @type {number} */ place) =>
    html`<${FileCard} key=${file.name} file=${file} open=${place < OPEN_FILES} ...${props} />`;
  const more = html`
    <div class="row">
      <${Button} onClick=${() => setShown(shown + AT_ONCE)}>${t("reading-more-files", { count: files.length })}<//>
    </div>`;
  return html`${files.slice(0, shown).map(card)}${files.length > shown && more}`;
}
