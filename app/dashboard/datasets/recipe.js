// Correcting how one table is read. Whatever is left empty, the reader finds by itself.

import { Button, call, Field, Form, get, html, Loaded, Select, t, toast, useDraft, useLoad } from "../kit.js";
import { ways } from "./reading.js";

/**
 * @typedef {{role: string, labels?: string[], at?: number[]}} RowRule
 * @typedef {{name: string, type?: string, decimal?: string, date_order?: string, missing?: string[]}} ColumnRule
 * @typedef {{rows?: RowRule[], columns?: ColumnRule[], fill_down?: string[], [field: string]: any}} Entry
 */

const ROLES = ["total", "memo", "heading", "note", "continuation", "data"];
const FLAGS = ["whole_sheet", "totals_differ", "ragged", "hidden_rows_count"];

/** @typedef {{entry: Entry, change: (changes: Entry) => void, table: DataTable}} PartProps */

/** @param {(text: string) => void} write */
const typing = (write) => (/** @type {{currentTarget: HTMLInputElement}} */ event) => write(event.currentTarget.value);

/** From text such as `3, 4` or `3-4`, in digits of either width. @param {unknown} given */
function rowNumbers(given) {
  const text = `${given ?? ""}`.normalize("NFKC").trim();
  return (text ? text.split(/[\s,、]+/) : []).filter(Boolean).flatMap((part) => {
    const [, first, last = first] =
      part.match(/^(\d{1,9})(?:[-~〜](\d{1,9}))?$/)?.map((end) => end && Number(end)) ?? [];
    if (typeof first !== "number" || typeof last !== "number" || last < first || last - first > 1000) {
      throw new Error(t("correct-no-number", { text: part }));
    }
    return Array.from({ length: last - first + 1 }, (_, step) => first + step);
  });
}

/** While it is edited, numbers of rows are text. @param {Entry} entry @returns {Entry} */
function settled({ header_rows, unit_row, first_row, rows = [], ...others }) {
  const header = Array.isArray(header_rows) && !header_rows.length ? [0] : rowNumbers(header_rows);
  const rules = rows.map((rule) => ({ ...rule, at: rowNumbers(rule.at), labels: rule.labels?.filter(Boolean) }));
  return {
    ...others,
    header_rows: header.length ? header.filter(Boolean) : undefined,
    unit_row: rowNumbers(unit_row)[0],
    first_row: rowNumbers(first_row)[0],
    rows: rules.filter((rule) => rule.at.length || rule.labels?.length),
  };
}

/** @param {PartProps} props */
function Layout({ entry, change }) {
  /** @param {string} field @param {string} label @param {string} [hint] */
  function rowField(field, label, hint) {
    const value = entry[field]?.length === 0 && Array.isArray(entry[field]) ? "0" : `${entry[field] ?? ""}`;
    return html`
      <${Field} label=${label} hint=${hint}>
        <input value=${value} placeholder=${t("reading-automatic")}
          onInput=${typing((text) => change({ [field]: text }))} />
      <//>`;
  }
  const flag = (/** @type {string} */ name) => html`
    <label class="tick">
      <input type="checkbox" checked=${!!entry[name]} onChange=${() => change({ [name]: !entry[name] })} />
      ${t(`correct-flag-${name.replaceAll("_", "-")}`)}
    </label>`;
  return html`
    <div class="fields">
      ${rowField("header_rows", t("correct-header-rows"), t("correct-header-hint"))}
      ${rowField("unit_row", t("correct-unit-row"))}
      ${rowField("first_row", t("correct-first-row"))}
    </div>
    <div class="stack tight">${FLAGS.map(flag)}</div>`;
}

/** @param {PartProps} props */
function RowRules({ entry: { rows = [] }, change }) {
  const roles = ROLES.map((role) => [role, t(`correct-role-${role}`)]);
  /** @param {RowRule} rule @param {number} place */
  function ruleView(rule, place) {
    const set = (/** @type {object} */ changes) => change({ rows: rows.with(place, { ...rule, ...changes }) });
    return html`
      <div class="row rule">
        <${Field} label=${t("correct-label")}>
          <input value=${rule.labels?.join("|") ?? ""} placeholder=${t("correct-label-example")}
            onInput=${typing((text) => set({ labels: text.split("|") }))} />
        <//>
        <${Field} label=${t("correct-at")}>
          <input value=${`${rule.at ?? ""}`} size="8" onInput=${typing((at) => set({ at }))} />
        <//>
        <${Field} label=${t("correct-role")}>
          <${Select} options=${roles} value=${rule.role} onChange=${(/** @type {string} */ role) => set({ role })} />
        <//>
        <${Button} kind="quiet" icon="trash" label=${t("correct-remove-rule")}
          onClick=${() => change({ rows: rows.toSpliced(place, 1) })} />
      </div>`;
  }
  const add = () => change({ rows: [...rows, { role: "total" }] });
  return html`
    <fieldset class="stack tight">
      <legend>${t("correct-rows")}</legend>
      ${rows.map(ruleView)}
      <div class="row"><${Button} small icon="add" onClick=${add}>${t("correct-add-rule")}<//></div>
    </fieldset>`;
}

/** @param {PartProps} props */
function Columns({ entry: { columns = [], fill_down }, change, table }) {
  const named = (/** @type {string} */ type) => t("reading-type", { type });
  const kinds = [
    ["", t("reading-automatic")],
    ...["text", "number"].map((type) => [type, named(type)]),
    ...ways("decimal").map(([way, label]) => [`number ${way}`, `${named("number")}: ${label}`]),
    ["date", named("date")],
    ...ways("date_order").map(([way, label]) => [`date ${way}`, `${named("date")}: ${label}`]),
    ["boolean", named("boolean")],
  ];
  /** @param {string} name */
  function columnView(name) {
    const rule = columns.find((each) => each.name === name);
    /** @param {string} kind */
    function set(kind) {
      const [type, way] = kind.split(" ");
      const changed = {
        name,
        missing: rule?.missing,
        type: type || undefined,
        [type === "date" ? "date_order" : "decimal"]: way,
      };
      change({ columns: [...columns.filter((other) => other !== rule), ...(type || rule?.missing ? [changed] : [])] });
    }
    function toggleFilling() {
      const others = fill_down?.filter((other) => other !== name) ?? [];
      const filled = fill_down?.includes(name) ? others : [...others, name];
      change({ fill_down: filled.length ? filled : undefined });
    }
    const kind = [rule?.type, rule?.date_order ?? rule?.decimal].filter(Boolean).join(" ");
    const filling = html`
      <label class="tick soft">
        <input type="checkbox" checked=${!!fill_down?.includes(name)} onChange=${toggleFilling} />
        ${t("correct-fill-down")}
      </label>`;
    const mayFill = fill_down?.includes(name) || table.columns.some((column) => column.name === name && column.nulls);
    return html`
      <div key=${name} class="stack tight">
        <${Field} label=${name}><${Select} options=${kinds} value=${kind} onChange=${set} /><//>
        ${table.recipe.header_rows && mayFill && filling}
      </div>`;
  }
  const names = new Set([...table.columns, ...columns].map(({ name }) => name));
  return html`
    <fieldset>
      <legend>${t("correct-columns")}</legend>
      <div class="fields">${[...names].map(columnView)}</div>
    </fieldset>`;
}

/** @param {DatasetProps & {table: DataTable, stored: Entry}} props */
function Editor({ data, table, show, stored }) {
  const [draft, write] = useDraft(`correction:${data.id}:${table.name}`, JSON.stringify(stored));
  const entry = JSON.parse(draft);
  const parts = {
    entry,
    table,
    change: (/** @type {Entry} */ changes) => write(JSON.stringify({ ...entry, ...changes })),
  };
  /** @param {Entry} body */
  async function send(body) {
    const changed = await call(`datasets/${data.id}/recipe`, { method: "PUT", query: { table: table.name }, body });
    write(null);
    show(changed);
    toast(t("correct-done", { table: table.name }));
  }
  return html`
    <${Form} class="stack correction" onSubmit=${async () => send(settled(entry))}>
      ${table.recipe.header_rows && html`<${Layout} ...${parts} /><${RowRules} ...${parts} />`}
      <${Columns} ...${parts} />
      <div class="row">
        <${Button} type="submit" kind="primary">${t("correct-apply")}<//>
        <${Button} onClick=${() => send({})}>${t("correct-reset")}<//>
      </div>
    <//>`;
}

/** @param {DatasetProps & {table: DataTable}} props */
export function RecipeEditor(props) {
  const { data, table } = props;
  const load = useLoad((signal) => get(`datasets/${data.id}/recipe`, { table: table.name }, signal), [table]);
  const editor = (/** @type {Entry} */ stored) => html`<${Editor} stored=${stored} ...${props} />`;
  return html`<${Loaded} load=${load}>${editor}<//>`;
}
