// A forecast within an answer: its chart with the interval, and how it did on its own past.

import { Chart } from "../charts/chart.js";
import { Folded, html, Select, t, useState } from "../kit.js";

/**
 * @typedef {object} Drawn one of the largest series
 * @property {string} name @property {string[]} times past and ahead @property {boolean} dated
 * @property {(number | null)[]} past @property {number[]} forecast
 * @property {number[]} lower @property {number[]} upper
 */
/**
 * @typedef {object} Made an item of a run's `forecasts`
 * @property {string} time @property {string} target @property {Drawn[]} largest @property {string[]} remarks
 * @property {number} [error] @property {number} naive_error @property {number} mean_outcome
 * @property {string} naive @property {number} coverage @property {string | null} chart
 */

/** Whether a picture is of a forecast, which is drawn here in its place. @param {Run} run @param {string} file */
export const isForecastFigure = (run, file) => run.forecasts?.some((/** @type {Made} */ { chart }) => chart === file);

/** @param {Made} made @param {Drawn} drawn @returns {Plot} */
function plotOf({ time, target }, { name, times, dated, past, forecast, lower, upper }) {
  return {
    type: "line",
    title: name,
    x_label: time,
    y_label: target,
    x_type: dated ? "date" : "label",
    series: [
      { name: t("forecasting-actual"), x: times.slice(0, past.length), y: past },
      { name: t("forecasting-forecast"), x: times.slice(past.length), y: forecast, lower, upper },
    ],
  };
}

/** @param {{made: Made}} props */
function Accuracy({ made: { error, naive_error, mean_outcome, naive, coverage } }) {
  if (error === undefined || !mean_outcome) return null;
  const percent = (/** @type {number} */ share, digits = 1) => `${(100 * share).toFixed(digits)}%`;
  return html`
    <dl class="figures">
      <div><dt>${t("forecasting-error")}</dt><dd>${percent(error / mean_outcome)}</dd></div>
      <div><dt>${t("forecasting-naive", { naive })}</dt><dd>${percent(naive_error / mean_outcome)}</dd></div>
      <div><dt>${t("forecasting-coverage")}</dt><dd>${percent(coverage, 0)}</dd></div>
    </dl>`;
}

/** @param {{made: Made}} props */
export function Forecast({ made }) {
  const [place, choose] = useState("0");
  const drawn = made.largest[Number(place)] ?? made.largest[0];
  const options = made.largest.map(({ name }, number) => [String(number), name]);
  const chooser = html`
    <div class="row">
      <${Select} aria-label=${t("forecasting-series")} options=${options} value=${place} onChange=${choose} />
    </div>`;
  const [scope, ...remarks] = made.remarks;
  return html`
    <p class="text">${scope}</p>
    ${options.length > 1 && chooser}
    <${Chart} plot=${plotOf(made, drawn)} name=${made.target} />
    <${Accuracy} made=${made} />
    <${Folded} open summary=${t("forecasting-remarks")}>
      <ul class="soft">${remarks.map((text) => html`<li>${text}</li>`)}</ul>
    <//>`;
}
