// A table as scripts get it, beside the cells from which it was read.

import { Folded, get, html, Loaded, Table, t, useLoad, useState } from "../kit.js";
import { RecipeEditor } from "./recipe.js";

const PAGE = 50;
const QUICK_BYTES = 2_000_000;
const SIDE_BY_SIDE_COLUMNS = 6;

/** A number is set to the right, but only if none of its digits changes by being one. @param {string | null} text */
function asNumber(text) {
  if (text === null) return null;
  if (String(Number(text)) === text) return Number(text);
  return /^-?[1-9]\d*$/.test(text) ? BigInt(text) : text;
}

/** As a spreadsheet names its columns. @param {number} place @returns {string} */
const letters = (place) =>
  (place < 26 ? "" : letters(Math.floor(place / 26) - 1)) + String.fromCharCode(65 + (place % 26));

/** @param {{column: DataColumn, rows: number, doubts: DataFile["doubts"]}} props */
function Profile({ column, rows, doubts }) {
  const { name, type, unit, min, max, distinct = 0, nulls, holds } = column;
  const range = min === undefined ? distinct > 0 && t("reading-distinct", { count: distinct }) : `${min} – ${max}`;
  const ends = min === undefined ? range : html`<span>${min} –</span> <span>${max}</span>`;
  const share = Math.max(1, Math.round((100 * nulls) / rows));
  const about = doubts.filter((doubt) => doubt.columns.includes(name)).map((doubt) => doubt.text);
  const held = holds && holds !== "lists" && t(`reading-holds-${holds.replace(" ", "-")}`);
  const doubt = held || (about.length > 0 && t("reading-in-doubt"));
  return html`
    <small>${t("reading-type", { type })}${unit && ` (${unit})`}</small>
    <small class="range" title=${column.frequent?.join(", ") ?? range}>${ends}</small>
    ${nulls > 0 && html`<small>${t("reading-missing", { count: nulls, share })}</small>`}
    ${doubt && html`<small><mark title=${about.join(" ")}>${doubt}</mark></small>`}`;
}

/** @typedef {DatasetProps & {file: DataFile, table: DataTable, doubts: DataFile["doubts"]}} PreviewProps */

/** @param {PreviewProps} props */
function AsRead({ data, table, doubts }) {
  /** The columns come with the rows, so that the two change together. @param {RowsView} view */
  async function fetchRows({ offset, limit }) {
    const page = await get(`datasets/${data.id}/preview`, { table: table.name, version: data.version, offset, limit });
    /** @param {(string | null)[]} row */
    const typed = (row) => row.map((text, place) => (table.columns[place]?.type === "number" ? asNumber(text) : text));
    return { ...page, name: t("reading-as-read"), rows: page.rows.map(typed), profiles: table.columns };
  }
  const load = useLoad(() => fetchRows({ offset: 0, limit: PAGE }), [table]);
  /** @param {Rows & {profiles: DataColumn[], whole: boolean}} sheet */
  function draw(sheet) {
    const under = (/** @type {number} */ place) =>
      sheet.profiles[place] && html`<${Profile} column=${sheet.profiles[place]} rows=${table.rows} doubts=${doubts} />`;
    return html`
      <${Table} sheet=${sheet} fetchRows=${fetchRows} sortable=${false} pageSize=${PAGE} exact under=${under} />
      ${!sheet.whole && html`<p class="soft">${t("reading-first-rows")}</p>`}`;
  }
  return html`
    <div class="stack tight as-read"><h4>${t("reading-as-read")}</h4><${Loaded} load=${load}>${draw}<//></div>`;
}

/** Rows are numbered as the recipe counts them. @param {PreviewProps} props */
function RawCells({ data, table }) {
  const cells = (/** @type {number} */ offset, /** @type {number} */ limit) =>
    get(`datasets/${data.id}/cells`, { table: table.name, version: data.version, offset, limit });
  /** @param {any} page @param {number} offset @param {number} width */
  function sheetOf({ rows, total, above, whole }, offset, width) {
    const columns = Array.from({ length: width }, (_, place) => letters(place));
    /** @param {string[]} row @param {number} place */
    function numbered(row, place) {
      const last = row.slice(width - 1).join(" | "); // a later row may be longer than the first ones
      return [offset + place + 1, ...columns.slice(1).map((_, column) => row[column] ?? ""), last];
    }
    const name = t("reading-in-file");
    return {
      name,
      columns: [t("reading-row"), ...columns],
      rows: rows.map(numbered),
      total: total - above,
      above,
      whole,
    };
  }
  const load = useLoad(async () => {
    const top = await cells(0, PAGE);
    const page = top.above ? await cells(top.above, PAGE) : top;
    return sheetOf(page, 0, Math.max(1, ...page.rows.map((/** @type {string[]} */ row) => row.length)));
  }, [table]);
  /** @param {ReturnType<typeof sheetOf>} sheet */
  function draw(sheet) {
    const fetchRows = async (/** @type {RowsView} */ { offset, limit }) =>
      sheetOf(await cells(sheet.above + offset, limit), offset, sheet.columns.length - 1);
    const isHeader = (/** @type {unknown[]} */ row, /** @type {number} */ place) =>
      row[place] !== "" && place > 0 && table.recipe.header_rows?.includes(Number(row[0]) + sheet.above);
    return html`
      <${Table} sheet=${sheet} fetchRows=${fetchRows} sortable=${false} pageSize=${PAGE} exact marked=${isHeader} />
      ${!sheet.whole && html`<p class="soft">${t("reading-only-start")}</p>`}`;
  }
  return html`
    <div class="stack tight raw">
      <h4>${t("reading-in-file")} <small>${t("reading-header-marked")}</small></h4>
      <${Loaded} load=${load}>${draw}<//>
    </div>`;
}

/** @param {PreviewProps} props */
export function Preview(props) {
  const { data, file, table, doubts, editable } = props;
  const hasCells = table.recipe.header_rows !== undefined;
  // Unless it is in doubt, they would only take the room of a wide table, and a large workbook is slow to open again.
  const isQuick = "delimiter" in table.recipe || file.size <= QUICK_BYTES;
  const [beside, setBeside] = useState(doubts.length > 0 || (isQuick && table.columns.length <= SIDE_BY_SIDE_COLUMNS));
  const toggle = html`
    <label class="tick soft">
      <input type="checkbox" checked=${beside} onChange=${() => setBeside(!beside)} />${t("reading-show-cells")}
    </label>`;
  const editor = html`<${Folded} summary=${t("correct-title")}><${RecipeEditor} ...${props} /><//>`;
  return html`
    ${hasCells && toggle}
    <div class="preview"><${AsRead} ...${props} />${hasCells && beside && html`<${RawCells} ...${props} />`}</div>
    ${editable && data.kind !== "database" && editor}`;
}
