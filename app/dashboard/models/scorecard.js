// How a model tested, and how it was chosen.

import { Chart } from "../charts/chart.js";
import { Folded, html, Table, t } from "../kit.js";
import { figure, METRICS } from "./scores.js";

const MOST_BARS = 12;

/** @param {{columns: string[], rows: unknown[][]}} props */
const Plain = ({ columns, rows }) =>
  html`<${Table} sheet=${{ columns, rows, total: rows.length }} sortable=${false} />`;

/** @param {{title: string, caption?: string, plot: Plot}} props */
const Captioned = ({ title, caption, plot }) => html`
  <section class="stack tight">
    <h3>${title}</h3>
    <${Chart} plot=${plot} name=${title} />
    ${caption && html`<p class="soft">${caption}</p>`}
  </section>`;

/** @param {number[]} lift @returns {Plot} */
function liftPlot(lift) {
  const x = [0, ...lift.map((_, place) => 10 * (place + 1))];
  const y = [0, ...lift.map((share) => 100 * share)];
  const series = [
    { name: t("models-by-model"), x, y },
    { name: t("models-by-chance"), x, y: x },
  ];
  return { type: "line", x_type: "number", x_label: t("models-lift-x"), y_label: t("models-lift-y"), series };
}

/** @param {{column: string, loss: number}[]} importance @param {string} metric @returns {Plot} */
function importancePlot(importance, metric) {
  const leading = importance.slice(0, MOST_BARS);
  const series = [{ name: metric, x: leading.map(({ column }) => column), y: leading.map(({ loss }) => loss) }];
  return { type: "barh", x_type: "label", x_label: "", y_label: t("models-importance-y", { metric }), series };
}

/** @param {{run: Run}} props */
export function Scorecard({ run }) {
  const { test, lift = [], importance, leaderboard } = run.value;
  const metric = METRICS[run.value.metric];
  const scores = Object.entries(test).map(([name, { value, low, high }]) => [
    METRICS[name],
    figure(value),
    t("scorecard-range", { low: figure(low), high: figure(high) }),
  ]);
  const candidates = leaderboard.map((/** @type {any} */ each) => [
    each.name,
    figure(each.score),
    each.weight ? `${Math.round(100 * each.weight)}%` : "",
  ]);
  const list = (/** @type {string[]} */ lines) => html`<ul>${lines.map((line) => html`<li>${line}</li>`)}</ul>`;
  const effects = html`
    <${Captioned} title=${t("scorecard-importance")} plot=${importancePlot(importance, metric)}
      caption=${t("models-importance-caption")} />`;
  return html`
    <section class="card stack">
      <h2>${t("scorecard-scores")}</h2>
      <${Plain} columns=${[t("scorecard-metric"), t("scorecard-score"), t("scorecard-interval")]} rows=${scores} />
      ${lift.length > 0 && html`<${Captioned} title=${t("plain-heading-lift")} plot=${liftPlot(lift)} />`}
      ${importance.length > 0 && effects}
      <${Folded} summary=${t("scorecard-leaderboard")}>
        <${Plain} columns=${[t("scorecard-candidate"), metric, t("scorecard-weight")]} rows=${candidates} />
      <//>
      <${Folded} summary=${t("scorecard-plan")}>${list(run.plan)}<//>
      ${run.code && html`<${Folded} summary=${t("models-script")}><pre tabindex="0"><code>${run.code}</code></pre><//>`}
      ${run.notes.length > 0 && html`<${Folded} summary=${t("scorecard-notes")}>${list(run.notes)}<//>`}
    </section>`;
}
