// Predicting the rows of some files with a model.

import {
  ApiError,
  Button,
  DropZone,
  Field,
  Folded,
  html,
  Loading,
  Notice,
  Problem,
  request,
  Select,
  save,
  Table,
  t,
  useLoad,
  useState,
} from "../kit.js";
import { CostFields } from "./training.js";

const SHOWN_ROWS = 1000;
const SHOWN_BYTES = 4_000_000;
const NAMED_COLUMNS = 12;

/** The first records of a CSV text. A last one that may be cut short is left out. @param {string} text */
function records(text) {
  /** @type {string[][]} */
  const found = [[]];
  for (const [, cell, end] of text.matchAll(/((?:"[^"]*")+|[^,\n]*)(,|\n)/gy)) {
    found.at(-1)?.push(cell.startsWith('"') ? cell.slice(1, -1).replaceAll('""', '"') : cell);
    if (end === "\n" && found.push([]) > SHOWN_ROWS + 1) break;
  }
  return found.slice(0, -1);
}

/** @param {Run} run @param {import("../ui/drop.js").Chosen[]} files @param {Record<string, string>} fields */
async function predicted(run, files, fields, /** @type {AbortSignal} */ signal) {
  const body = new FormData();
  for (const { file, path } of files) body.append("files", file, path);
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  const query = { format: "csv", bom: true };
  const response = await request(`models/${run.id}/predictions`, { body, query, signal });
  const file = await response.blob();
  const [columns, ...cells] = records(await file.slice(0, SHOWN_BYTES).text());
  const classes = run.value.classes.length;
  const isNumber = (/** @type {number} */ place) => (classes ? place > 0 && place <= classes : place === 0);
  const rounded = (/** @type {string} */ cell) =>
    Number(classes ? Number(cell).toFixed(3) : Number(cell).toPrecision(5));
  const rows = cells.map((row) => row.map((cell, place) => (isNumber(place) && cell ? rounded(cell) : cell)));
  /** @type {string[]} */
  const notes = JSON.parse(response.headers.get("X-DSStar-Notes") ?? "[]");
  const isCut = rows.length >= SHOWN_ROWS || file.size > SHOWN_BYTES;
  return { file, notes, isCut, sheet: { columns, rows, total: rows.length } };
}

/** @param {{run: Run}} props */
export function Predict({ run }) {
  const [files, setFiles] = useState(/** @type {import("../ui/drop.js").Chosen[]} */ ([]));
  const [fields, setFields] = useState(/** @type {Record<string, string>} */ ({ reasons: "true" }));
  const [tables, setTables] = useState(/** @type {string[]} */ ([]));
  const load = useLoad(
    async (signal) => {
      if (!files.length) return null;
      return predicted(run, files, fields, signal).catch((error) => {
        const several = error instanceof ApiError && error.headers?.get("X-DSStar-Tables");
        if (several) setTables(JSON.parse(several));
        throw error;
      });
    },
    [files, fields],
  );
  /** @param {import("../ui/drop.js").Chosen[]} chosen */
  function choose(chosen) {
    setTables([]);
    setFields({ ...fields, table: "" });
    setFiles(chosen);
  }
  /** The costs count once both are given. @param {{currentTarget: HTMLFormElement}} event */
  function change({ currentTarget: form }) {
    const given = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
    if (Boolean(given.miss_cost) === Boolean(given.false_alarm_cost)) setFields(given);
  }
  const needed = run.code ? run.tables : Object.keys(run.value.inputs);
  const names = [...needed.slice(0, NAMED_COLUMNS), ...(needed.length > NAMED_COLUMNS ? ["…"] : [])].join(", ");
  const hint = run.code ? t("models-needs-tables", { names }) : t("models-needs-columns", { names });
  const options = [["", "—"], ...tables.map((name) => [name, name])];
  const costs = html`<${Folded} summary=${t("models-costs")}><div class="fields"><${CostFields} /></div><//>`;
  const outcome = !load.loading && !load.error && load.value;
  return html`
    <section class="card stack">
      <h2>${t("models-predict")}</h2>
      <${DropZone} label=${t("models-drop-rows")} hint=${hint} onFiles=${choose} />
      <form class="stack" onChange=${change} onSubmit=${(/** @type {Event} */ event) => event.preventDefault()}>
        <label class="row"><input type="checkbox" name="reasons" value="true" defaultChecked />
          ${t("models-reasons")}</label>
        ${run.value.classes.length === 2 && costs}
        ${
          tables.length > 0 &&
          html`
          <${Field} label=${t("page-table")}><${Select} name="table" options=${options} /><//>`
        }
      </form>
      <${Problem} error=${load.error} />
      ${load.loading && files.length > 0 && html`<${Loading} />`}
      ${outcome && html`<${Predictions} ...${outcome} />`}
    </section>`;
}

/** @param {{file: Blob, notes: string[], isCut: boolean, sheet: Rows}} props */
const Predictions = ({ file, notes, isCut, sheet }) => html`
  ${notes.length > 0 && html`<${Notice} kind="warn" items=${notes} />`}
  <${Table} sheet=${sheet} pageSize=${20} sortable=${!isCut} />
  <div class="row">
    <${Button} kind="primary" icon="download" onClick=${() => save(file, "predictions.csv")}>
      ${t("models-download-predictions")}
    <//>
    ${isCut && html`<span class="soft">${t("models-first-rows", { count: sheet.total })}</span>`}
  </div>`;
