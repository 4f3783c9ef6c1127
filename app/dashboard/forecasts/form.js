// The form that makes a forecast from a data set.

import {
  areLabels,
  Button,
  Empty,
  Field,
  Folded,
  Form,
  go,
  html,
  language,
  post,
  Select,
  t,
  useState,
} from "../kit.js";

const PERIODS = ["hour", "day", "business_day", "week", "month", "quarter", "year"];

/** @typedef {{name: string, type: string}} TableColumn */
/** @typedef {{name: string, columns: TableColumn[]}} DataTable */

/** @param {{name: string}[]} things @returns {[string, string][]} */
const named = (things) => things.map(({ name }) => [name, name]);
/** @param {string} field @param {string[]} values @returns {[string, string][]} */
const worded = (field, values) => values.map((value) => [value, t(`forecasting-${field}`, { value })]);
/** @param {TableColumn} column */
const isDate = ({ type }) => type === "date";
/** @param {TableColumn} column */
const isAmount = ({ name, type }) => type === "number" && !areLabels(name, [0]);

/** The likely ones come first, since the first is chosen. @param {{columns: TableColumn[]}} props */
function Columns({ columns }) {
  const first = (/** @type {(column: TableColumn) => boolean} */ isLikely) =>
    named([...columns.filter(isLikely), ...columns.filter((column) => !isLikely(column))]);
  const groups = [["", t("forecasting-whole")], ...named(columns.filter((column) => !isDate(column)))];
  return html`
    <${Field} label=${t("forecasting-target")}><${Select} name="target" options=${first(isAmount)} /><//>
    <${Field} label=${t("forecasting-time")}><${Select} name="time" options=${first(isDate)} /><//>
    <${Field} label=${t("forecasting-by")}><${Select} name="by" options=${groups} /><//>`;
}

/** @param {{dataset: any}} props as `GET /v1/datasets/{id}` gives it */
export function ForecastForm({ dataset }) {
  const [chosen, choose] = useState("");
  /** @type {DataTable[]} */
  const tables = dataset.files.flatMap((/** @type {any} */ file) => file.tables);
  if (!tables.length) return html`<${Empty} icon="model"><p>${t("forecasting-no-table")}</p><//>`;
  // Files with the same columns, such as one a month, are one table to a forecast.
  const kinds = [...Map.groupBy(tables, ({ columns }) => JSON.stringify(columns.map(({ name }) => name))).values()];
  const dated = kinds.find(([{ columns }]) => columns.some(isDate));
  const alike = kinds.find(([{ name }]) => name === chosen) ?? dated ?? kinds[0];
  const [table] = alike;

  /** @param {Record<string, string>} fields */
  async function submit(fields) {
    const which = kinds.length > 1 && alike.length === 1 ? table.name : undefined;
    // It waits, so that a refusal is shown beside the choices that led to it.
    const { id } = await post("forecasts", { ...fields, table: which, dataset: dataset.id, language: language.value });
    go(`runs/${id}`);
  }
  const whichTable = html`
    <${Field} label=${t("page-table")}>
      <${Select} options=${named(kinds.map(([first]) => first))} value=${table.name} onChange=${choose} />
    <//>`;
  const gaps = worded("gap", ["", "zero", "missing"]);
  return html`
    <${Form} class="card stack" onSubmit=${submit}>
      <div class="fields">
        ${kinds.length > 1 && whichTable}
        <${Columns} key=${table.name} columns=${table.columns} />
      </div>
      <div class="fields">
        <${Field} label=${t("forecasting-every")}>
          <${Select} name="every" options=${worded("period", ["", ...PERIODS])} />
        <//>
        <${Field} label=${t("forecasting-horizon")}>
          <input name="horizon" type="number" min="1" defaultValue="3" required />
        <//>
        <${Field} label=${t("forecasting-how")}>
          <${Select} name="how" options=${worded("combined", ["sum", "mean", "last", "count"])} />
        <//>
      </div>
      <${Folded} summary=${t("forecasting-more")}>
        <div class="fields">
          <${Field} label=${t("forecasting-gaps")}><${Select} name="gaps" options=${gaps} /><//>
          <${Field} label=${t("forecasting-until")}><input name="until" type="date" /><//>
        </div>
      <//>
      <div class="row"><${Button} kind="primary" type="submit">${t("forecasting-make")}<//></div>
    <//>`;
}
