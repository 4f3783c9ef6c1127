// The data set's own word on how its files are read. Every later question and every tile takes it.

import {
  Button,
  Field,
  Folded,
  Form,
  html,
  Problem,
  patch,
  Segments,
  stringify,
  TextBox,
  t,
  useDraft,
  useState,
} from "../kit.js";

/** @typedef {"date_order" | "decimal"} Choice */

/** @param {Choice} field @returns {[string, string][]} */
export function ways(field) {
  if (field === "date_order") return ["ymd", "dmy", "mdy"].map((order) => [order, t(`reading-order-${order}`)]);
  return [
    [".", "1,234.5"],
    [",", "1.234,5"],
  ];
}

const columnsOf = (/** @type {Dataset} */ data) =>
  data.files.flatMap((file) => file.tables).flatMap((table) => table.columns);

/**
 * `choosing` holds the last change, so that others can wait for it.
 * @param {DatasetProps & {field: Choice, choosing?: {current: Promise<void>}}} props
 */
function WayOfReading({ data, show, field, choosing = { current: Promise.resolve() } }) {
  const [state, setState] = useState(/** @type {{wanted?: string, error?: Error}} */ ({}));
  /** @param {string} wanted */
  function choose(wanted) {
    setState({ wanted });
    const change = choosing.current.then(async () =>
      show(await patch(`datasets/${data.id}`, { [field]: wanted || null })),
    );
    choosing.current = change;
    /** @param {Error} [error] */
    function end(error) {
      if (choosing.current !== change) return;
      choosing.current = Promise.resolve();
      setState({ error });
    }
    change.then(() => end(), end);
  }
  const label = field === "decimal" ? t("reading-decimal") : t("reading-date-order");
  const value = state.wanted ?? data.reading[field] ?? "";
  const options = [["", t("reading-automatic")], ...ways(field)];
  return html`
    <div class="row way">
      <span class="soft">${label}</span>
      <${Segments} label=${label} options=${options} value=${value} onChange=${choose} />
      ${state.wanted !== undefined && html`<span class="loading soft" role="status">${t("reading-again")}</span>`}
    </div>
    <${Problem} error=${state.error} />`;
}

/** The choices that the files leave open, or that have been made. @param {Dataset} data @returns {Choice[]} */
function openChoices(data) {
  const held = new Set(columnsOf(data).map((column) => column.holds));
  /** @type {[Choice, string][]} */
  const signs = [
    ["date_order", "ambiguous dates"],
    ["decimal", "ambiguous numbers"],
  ];
  return signs.filter(([field, sign]) => held.has(sign) || data.reading[field]).map(([field]) => field);
}

/** @param {DatasetProps & {choosing: {current: Promise<void>}}} props */
export const OpenChoices = (props) =>
  props.editable &&
  openChoices(props.data).map((field) => html`<${WayOfReading} key=${field} field=${field} ...${props} />`);

/** @param {DatasetProps} props */
function OptionsForm({ data, show }) {
  const found = stringify(data.reading.recipe ?? data.recipe, 2);
  const [recipe, writeRecipe] = useDraft(`recipe:${data.id}`, found);
  const [encoding, writeEncoding] = useDraft(`encoding:${data.id}`, data.reading.encoding ?? "");
  const [hidden, hide] = useState(data.hide_columns);
  async function apply() {
    const body = {
      encoding: encoding.trim() || null,
      ...(`${hidden}` !== `${data.hide_columns}` && { hide_columns: hidden }),
      // One that is left as shown would fix what the reader now finds afresh.
      ...(recipe !== found && { recipe: recipe.trim() || null }),
    };
    show(await patch(`datasets/${data.id}`, body));
    writeRecipe(null);
    writeEncoding(null);
  }
  /** @param {string} name */
  function tick(name) {
    const toggle = () => hide(hidden.includes(name) ? hidden.filter((other) => other !== name) : [...hidden, name]);
    return html`
      <label class="tick"><input type="checkbox" checked=${hidden.includes(name)} onChange=${toggle} />${name}</label>`;
  }
  const names = [...new Set([...data.hide_columns, ...columnsOf(data).map((column) => column.name)])];
  const hiding = html`<fieldset class="ticks"><legend>${t("reading-hide")}</legend>${names.map(tick)}</fieldset>`;
  const typed = (/** @type {{currentTarget: HTMLInputElement}} */ event) => writeEncoding(event.currentTarget.value);
  return html`
    <${Form} onSubmit=${apply}>
      <div class="fields">
        <${Field} label=${t("reading-encoding")} hint=${t("reading-encoding-hint")}>
          <input value=${encoding} onInput=${typed} placeholder=${t("reading-automatic")} />
        <//>
      </div>
      ${data.version && hiding}
      <${Field} label=${t("reading-recipe")} hint=${t("reading-recipe-hint")}>
        <${TextBox} class="code recipe" spellcheck=${false} value=${recipe} onInput=${writeRecipe} />
      <//>
      <${Button} type="submit" kind="primary">${t("reading-apply")}<//>
    <//>`;
}

/** What has been set, in a few words each. @param {Reading} reading @returns {[string, string][]} */
export function settings({ encoding, date_order, decimal, recipe }) {
  const label = (/** @type {Choice} */ field, /** @type {string} */ value) => new Map(ways(field)).get(value) ?? value;
  /** @type {[string, string | null][]} */
  const all = [
    ["encoding", encoding && t("reading-set-encoding", { value: encoding })],
    ["date_order", date_order && t("reading-set-dates", { value: label("date_order", date_order) })],
    ["decimal", decimal && t("reading-set-numbers", { value: label("decimal", decimal) })],
    ["recipe", recipe && t("reading-set-recipe")],
  ];
  return all.flatMap(([field, text]) => (text ? [[field, text]] : []));
}

/** @param {DatasetProps} props */
export function ReadingOptions(props) {
  const { data, editable, show } = props;
  /** @param {[string, string]} setting */
  function chip([field, text]) {
    const reset = async () => show(await patch(`datasets/${data.id}`, { [field]: null }));
    const label = t("reading-reset", { setting: text });
    return html`
      <span key=${field} class="badge info setting">
        ${text}${editable && html`<${Button} kind="quiet" small icon="close" label=${label} onClick=${reset} />`}
      </span>`;
  }
  const set = settings(data.reading);
  const others = ["date_order", "decimal"].filter((field) => !openChoices(data).some((open) => open === field));
  const options = html`
    <${Folded} summary=${t("reading-options")}>
      <div class="card stack">
        ${others.map((field) => html`<${WayOfReading} key=${field} field=${field} ...${props} />`)}
        <${OptionsForm} ...${props} />
      </div>
    <//>`;
  return html`
    ${set.length > 0 && html`<div class="row"><span class="soft">${t("reading-set")}</span>${set.map(chip)}</div>`}
    ${editable && data.kind !== "database" && options}`;
}
