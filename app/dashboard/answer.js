// The outcome of a question: the answer first, then what can be done with it, its checks and its script.

import { artifactPath, call, download, get, localAddress, request, start } from "./api.js";
import { button, field, fill, form, go, h, later, link, list, questionBox, t } from "./dom.js";
import { table, written } from "./table.js";

export const isPicture = (name) => /\.(png|jpe?g)$/i.test(name);
export const picture = (path, alt, query) => later(async () => h("img.chart", { src: localAddress(await (await request(path, { query })).blob()), alt }));

/** From the run's whole request, on its data set as that is now. */
export function askAgain(run) {
  const label = run.kind === "model" ? t("Train again", "もう一度学習する") : t("Ask again", "もう一度質問する");
  return button(label, async () => go("runs", await start(`runs/${run.id}/again`)));
}

function figure(run, corrections) {
  if (run.sheets.length || (run.value === null && run.artifacts.length)) return null;
  const text = run.value === null || typeof run.value === "object" ? (run.answer.split("\n\n")[corrections.length] ?? run.answer) : written(run.value);
  return h(text.length < 60 ? "p.figure" : "p.text", text);
}

/** What the question wrongly presumes, and then a result that is no table. */
export function single(run) {
  const corrections = run.corrections ?? [];
  return [corrections.map((text) => h("p.notice.correction", text)), figure(run, corrections)];
}

function sheetView(run, sheet, number) {
  const path = `runs/${run.id}/tables/${number}`;
  const file = (label, format, view) => button(label, () => download(path, `${sheet.name || "result"}.${format}`, { ...view(), format }), "quiet");
  return [sheet.name && h("h3", sheet.name), table(sheet, { fetchRows: (view) => get(path, view), actions: (view) => [file("CSV", "csv", view), file("Excel", "xlsx", view)] })];
}

function checks(run) {
  const labels = {
    script_ran: t("The script ran to its end", "スクリプトが最後まで動いた"),
    inputs_used: t("The answer comes from your data", "回答がデータに基づいている"),
    inputs_whole: t("No rows or files were lost", "行やファイルの欠落がない"),
    filters: t("Filters match the data's spelling", "絞り込み条件がデータの表記と合う"),
    joins: t("Joins neither multiply nor lose rows", "結合で行が増減していない"),
    types: t("Values were used as what they are", "値を正しい型で扱っている"),
    direction: t("Rankings start at the right end", "順位の向きが質問と合う"),
    result: t("The result has the form asked for", "結果の形が質問と合う"),
    outputs: t("No file or chart is missing or blank", "ファイルやグラフが空でない"),
    data: t("The data looks as it did when this was saved", "データの性質が保存時と変わっていない"),
    verifier: t("The verifier accepted it", "検証役が認めた"),
    agreement: t("Independent scripts give the same answer", "独立したスクリプトの結果が一致した"),
    format: t("It is in the format asked for", "指定の形式になっている"),
  };
  const mark = (passed) => h("span", { role: "img", "aria-label": passed ? t("passed", "合格") : t("failed", "不合格") }, passed ? "✓" : "✕");
  const item = ({ name, passed }) => h(passed ? "li.passed" : "li.missed", mark(passed), labels[name] ?? name);
  return run.checks.length > 0 && h("section.card", h("h2", t("Checks", "検証")), h("ul.checks", run.checks.toSorted((a, b) => a.passed - b.passed).map(item)));
}

function script(run, answered) {
  const place = h("div");
  const rerun = async ({ script }) => go("runs", await start("runs", { query: run.query, parent: run.id, script }));
  function edit() {
    const box = h("textarea.code", { name: "script", required: true, spellcheck: "false", wrap: "off", rows: Math.min(30, run.code.split("\n").length + 3) }, run.code);
    const hint = t("It runs as you write it, and is checked like any other.", "書いたとおりに実行し、同じ検証を行います。");
    fill(place, form(rerun, field(t("Your script", "スクリプトの編集"), box, hint), h("div.row", h("button.primary", t("Run it", "実行")), button(t("Discard", "破棄"), view))));
    box.focus();
  }
  function view() {
    const file = (label, form, name) => answered && button(label, () => download(`runs/${run.id}/${form}`, name));
    const actions = [button(t("Edit and run", "編集して実行"), edit), file(t("Notebook", "ノートブック"), "notebook", "notebook.ipynb"), file(t("Program", "プログラム"), "program", "program.py")];
    return fill(place, h("pre", run.code), h("div.row", actions));
  }
  return run.code && h("section.card", h("h2", t("Script", "スクリプト")), view());
}

/** Each open reading that the script settled, with the result under the other one. */
function assumptions(run) {
  const pairs = (value) => Object.entries(value).map(([label, item]) => `${label}: ${written(item)}`).join(", ");
  const shown = (value) => (value?.constructor === Object ? pairs(value) : written(value)).slice(0, 300);
  const item = ({ text, otherwise }) => [text, otherwise !== null && h("span.soft", " ", t(`Otherwise: ${shown(otherwise)}`, `別の解釈では: ${shown(otherwise)}`))];
  return run.assumptions?.length > 0 && h("div.notice.assumed", h("strong", t("It assumed", "置いた仮定")), list(run.assumptions.map(item)));
}

export function analysis(run, verdict, again) {
  if (!["verified", "unverified"].includes(run.status)) return [h("section.card", verdict, again), script(run, false)];
  const names = run.artifacts.map((artifact) => artifact.name);
  const described = (name) => run.charts.find((chart) => chart.file === name)?.title || run.query;
  const followUp = async ({ query }) => go("runs", await start("runs", { query, parent: run.id }));
  async function pin(control) {
    await call("analyses", { body: { run: run.id, name: [...[...run.earlier, run.query].join(" › ").replace(/\s+/g, " ")].slice(0, 200).join("") } });
    control.replaceWith(h("span", { role: "status" }, t("Saved. ", "保存しました。"), link(t("Open the board", "ボードを開く"), "board")));
  }
  const box = questionBox(t("Such as: now only 2024", "例: 2024年だけにして"));
  box.rows = 1;
  return [
    h(
      "section.card.answer",
      { "aria-label": t("Answer", "回答") },
      single(run),
      verdict,
      assumptions(run),
      run.explanation && h("p.text", run.explanation),
      names.filter(isPicture).slice(0, 12).map((name) => picture(artifactPath(run.id, name), described(name))),
      run.sheets.map((sheet, number) => sheetView(run, sheet, number)),
      h("div.row", run.dataset && button(t("Save to the board", "ボードに保存"), pin), run.status === "unverified" && askAgain(run), names.slice(0, 30).map((name) => button(`↓ ${name}`, () => download(artifactPath(run.id, name), name), "quiet"))),
    ),
    h("section.card", form(followUp, h("div.inline", field(t("Follow up", "続けて質問"), box), h("button.primary", t("Ask", "質問する"))))),
    checks(run),
    script(run, true),
  ];
}
