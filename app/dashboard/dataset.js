// A data set: asking about it, its notes, building a model from it, and its versions.

import { call, get, remove, session, start } from "./api.js";
import { address, button, field, folded, form, go, h, heading, questionBox, removal, select, t, when } from "./dom.js";
import { listing, runRow } from "./lists.js";
import { training } from "./model.js";
import { reading } from "./reading.js";
import { dateOrder, decimalMark, dropZone, encoding } from "./upload.js";

/** Fields for what the files leave open. */
function doubts(data) {
  const holds = data.files.flatMap((file) => file.tables).flatMap((table) => table.columns.map((column) => column.holds));
  return [holds.includes("ambiguous dates") && dateOrder(), holds.includes("ambiguous numbers") && decimalMark()];
}

/** The data set's own word on its files, which every later question takes. */
function readingOptions(data) {
  const shown = JSON.stringify(data.reading.recipe ?? data.recipe, null, 2);
  async function submit({ encoding = null, date_order = null, decimal = null, recipe = null }, element) {
    const body = { encoding, date_order, decimal, hide_columns: new FormData(element).getAll("hide_columns") };
    if (recipe !== shown) body.recipe = recipe; // one that is left as shown would fix what the reader now finds afresh
    await call(`datasets/${data.id}`, { method: "PATCH", body });
    session.redraw();
  }
  function build() {
    const read = data.files.flatMap((file) => file.tables).flatMap((table) => table.columns.map((column) => column.name));
    const columns = [...new Set([...data.hide_columns, ...read])].map((name) => [name, name]);
    const hidden = select("hide_columns", columns, { multiple: true });
    for (const option of hidden.options) option.selected = data.hide_columns.includes(option.value);
    const fields = h("div.fields", encoding(), dateOrder(), decimalMark(), field(t("Columns to hide from a hosted model", "ホスト型モデルに値を見せない列"), hidden));
    for (const name of ["encoding", "date_order", "decimal"]) fields.querySelector(`[name=${name}]`).value = data.reading[name] ?? "";
    const recipe = h("textarea.code", { name: "recipe", rows: 8, spellcheck: "false" }, shown);
    const hint = t("Header rows, the roles of rows, and columns' types. Empty it to have them found again.", "見出し行、各行の役割、列の型です。空にすると自動で判定し直します。");
    return form(submit, fields, field(t("Recipe", "レシピ"), recipe, hint), h("button", t("Apply", "適用")));
  }
  return h("section.card", folded(t("Reading options", "読み込みオプション"), build));
}

async function asking(data) {
  const submit = async ({ kind = "runs", ...fields }) => go("runs", await start(kind, { ...fields, dataset: data.id }));
  const efforts = [
    ["standard", t("Standard: cross-checked", "標準: 別の方法でも照合")],
    ["fast", t("Fast: one script", "高速: スクリプト 1 本")],
    ["thorough", t("Thorough: several must agree", "入念: 複数の一致が必要")],
  ];
  const box = questionBox(t("Such as: what is the total for each month, as a chart?", "例: 月ごとの合計をグラフにしてください"));
  box.autofocus = true;
  const recent = await listing("runs", { dataset: data.id, limit: 5 }, runRow);
  const open = t("For an open question, such as what drives sales", "「売上を左右するものは？」のような広い質問に");
  return [
    h(
      "section.card",
      form(
        submit,
        field(t("Your question", "質問"), box),
        h("div.fields", doubts(data)),
        h(
          "div.row",
          h("button.primary", t("Ask", "質問する")),
          h("button", { name: "kind", value: "reports", title: open }, t("Write a report", "レポートを作成")),
          select("effort", efforts, { "aria-label": t("Effort", "検証の水準") }),
        ),
      ),
    ),
    recent && [h("h2", t("Recent questions", "最近の質問")), recent],
    h("h2", t("How it was read", "読み込んだ内容")),
    data.kind === "upload" && readingOptions(data),
    reading(data),
  ];
}

async function notes(data) {
  const path = `datasets/${data.id}/memory`;
  const { items } = await get(path);
  const forget = (entry) => button(t("Delete", "削除"), () => remove(`${path}/${entry.id}`).then(session.redraw), "danger");
  const entries = (kind, show, empty) => {
    const found = items.filter((entry) => entry.kind === kind);
    return found.length ? h("ul.items", found.map((entry) => h("li", show(entry), forget(entry)))) : h("p.empty", empty);
  };
  const example = t("Such as: revenue is units times price, less returns.", "例: 売上は数量×単価から返品を引いたものです。");
  const box = h("textarea", { name: "text", rows: 2, required: true, autofocus: true, placeholder: example });
  const hint = t("Every later question on this data set is asked with it.", "このデータセットへの以後のすべての質問に使われます。");
  return [
    h("section.card", form((body) => call(path, { body }).then(session.redraw), field(t("A term or a rule", "用語やルール"), box, hint), h("button.primary", t("Add the note", "メモを追加")))),
    h("h2", t("Your notes", "メモ")),
    entries("note", (entry) => h("p.text", entry.text), t("None yet. Add what a new colleague would need to be told.", "まだありません。新しい同僚に伝えるような前提を書いてください。")),
    h("h2", t("Verified scripts that later questions learn from", "以後の質問が参考にする検証済みスクリプト")),
    entries("script", (entry) => folded(entry.text, () => h("pre", entry.code)), t("None yet. Each verified answer adds one.", "まだありません。検証済みの回答ごとに追加されます。")),
  ];
}

function versions(data) {
  const upload = async (body) => (await call(`datasets/${data.id}/versions`, { body }), go("data", data.id));
  const hint = t("They replace all of its files. Notes stay, and the board uses the newest version.", "すべてのファイルを置き換えます。メモは残り、ボードは最新の版を使います。");
  const sure = t("Delete this data set, with every version, its notes, and the samples of it in its runs?", "このデータセットを、すべての版、メモ、実行に残るデータの見本ごと削除しますか？");
  const results = h("input", { type: "checkbox" });
  const erase = () => remove(`datasets/${data.id}`, { results: results.checked ? "delete" : "keep" }).then(() => go(""));
  return [
    dropZone(t("Drop the new version's files here, or choose them", "新しい版のファイルをドロップ、またはクリックして選択"), hint, upload),
    h(
      "p.row",
      removal(t("Delete the data set", "データセットを削除"), sure, erase),
      h("label.row.soft", results, t("Its answers, reports, models and tiles too", "回答、レポート、モデル、タイルも削除する")),
    ),
  ];
}

export async function dataset(id, tab = "ask") {
  const data = await get(`datasets/${id}`);
  const tabs = {
    ask: [t("Ask", "質問"), asking],
    notes: [t("Notes", "メモ"), notes],
    train: [t("Build a model", "モデルを作成"), () => training(data, doubts(data))],
    ...(data.kind === "upload" && { versions: [t("New version", "新しい版"), versions] }),
  };
  const tabLink = ([name, [label]]) => h("a", { href: address("data", id, name), "aria-current": name === tab && "page" }, label);
  return [
    heading(data.name),
    data.version && h("p.soft", `${t("Version", "版")} ${data.version} · ${when(data.created)}`),
    h("nav.tabs", { "aria-label": t("Data set", "データセット") }, Object.entries(tabs).map(tabLink)),
    await (tabs[tab] ?? tabs.ask)[1](data),
  ];
}
