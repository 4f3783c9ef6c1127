// The form that builds a prediction model from a data set.

import { Button, Empty, Field, Folded, Form, go, html, language, Select, start, t, useDraft } from "../kit.js";
import { METRICS } from "./scores.js";

export const CostFields = () => html`
  <${Field} label=${t("models-miss-cost")} hint=${t("models-costs-hint")}>
    <input name="miss_cost" type="number" min="0" step="any" />
  <//>
  <${Field} label=${t("models-false-alarm-cost")}>
    <input name="false_alarm_cost" type="number" min="0" step="any" />
  <//>`;

/** @param {string[]} names @returns {[string, string][]} */
const asOptions = (names) => names.map((name) => [name, name]);

/** @param {{columns: string[]}} props */
function Overrides({ columns }) {
  const automatic = ["", t("models-automatic")];
  const tasks = [automatic, ["classification", t("models-classes")], ["regression", t("models-number")]];
  const splits = [
    automatic,
    ["split:random", t("models-split-random")],
    ...columns.map((name) => [`time:${name}`, t("models-split-time", { name })]),
    ...columns.map((name) => [`group:${name}`, t("models-split-group", { name })]),
  ];
  return html`
    <div class="fields">
      <${Field} label=${t("models-task")}><${Select} name="task" options=${tasks} /><//>
      <${Field} label=${t("scorecard-metric")}>
        <${Select} name="metric" options=${[automatic, ...Object.entries(METRICS)]} />
      <//>
      <${Field} label=${t("models-split")}><${Select} name="by" options=${splits} /><//>
      <${Field} label=${t("models-drop")}><${Select} name="drop" multiple options=${asOptions(columns)} /><//>
      <${Field} label=${t("models-keep")}><${Select} name="keep" multiple options=${asOptions(columns)} /><//>
    </div>`;
}

/** @param {{dataset: any}} props as `GET /v1/datasets/{id}` gives it */
export function Training({ dataset }) {
  const [goal, setGoal] = useDraft(`goal:${dataset.id}`);
  /** @type {{name: string, columns: {name: string}[]}[]} */
  const tables = dataset.files.flatMap((/** @type {any} */ file) => file.tables);
  if (!tables.length) return html`<${Empty} icon="model"><p>${t("models-no-table")}</p><//>`;
  const columns = [...new Set(tables.flatMap((table) => table.columns.map(({ name }) => name)))];

  /** @param {Record<string, string>} given @param {HTMLFormElement} form */
  async function submit({ by, llm, ...fields }, form) {
    if (!fields.target && !fields.goal) throw new Error(t("models-no-goal"));
    const split = by ? { [by.slice(0, by.indexOf(":"))]: by.slice(by.indexOf(":") + 1) } : {};
    const all = new FormData(form);
    const chosen = { keep: all.getAll("keep"), drop: all.getAll("drop"), llm: Boolean(llm) };
    const id = await start("models", { ...fields, ...split, ...chosen, dataset: dataset.id, language: language.value });
    setGoal(null);
    go(`models/${id}`);
  }
  const write = (/** @type {{currentTarget: HTMLInputElement}} */ event) => setGoal(event.currentTarget.value);
  const names = asOptions(tables.map(({ name }) => name));
  const whichTable = html`
    <${Field} label=${t("page-table")}><${Select} name="table"
      options=${[["", t("models-automatic")], ...names]} /><//>`;
  return html`
    <${Form} class="card stack" onSubmit=${submit}>
      <${Field} label=${t("models-goal")} hint=${t("models-goal-hint")}>
        <input name="goal" value=${goal} onInput=${write} />
      <//>
      <div class="fields">
        <${Field} label=${t("models-target")}>
          <${Select} name="target" options=${[["", t("models-from-goal")], ...asOptions(columns)]} />
        <//>
        ${tables.length > 1 && whichTable}
        <${Field} label=${t("models-budget")}><input name="budget" type="number" min="1"
          defaultValue="60" required /><//>
      </div>
      <label class="row"><input type="checkbox" name="llm" defaultChecked />${t("models-llm")}</label>
      <${Folded} summary=${t("models-costs")}><div class="fields"><${CostFields} /></div><//>
      <${Folded} summary=${t("models-overrides")}><${Overrides} columns=${columns} /><//>
      <div class="row"><${Button} kind="primary" type="submit">${t("models-build")}<//></div>
    <//>`;
}
