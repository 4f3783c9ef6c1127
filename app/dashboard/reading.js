// How each file of a data set was read: its notes, and each table's columns and first rows.

import { get } from "./api.js";
import { button, count, folded, h, later, list, t } from "./dom.js";
import { formatter, table, written } from "./table.js";

const AT_ONCE = 30;

function profile(column, rows) {
  const types = { number: t("number", "数値"), text: t("text", "文字列"), date: t("date", "日付"), boolean: t("yes or no", "真偽値"), empty: t("empty", "空") };
  const range = column.min != null && [column.min, column.max].map((end) => written(end, formatter(column.name, [end]))).join(" – ");
  const distinct = column.distinct > 0 && t(`${count(column.distinct)} different`, `${count(column.distinct)} 種類`);
  const share = Math.max(1, Math.round((100 * column.nulls) / rows));
  const doubt = {
    numbers: t("numbers mixed with text", "数値と文字が混在"),
    "ambiguous dates": t("day and month unclear", "日と月の順序が不明"),
    "ambiguous numbers": t("decimal mark unclear", "小数点の記号が不明"),
  }[column.holds];
  return [
    h("small", types[column.type] ?? column.type, column.unit && ` (${column.unit})`),
    h("small", { title: column.frequent?.join(", ") }, range || distinct),
    column.nulls > 0 && h("small.doubt", t(`${count(column.nulls)} missing (${share}%)`, `欠損 ${count(column.nulls)}（${share}%）`)),
    doubt && h("small.doubt", doubt),
  ];
}

function tableView(dataset, read, open) {
  const size = t(`${count(read.rows)} rows, ${read.columns.length} columns`, `${count(read.rows)} 行 ${read.columns.length} 列`);
  const preview = async () => table(await get(`datasets/${dataset.id}/rows`, { table: read.name, limit: 20 }), { under: (place) => profile(read.columns[place], read.rows) });
  const aside = read.context.length > 0 && folded(t("Text around the table, which is not counted as data", "表の周りの文（データには含めません）"), () => list(read.context));
  return folded([h("strong", read.name), " ", h("span.soft", size)], () => [later(preview), aside], open);
}

function fileView(dataset, file, place) {
  const document = !file.tables.length && !file.error && t("It has no table. Questions can still use its content.", "表はありませんが、内容について質問できます。");
  const isDoubt = (note) => file.doubts.some((doubt) => note.includes(doubt.text));
  const [doubts, remarks] = [file.notes.filter(isDoubt), file.notes.filter((note) => !isDoubt(note))];
  const caution = t("In doubt: an answer that uses this is not verified", "要確認: ここを使う回答は検証済みになりません");
  return h(
    "section.card",
    h("h3", file.name),
    doubts.length > 0 && h("div.notice.unverified.doubts", h("strong", caution), list(doubts)),
    file.error && h("p.notice.failed", file.error),
    document && h("p.soft", document),
    file.tables.map((read, number) => tableView(dataset, read, place < 2 && number === 0)),
    remarks.length > 0 && folded(t(`Conversions and assumptions (${remarks.length})`, `読み込みの注記（${remarks.length}）`), () => list(remarks), place < 2 && remarks.length <= 6),
  );
}

export function reading(dataset) {
  const urgency = (file) => (file.error ? 2 : Math.min(1, file.doubts.length));
  const files = dataset.files.toSorted((a, b) => urgency(b) - urgency(a));
  const place = h("div");
  function more(control) {
    const shown = place.children.length;
    place.append(...files.slice(shown, shown + AT_ONCE).map((file, number) => fileView(dataset, file, shown + number)));
    if (place.children.length === files.length) control?.remove();
  }
  more();
  return [place, files.length > AT_ONCE && button(t(`Show more of the ${count(files.length)} files`, `さらに表示（全 ${count(files.length)} ファイル）`), more)];
}
