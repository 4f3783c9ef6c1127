// The whole of an answer: its numbers, charts, tables and files. A conversation and a board's tile both show it.

import { Chart } from "../charts/chart.js";
import { plotOfFigure } from "../charts/figures.js";
import { plotOf } from "../charts/tables.js";
import { Forecast, isForecastFigure } from "../forecasts/result.js";
import {
  Button,
  download,
  formatter,
  get,
  html,
  Menu,
  Notice,
  Problem,
  request,
  save,
  Table,
  t,
  useLoad,
  useMemo,
  written,
} from "../kit.js";
import { isPicture, Picture } from "./picture.js";

const MOST_PICTURES = 12;
const MOST_CHARTED_ROWS = 1000;
const MOST_FIGURES = 6;
const FIGURE_CHARS = 60;

const stem = (/** @type {string} */ name) => name.replace(/\.\w+$/, "");

/** @param {string} id of a stored run @returns {AnswerSource} */
export function runSource(id) {
  const artifact = (/** @type {string} */ name) => name.split("/").map(encodeURIComponent).join("/");
  return {
    file: async (name) => (await request(`runs/${id}/artifacts/${artifact(name)}`)).blob(),
    rows: (sheet, view) => get(`runs/${id}/tables/${sheet}`, view),
    save: (sheet, format, { sort, descending }) =>
      download(`runs/${id}/tables/${sheet}`, { query: { format, sort, descending } }),
  };
}

/** @param {{text: string}} props */
export function Single({ text }) {
  const laidOut = text.includes("\n") && text.includes("  "); // as a printed table is
  if (laidOut) return html`<pre>${text}</pre>`;
  return html`<p class=${text.length < FIGURE_CHARS && !text.includes("\n") ? "figure" : "text"}>${text}</p>`;
}

/** A result that is no table, as text. @param {Run} run */
function singleOf({ value, sheets, artifacts, answer, corrections = [] }) {
  if (sheets.length || (value === null && artifacts.length)) return "";
  if (value !== null && typeof value !== "object") return written(value);
  if (value !== null && !Object.keys(value).length) return t("answer-no-rows");
  return answer.split("\n\n")[corrections.length] ?? answer;
}

/** A few values that the script named one by one, such as a count and a mean. @param {Rows} sheet */
function areFigures({ columns, rows, total }) {
  const short = rows.every((row) => written(row[1]).length < FIGURE_CHARS / 2);
  return columns.length === 2 && !columns.join("") && total <= MOST_FIGURES && short;
}

/** @param {{sheet: Rows, number: number, source: AnswerSource | null, charted: boolean, pageSize?: number}} props */
function Sheet({ sheet, number, source, charted, pageSize }) {
  const { rows, save } = source ?? {};
  const suited = useMemo(() => (charted ? null : plotOf({ ...sheet, total: sheet.rows.length })), [sheet, charted]);
  const cut = sheet.rows.length < sheet.total;
  // Where the first rows are a course in time, the chart needs the others too.
  const whole = useLoad(async () => {
    const wanted = cut && rows && suited?.type === "line" && sheet.total <= MOST_CHARTED_ROWS;
    return wanted ? plotOf(await rows(number, { offset: 0, limit: MOST_CHARTED_ROWS })) : null;
  }, [sheet, suited]);
  const plot = cut ? !whole.error && whole.value : suited;
  const files = (/** @type {RowsView} */ view) => [
    html`<${Button} kind="quiet" small icon="download" onClick=${() => save?.(number, "csv", view)}>CSV<//>`,
    html`<${Button} kind="quiet" small icon="download" onClick=${() => save?.(number, "xlsx", view)}>Excel<//>`,
  ];
  const title = sheet.name && html`<h3>${sheet.name}</h3>`;
  if (areFigures(sheet)) {
    const figure = (/** @type {unknown[]} */ [name, value]) => html`
      <div>
        <dt>${written(name, String)}</dt>
        <dd title=${written(value, String)}>${written(value, formatter(String(name), [value]))}</dd>
      </div>`;
    return html`${title}<dl class="figures">${sheet.rows.map(figure)}</dl>`;
  }
  const fetchRows = rows && ((/** @type {RowsView} */ view) => rows(number, view));
  return html`
    ${title}
    ${plot && html`<${Chart} plot=${plot} name=${sheet.name} />`}
    <${Problem} error=${whole.error} retry=${whole.reload} />
    <${Table} sheet=${sheet} fetchRows=${fetchRows} actions=${save && files} pageSize=${pageSize} />`;
}

/**
 * A figure that a script drew.
 * @param {{name: string, figure?: Figure, alt: string, source: AnswerSource | null}} props
 */
export function Drawn({ name, figure, alt, source }) {
  const picture = source && html`<${Picture} name=${name} alt=${figure?.title || alt} source=${source} />`;
  const plot = figure && plotOfFigure(figure);
  if (!plot) return picture;
  return html`<${Chart} plot=${plot} name=${stem(name)} original=${picture} />`;
}

/** The files that the script wrote. @param {{run: Run, source?: AnswerSource}} props */
export function Files({ run, source = runSource(run.id) }) {
  if (!run.artifacts.length) return null;
  const items = run.artifacts.map(({ name }) => ({
    label: name,
    action: async () => save(await source.file(name), name),
  }));
  return html`<${Menu} icon="file" items=${items}>${t("answer-files", { count: items.length })}<//>`;
}

/**
 * What it computed. Its status, assumptions and files are apart. One that is not stored yet has no `source`.
 * @param {{run: Run, source?: AnswerSource | null, pageSize?: number}} props
 */
export function Answer({ run, source = runSource(run.id), pageSize }) {
  const single = singleOf(run);
  // A figure that was saved in two formats is shown once.
  const byStem = Map.groupBy(
    run.artifacts.filter(({ name }) => isPicture(name)),
    ({ name }) => stem(name),
  );
  const pictures = [...byStem.values()].map(([first]) => first).slice(0, MOST_PICTURES);
  /** @param {Run["artifacts"][number]} artifact */
  function drawn({ name, digest }) {
    const figure = run.charts.find(({ file }) => file === name);
    return html`<${Drawn} key=${name + digest} name=${name} figure=${figure} alt=${run.query} source=${source} />`;
  }
  const shared = { source, pageSize, charted: pictures.length > 0 };
  return html`
    <div class="answer stack">
      ${run.corrections?.map((text) => html`<${Notice} kind="warn" items=${[text]} />`)}
      ${single && html`<${Single} text=${single} />`}
      ${run.explanation && html`<p class="text">${run.explanation}</p>`}
      ${run.forecasts?.map((/** @type {any} */ made) => html`<${Forecast} made=${made} />`)}
      ${pictures.filter(({ name }) => !isForecastFigure(run, name)).map(drawn)}
      ${run.sheets.map((sheet, number) => html`<${Sheet} sheet=${sheet} number=${number} ...${shared} />`)}
    </div>`;
}

/** Why it is not verified. @param {{run: Pick<Run, "status" | "reasons">}} props */
export const Reasons = ({ run }) =>
  run.reasons.length > 0 && html`<${Notice} kind=${run.status === "failed" ? "bad" : "warn"} items=${run.reasons} />`;

/** A value in one line. @param {unknown} value */
export function inBrief(value) {
  const isRecord = value?.constructor === Object;
  const pairs = isRecord ? Object.entries(value).map(([label, item]) => `${label}: ${written(item)}`) : [];
  const text = isRecord ? pairs.join(", ") : written(value);
  return text.length > 200 ? `${text.slice(0, 200)}…` : text;
}

/** To read only; a conversation offers them as choices. @param {{run: Run}} props */
export function Assumptions({ run }) {
  const items = run.assumptions.map(({ text, otherwise }) =>
    otherwise === null ? text : `${text} ${t("answer-otherwise", { value: inBrief(otherwise) })}`,
  );
  return items.length > 0 && html`<${Notice} title=${t("answer-assumed")} items=${items} />`;
}
