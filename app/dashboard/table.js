// A table that holds one page of rows at a time, however many there are.

import { busily, button, count, fill, h, t } from "./dom.js";

const PAGE = 100;
const CODE = /(^|[\W_])(id|code|no|zip|year)$|[a-z]I[dD]$|番号|コード|年度?$/i;

/** Writes a column's numbers with the same decimals. */
export function formatter(name, values) {
  const numbers = values.filter((value) => typeof value === "number");
  const largest = Math.max(0, ...numbers.map(Math.abs));
  const smallest = Math.min(...numbers.filter(Boolean).map(Math.abs));
  const most = Math.max(largest >= 100 ? 2 : 4, Math.min(8, 2 - Math.floor(Math.log10(smallest))));
  const decimals = Math.max(0, ...numbers.map((number) => (number.toFixed(most).split(".")[1] ?? "").replace(/0+$/, "").length));
  const years = numbers.every((number) => Number.isInteger(number) && number > 1800 && number < 2200);
  const useGrouping = !years && !CODE.test(name);
  const style = new Intl.NumberFormat("en-US", { minimumFractionDigits: decimals, maximumFractionDigits: decimals, useGrouping });
  return (number) => (number && Math.abs(number) < 1e-6 ? number.toExponential(2) : style.format(number));
}

export function written(value, format = formatter("", [value])) {
  if (typeof value === "number") return format(value);
  if (typeof value === "boolean") return value ? t("Yes", "はい") : t("No", "いいえ");
  return value === null ? "—" : typeof value === "string" ? value : JSON.stringify(value);
}

/**
 * `sheet` has `columns`, the first `rows`, and their `total`. With `fetchRows({offset, sort, descending})` it can be
 * sorted and paged. `under(place)` goes below a column's name. `most` rows are shown, where that is given.
 */
export function table(sheet, { fetchRows, under, actions, most } = {}) {
  const names = sheet.columns.map((name, place) => name || (place === sheet.columns.length - 1 ? t("value", "値") : t("name", "項目")));
  const numeric = names.map((_, place) => sheet.rows.some((row) => typeof row[place] === "number"));
  const [body, pager] = [h("tbody"), h("span.row")];
  let view = { offset: 0 };

  function draw(rows) {
    const formats = names.map((name, place) => formatter(name, rows.map((row) => row[place])));
    // A few unnamed values are usually of different kinds, such as a count and a mean.
    const alone = (value, place) => (sheet.columns[place] || rows.length > 8 ? written(value, formats[place]) : written(value));
    const cell = (value, place) => h(numeric[place] ? "td.number" : "td", { title: typeof value === "number" && String(value) }, alone(value, place).slice(0, 2000));
    fill(body, rows.map((row) => h("tr", row.map(cell))));
    headers.forEach((header, place) => (header.ariaSort = view.sort !== place ? null : view.descending ? "descending" : "ascending"));
    const [first, last, total] = [view.offset + 1, view.offset + rows.length, sheet.total].map(count);
    position.textContent = rows.length < sheet.total ? t(`Rows ${first}–${last} of ${total}`, `${total} 行中 ${first}〜${last} 行`) : sheet.total > 10 ? t(`${total} rows`, `${total} 行`) : "";
    previous.disabled = view.offset === 0;
    next.disabled = view.offset + PAGE >= sheet.total;
    scroller.scrollTop = 0;
  }

  // A press that comes while rows are on their way waits for them, and builds on the view that they bring.
  let turning = Promise.resolve();
  const load = busily(body, () => scroller, async (change) => {
    const wanted = { ...view, ...change() };
    const { rows } = await fetchRows(wanted);
    view = wanted;
    draw(rows);
  });
  const turn = (change) => (turning = turning.then(() => load(change)));
  const sorter = (name, sort) => h("button", { type: "button", onclick: () => turn(() => ({ offset: 0, sort, descending: view.sort === sort ? !view.descending : numeric[sort] })) }, name);
  const headers = names.map((name, place) => h(numeric[place] ? "th.number" : "th", { scope: "col" }, fetchRows ? sorter(name, place) : name, under?.(place)));
  const scroller = h("div.scroller", { tabindex: 0, role: "group", "aria-label": sheet.name || t("Table", "表") }, h(names.length <= 3 ? "table.few" : "table", h("thead", h("tr", headers)), body));
  const position = h("span.soft", { role: "status" });
  const previous = button(t("Previous", "前へ"), () => turn(() => ({ offset: Math.max(0, view.offset - PAGE) })), "quiet");
  const next = button(t("Next", "次へ"), () => turn(() => view.offset + PAGE < sheet.total && { offset: view.offset + PAGE }), "quiet");
  fill(pager, position, fetchRows && sheet.total > PAGE && [previous, next]);
  draw(sheet.rows.slice(0, most));
  return h("div.sheet", scroller, h("div.row.apart", pager, actions && h("span.row", actions(() => view))));
}
