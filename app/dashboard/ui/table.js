// A table that holds one page of rows at a time, however many there are.

import { useLoad } from "../core/hooks.js";
import { formatter, isNumber, written } from "../core/values.js";
import { t } from "../core/words.js";
import { html, useLayoutEffect, useRef, useState } from "../vendor/preact.js";
import { Button } from "./button.js";
import { Problem } from "./status.js";

const MOST_CELL_CHARS = 2000;
const FEW_ROWS = 8;

/** With a word for those that the result leaves unnamed. @param {Rows} sheet */
export const columnNames = ({ columns }) =>
  columns.map((name, place) => name || (place === columns.length - 1 ? t("page-value") : t("page-name")));

/** Numbers come before text, and empty cells last either way. @param {unknown[][]} rows @param {RowsView} view */
function sorted(rows, { sort, descending }) {
  if (sort === undefined) return rows;
  const rank = (/** @type {unknown} */ cell) => (cell == null ? 2 : isNumber(cell) ? 0 : 1);
  return rows.toSorted(({ [sort]: a }, { [sort]: b }) => {
    const order = isNumber(a) && isNumber(b) ? Number(a > b) - Number(a < b) : written(a).localeCompare(written(b));
    return rank(a) - rank(b) || (descending ? -order : order);
  });
}

/** The rows of `view`, if the sheet has them. @param {Rows} sheet @param {RowsView} view */
function rowsAtHand(sheet, view) {
  const whole = sheet.rows.length >= sheet.total;
  const end = view.offset + view.limit;
  if (whole || (view.sort === undefined && end <= sheet.rows.length)) {
    return sorted(sheet.rows, view).slice(view.offset, end);
  }
}

/** @param {{view: RowsView, shown: number, total: number, reach: number, turn: (offset: number) => void}} props */
function Pager({ view, shown, total, reach, turn }) {
  const range = { first: view.offset + 1, last: view.offset + shown, total };
  const position = shown < total ? t("page-rows-of", range) : total > FEW_ROWS && t("page-rows", { total });
  /** @param {string} icon @param {string} label @param {number} offset */
  function step(icon, label, offset) {
    const possible = offset >= 0 && offset < reach;
    const press = () => possible && turn(offset);
    return html`
      <${Button} kind="quiet" small icon=${icon} label=${label} aria-disabled=${!possible} onClick=${press} />`;
  }
  return html`
    <div class="row tight">
      ${reach > view.limit && step("left", t("page-previous"), view.offset - view.limit)}
      <span class="soft" role="status">${position}</span>
      ${reach > view.limit && step("right", t("page-next"), view.offset + view.limit)}
    </div>`;
}

/**
 * @typedef {object} TableProps
 * @property {Rows} sheet all its rows, or the first
 * @property {(view: RowsView) => Promise<Rows>} [fetchRows] gives the others
 * @property {boolean} [sortable] false where `fetchRows` cannot sort
 * @property {number} [pageSize]
 * @property {boolean} [exact] writes numbers as they are, with no rounding and no separators
 * @property {(column: number) => Children} [under] goes below a column's name
 * @property {(row: unknown[], column: number) => boolean} [marked] picks cells to point out
 * @property {(view: RowsView) => Children} [actions] go beside the pager
 */

/** @param {TableProps} props */
export function Table({ sheet, fetchRows, sortable = true, pageSize = 100, exact, under, marked, actions }) {
  const [chosen, setView] = useState(/** @type {RowsView} */ ({ offset: 0, limit: pageSize }));
  const wanted = { ...chosen, limit: pageSize, offset: chosen.offset < sheet.total ? chosen.offset : 0 };
  const atHand = rowsAtHand(sheet, wanted);
  const load = useLoad(
    async () => (atHand || !fetchRows ? null : { view: wanted, rows: (await fetchRows(wanted)).rows }),
    [sheet, chosen, pageSize],
  );
  // While rows are on their way, the last ones stay.
  const last = useRef({ view: wanted, rows: sheet.rows.slice(0, pageSize) });
  if (atHand) last.current = { view: wanted, rows: atHand };
  else if (!fetchRows) last.current = { view: wanted, rows: sheet.rows.slice(wanted.offset).slice(0, pageSize) };
  else if (load.value && !load.loading) last.current = load.value;
  const { view, rows } = last.current;

  const scroller = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (chosen.offset || chosen.sort !== undefined) scroller.current?.scrollTo({ top: 0 });
  }, [view.offset, view.sort, view.descending]);

  const names = columnNames(sheet);
  const numeric = names.map((_, place) => sheet.rows.some((row) => isNumber(row[place])));
  const formats = names.map((name, place) => {
    if (exact) return String;
    // A few unnamed values are usually of different kinds, such as a count and a mean.
    if (!numeric[place] || (!sheet.columns[place] && rows.length <= FEW_ROWS)) return undefined;
    return formatter(
      name,
      rows.map((row) => row[place]),
    );
  });
  const canSort = sortable && sheet.total > 1 && (fetchRows || sheet.rows.length >= sheet.total);

  /** @param {string} name @param {number} sort */
  function header(name, sort) {
    const press = () =>
      setView((now) => ({ ...now, offset: 0, sort, descending: now.sort === sort ? !now.descending : numeric[sort] }));
    const order = view.sort === sort ? (view.descending ? "descending" : "ascending") : undefined;
    return html`
      <th scope="col" class=${numeric[sort] ? "number" : undefined} aria-sort=${order}>
        ${canSort ? html`<button type="button" onClick=${press}>${name}</button>` : name}${under?.(sort)}
      </th>`;
  }
  /** @param {unknown} value @param {number} place @param {unknown[]} row */
  function cell(value, place, row) {
    const text = written(value, formats[place]).slice(0, MOST_CELL_CHARS);
    return html`
      <td class=${numeric[place] ? "number" : undefined} title=${isNumber(value) ? String(value) : undefined}>
        ${marked?.(row, place) ? html`<mark>${text}</mark>` : text}
      </td>`;
  }
  const turn = (/** @type {number} */ offset) => setView({ ...wanted, offset });
  const reach = fetchRows ? sheet.total : sheet.rows.length;
  return html`
    <div class="sheet">
      <div ref=${scroller} class="scroller" tabindex="0" role="group" aria-label=${sheet.name || t("page-table")}>
        <table aria-busy=${!atHand && !!fetchRows && load.loading}>
          <thead><tr>${names.map(header)}</tr></thead>
          <tbody>${rows.map((row) => html`<tr>${row.map(cell)}</tr>`)}</tbody>
        </table>
      </div>
      <${Problem} error=${load.error} retry=${load.reload} />
      <div class="row apart">
        <${Pager} view=${view} shown=${rows.length} total=${sheet.total} reach=${reach} turn=${turn} />
        ${actions && html`<div class="row tight">${actions(view)}</div>`}
      </div>
    </div>`;
}
