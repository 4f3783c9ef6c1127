// The first page, the history, and the list of models.

import { call, get } from "./api.js";
import { badge, button, go, h, heading, link, t, when } from "./dom.js";
import { dropZone } from "./upload.js";

/** The newest of what `path` lists, with a button for more. */
export async function listing(path, query, row, empty) {
  const items = h("ul.items");
  let cursor;
  async function more(control) {
    const page = await get(path, { ...query, cursor });
    items.append(...page.items.map((item) => h("li", row(item))));
    if (!(cursor = page.next)) control?.remove();
  }
  await more();
  return items.children.length ? [items, cursor && button(t("Show more", "さらに表示"), more)] : empty && h("p.empty", empty);
}

export function runRow(run) {
  const kind = { report: t("Report", "レポート"), model: t("Model", "予測モデル") }[run.kind];
  return [link(run.query.slice(0, 200), "runs", run.id), h("span.soft", kind && `${kind} · `, when(run.created)), badge(run.status)];
}

const datasetRow = (...tab) => (dataset) => [
  link(dataset.name, "data", dataset.id, ...tab),
  h("span.soft", dataset.kind === "folder" ? t("On the server", "サーバー上のフォルダー") : `${t("Version", "版")} ${dataset.version} · ${when(dataset.created)}`),
];

export async function home() {
  const datasets = await listing("datasets", {}, datasetRow());
  const upload = async (body) => go("data", (await call("datasets", { body })).id);
  const formats = t("CSV, Excel, JSON, Parquet, PDF, Word and more, as you have them", "CSV、Excel、JSON、Parquet、PDF、Word などをそのまま使えます");
  return [
    heading(t("Ask your data", "データに質問する")),
    h("p.lead", t("You get an answer computed by code, and the checks that say whether to trust it.", "コードで計算した回答と、それを信頼できるかどうかの検証結果をお返しします。")),
    dropZone(t("Drop files or a folder here, or choose files", "ファイルやフォルダーをここにドロップ、またはクリックして選択"), formats, upload),
    datasets && [h("h2", t("Your data sets", "データセット")), datasets],
  ];
}

export async function history() {
  const empty = [t("Nothing has been asked yet. ", "まだ質問はありません。"), link(t("Add data, and ask.", "データを追加して質問しましょう。"), "")];
  return [heading(t("History", "履歴")), await listing("runs", {}, runRow, empty)];
}

export async function models() {
  const noData = [t("There is no data yet. ", "データがまだありません。"), link(t("Add a table first.", "先に表を追加してください。"), "")];
  const [built, datasets] = await Promise.all([
    listing("models", {}, runRow, t("No model yet. Choose a data set below to build one.", "モデルはまだありません。下のデータセットから作成できます。")),
    listing("datasets", {}, datasetRow("train"), noData),
  ]);
  return [heading(t("Prediction models", "予測モデル")), built, h("h2", t("Build one from", "作成に使うデータセット")), datasets];
}
