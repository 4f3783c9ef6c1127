// Prediction models: the form that builds one, and a finished one with its predictions and its report.

import { download, request, save, start } from "./api.js";
import { button, field, fill, form, go, h, language, later, list, select, t } from "./dom.js";
import { table } from "./table.js";
import { dropZone } from "./upload.js";

const METRICS = { roc_auc: "ROC-AUC", pr_auc: "PR-AUC", log_loss: "log loss", f1_macro: "macro F1", f1_weighted: "weighted F1", accuracy: "accuracy", rmse: "RMSE", mae: "MAE", r2: "R²" };
const PREVIEW_ROWS = 20;

export function training(data, doubts) {
  const tables = data.files.flatMap((file) => file.tables);
  if (!tables.length) return h("p.empty", t("A model needs a table, and these files hold none. Add a CSV or Excel file.", "モデルには表が必要です。CSV や Excel のファイルを追加してください。"));
  const columns = [...new Set(tables.flatMap((each) => each.columns.map((column) => column.name)))].map((name) => [name, name]);
  const automatic = ["", t("Automatic", "自動")];
  const splits = [automatic, ["split:random", t("At random", "無作為")], ...columns.map(([name]) => [`time:${name}`, t(`By time: ${name}`, `時間順: ${name}`)]), ...columns.map(([name]) => [`group:${name}`, t(`By group: ${name}`, `グループ単位: ${name}`)])];

  async function submit({ by, llm, budget, ...fields }, element) {
    if (!fields.target && !fields.goal) throw new Error(t("Choose the column to predict, or describe your goal.", "予測する列を選ぶか、目的を入力してください。"));
    const chosen = Object.fromEntries(["keep", "drop"].map((name) => [name, new FormData(element).getAll(name)]));
    const split = by && Object.fromEntries([by.match(/^(\w+):(.*)$/s).slice(1)]);
    go("runs", await start("models", { ...fields, ...chosen, ...split, dataset: data.id, llm: Boolean(llm), budget: Number(budget), language: language() }));
  }
  return h(
    "section.card",
    form(
      submit,
      h(
        "div.fields",
        field(t("The column to predict", "予測する列"), select("target", [["", t("Take it from my goal", "目的から判断する")], ...columns], { autofocus: true })),
        field(t("Seconds of training", "学習の秒数"), h("input", { name: "budget", type: "number", min: 1, value: 60, required: true })),
        tables.length > 1 && field(t("Table", "表"), select("table", [automatic, ...tables.map(({ name }) => [name, name])])),
        doubts,
      ),
      field(t("Your goal", "目的"), h("input", { name: "goal", placeholder: t("Such as: predict which customers leave", "例: 解約する顧客を予測したい") })),
      h("label.row", h("input", { type: "checkbox", name: "llm", checked: true }), t("Let the language model suggest features and explain", "言語モデルに特徴量の提案と説明をさせる")),
      h(
        "details.small",
        h("summary", t("Override the plan", "計画を指定する")),
        h(
          "div.fields",
          field(t("Task", "タスク"), select("task", [automatic, ["classification", t("Classes", "分類")], ["regression", t("A number", "回帰")]])),
          field(t("Metric", "評価指標"), select("metric", [automatic, ...Object.entries(METRICS)])),
          field(t("Split", "分割"), select("by", splits)),
          field(t("Leave out", "除く列"), select("drop", columns, { multiple: true })),
          field(t("Keep, though it looks like an ID or a leak", "ID やリークに見えても使う列"), select("keep", columns, { multiple: true })),
        ),
      ),
      h("button.primary", t("Build the model", "モデルを作成")),
    ),
  );
}

/** Of one CSV record, the empty ones too. */
function cellsOf(line) {
  const cells = [...`${line.replace(/\r$/, "")},`.matchAll(/((?:"[^"]*")+|[^,]*),/g)];
  return cells.map(([, cell]) => cell.replace(/^"|"$/g, "").replaceAll('""', '"'));
}

function predicting(run) {
  const outcome = h("div");
  async function predict(body) {
    fill(outcome);
    const response = await request(`models/${run.id}/predictions`, { body, query: { format: "csv" } });
    const [file, notes] = [await response.blob(), JSON.parse(response.headers.get("X-DSStar-Notes"))];
    const lines = (await file.text()).trimEnd().match(/(?:"[^"]*"|[^"\n]+)+/g);
    const [columns, ...rows] = lines.slice(0, PREVIEW_ROWS + 1).map(cellsOf);
    const classes = run.value.classes.length;
    const isNumber = (place) => (classes ? place > 0 && place <= classes : place === 0);
    const typed = rows.map((row) => row.map((cell, place) => (isNumber(place) && cell !== "" ? Number(cell) : cell)));
    fill(outcome, notes.length > 0 && h("div.notice.unverified", list(notes)), table({ columns, rows: typed, total: lines.length - 1 }), h("div.row", button(t("Download all as CSV", "全件を CSV で保存"), () => save(file, "predictions.csv"), "primary")));
  }
  const names = Object.keys(run.value.inputs);
  const needed = names.slice(0, 12).join(", ") + (names.length > 12 ? ", …" : "");
  return h("section.card", h("h2", t("Predict", "予測する")), dropZone(t("Drop the rows to predict here, or choose a file", "予測する行のファイルをドロップ、またはクリックして選択"), t(`It needs: ${needed}`, `必要な列: ${needed}`), predict), outcome);
}

async function reportFrame(run) {
  const frame = h("iframe", { title: t("The model's report", "モデルのレポート"), sandbox: "allow-same-origin", srcdoc: await (await request(`models/${run.id}/report`)).text() });
  frame.onload = () => {
    const page = frame.contentDocument.body;
    page.querySelectorAll("h1, .box").forEach((shownAbove) => shownAbove.remove());
    page.style.cssText = "padding: 0; background: none; display: flow-root";
    new ResizeObserver(() => (frame.style.height = `${page.scrollHeight + 8}px`)).observe(page);
  };
  return frame;
}

export function model(run, verdict) {
  const file = (label, part, name) => button(label, () => download(`models/${run.id}/${part}`, name));
  const { metric, test } = run.value;
  return [
    h(
      "section.card.answer",
      test[metric] && h("p.figure", `${METRICS[metric]} ${test[metric].value.toLocaleString("en-US", { maximumSignificantDigits: test[metric].value < 1 ? 3 : 4 })}`),
      verdict,
      h("p.text", run.answer),
      h("div.row", file(t("Download the report", "レポートを保存"), "report", "report.html"), file(t("Download the model", "モデルを保存"), "folder", "model.zip")),
    ),
    predicting(run),
    h("section.card", later(() => reportFrame(run))),
  ];
}
