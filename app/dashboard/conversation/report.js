// A report: its claims, each of which leads to the finding behind it.

import { Drawn, Reasons, runSource, Single } from "../answer/answer.js";
import { Chart } from "../charts/chart.js";
import { plotOf } from "../charts/tables.js";
import { Button, download, Folded, html, Loaded, Notice, parse, Status, save, Table, t, useLoad } from "../kit.js";
import { Code } from "./script.js";

const MOST_RUN_BYTES = 2_000_000; // of a finding's own run, which is loaded for the sake of its figures

/**
 * @typedef {object} Finding
 * @property {number} number
 * @property {string} question
 * @property {RunStatus} status
 * @property {string} single
 * @property {Omit<Rows, "total">[]} sheets
 * @property {boolean} cut
 * @property {number[]} [totals]
 * @property {string[]} reasons
 * @property {string[]} [assumptions]
 * @property {string} code
 * @property {string[]} charts
 */

/**
 * Where its script drew nothing, the report's picture is only that of its table.
 * @param {{run: Run, finding: Finding}} props
 */
function Charts({ run, finding: { number, question, sheets, cut, charts } }) {
  const source = runSource(run.id);
  const folder = `runs/${number}/`;
  /** @returns {Promise<Figure[] | null>} */
  async function figures() {
    const file = run.artifacts.find(({ name }) => name === `${folder}run.json`);
    return file && file.size < MOST_RUN_BYTES ? parse(await (await source.file(file.name)).text()).charts : null;
  }
  const load = useLoad(figures, [run.id, number]);
  /** @param {Figure[] | null} drawn */
  function draw(drawn) {
    const plot = drawn?.length === 0 && !cut && sheets.length === 1 && plotOf({ ...sheets[0], total: 0 });
    if (plot) return html`<${Chart} plot=${plot} />`;
    return charts.map((name) => {
      const figure = drawn?.find(({ file }) => folder + file === name);
      return html`<${Drawn} name=${name} figure=${figure} alt=${question} source=${source} />`;
    });
  }
  return html`<${Loaded} load=${load}>${draw}<//>`;
}

/** @param {{run: Run, finding: Finding}} props */
function FindingView({ run, finding }) {
  const { number, question, status, single, sheets, cut, totals, assumptions = [], code, charts } = finding;
  /** @param {Finding["sheets"][number]} sheet @param {number} place */
  function table(sheet, place) {
    const [shown, total] = [sheet.rows.length, totals?.[place] ?? 0];
    return html`
      ${sheet.name && html`<h4>${sheet.name}</h4>`}
      <${Table} sheet=${{ ...sheet, total: shown }} />
      ${shown < total && html`<p class="soft">${t("finding-cut-from", { shown, total })}</p>`}`;
  }
  const whole = async () => save(await runSource(run.id).file(`runs/${number}/run.json`), `run-${number}.json`);
  return html`
    <section id="finding-${run.id}-${number}" class="finding stack" tabindex="-1">
      <div class="row apart"><h3>[${number}] ${question}</h3><${Status} status=${status} /></div>
      <${Reasons} run=${finding} />
      ${assumptions.length > 0 && html`<${Notice} items=${assumptions} />`}
      ${single && html`<${Single} text=${single} />`}
      ${charts.length > 0 && html`<${Charts} run=${run} finding=${finding} />`}
      ${
        sheets.length > 0 &&
        html`<${Folded} summary=${cut ? t("finding-cut") : t("finding-numbers")} open=${!charts.length}>
          ${sheets.map(table)}
        <//>`
      }
      ${
        code &&
        html`<${Folded} summary=${t("how-script")}>
          <${Code} code=${code} />
          <div class="row"><${Button} small icon="download" onClick=${whole}>${t("finding-whole-run")}<//></div>
        <//>`
      }
    </section>`;
}

/** @param {{run: Run}} props */
export function Report({ run }) {
  /** @param {number} number */
  function citation(number) {
    function show() {
      const finding = document.getElementById(`finding-${run.id}-${number}`);
      finding?.focus({ preventScroll: true });
      finding?.scrollIntoView();
    }
    const label = t("finding-number", { number });
    return html`<button type="button" class="cite" aria-label=${label} onClick=${show}>[${number}]</button>`;
  }
  const claim = (/** @type {{text: string, findings: number[], verified: boolean}} */ { text, findings, verified }) =>
    html`<li>${text} ${findings.map(citation)} ${!verified && html`<${Status} status="unverified" />`}</li>`;
  const file = (/** @type {string} */ format) => () => download(`reports/${run.id}`, { query: { format } });
  return html`
    <ul class="claims">${run.value.claims.map(claim)}</ul>
    <div class="row">
      <${Button} small icon="download" onClick=${file("html")}>HTML<//>
      <${Button} small icon="download" onClick=${file("md")}>Markdown<//>
    </div>
    ${run.value.findings.map((/** @type {Finding} */ each) => html`<${FindingView} run=${run} finding=${each} />`)}`;
}
