// A report: its claims, each of which leads to the finding behind it.

import { picture } from "./answer.js";
import { artifactPath, download } from "./api.js";
import { badge, button, folded, h, list, t } from "./dom.js";
import { table } from "./table.js";

export function report(run, verdict) {
  const sections = new Map();
  const file = (label, name) => button(label, () => download(artifactPath(run.id, name), name));

  function finding({ number, question, status, single, sheets, cut, reasons, assumptions = [], code, charts }) {
    const tables = () => sheets.map((sheet) => [sheet.name && h("h3", sheet.name), table({ ...sheet, total: sheet.rows.length })]);
    const section = h(
      "section.card",
      { tabindex: -1 },
      h("div.row.apart", h("h2", `[${number}] ${question}`), badge(status)),
      reasons.length > 0 && h(`div.notice.${status}`, list(reasons)),
      assumptions.length > 0 && h("div.notice.assumed", list(assumptions)),
      single && h(single.length < 60 ? "p.figure" : "p.text", single),
      charts.map((name) => picture(artifactPath(run.id, name), question)),
      sheets.length > 0 && folded(cut ? t("The first, highest and lowest rows", "先頭と最大・最小の行") : t("The numbers", "数値"), tables, !charts.length),
      code && folded(t("The script", "スクリプト"), () => [h("pre", code), h("div.row", file(t("The whole run", "実行の記録"), `runs/${number}/run.json`))]),
    );
    sections.set(number, section);
    return section;
  }

  const cite = (number) => h("button.cite", { type: "button", "aria-label": t(`Finding ${number}`, `分析結果 ${number}`), onclick: () => sections.get(number).focus() }, `[${number}]`);
  const claim = ({ text, findings, verified }) => [text, " ", findings.map(cite), " ", !verified && badge("unverified")];
  return [
    h("section.card.answer", h("div.claims", list(run.value.claims.map(claim))), verdict, h("div.row", file("HTML", "report.html"), file("Markdown", "report.md"))),
    run.value.findings.map(finding),
  ];
}
