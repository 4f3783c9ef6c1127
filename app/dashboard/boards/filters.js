// A board's filters. Their values are in the address, so a link to a filtered board shows the same.

import {
  Button,
  call,
  Field,
  html,
  Problem,
  parse,
  replace,
  route,
  Select,
  stringify,
  t,
  useId,
  useLoad,
  useState,
  written,
} from "../kit.js";

export const PREFIX = "param.";
const ISO_DATE = /^\d{4}-\d\d(-\d\d)?$/;

/** A list is a JSON array, and all else is text. @param {string} text */
function valueIn(text) {
  try {
    return text.startsWith("[") ? parse(text) : text;
  } catch {
    return text;
  }
}

/** @param {Record<string, string>} query @returns {Record<string, unknown>} */
export function valuesIn(query) {
  const fields = Object.entries(query).filter(([name]) => name.startsWith(PREFIX));
  return Object.fromEntries(fields.map(([name, text]) => [name.slice(PREFIX.length), valueIn(text)]));
}

/** Null takes a value out. @param {string} path @param {Record<string, unknown>} changes */
export function setValues(path, changes) {
  const text = (/** @type {unknown} */ value) => (Array.isArray(value) ? stringify(value) : value);
  const fields = Object.entries(changes).map(([name, value]) => [PREFIX + name, text(value)]);
  replace(path, { ...route.value.query, ...Object.fromEntries(fields) });
}

/** A parameter's value for people. @param {unknown} value */
export const shown = (value) =>
  [value]
    .flat()
    .map((item) => written(item, String))
    .join(", ");

/**
 * @typedef {object} ControlProps
 * @property {Filter} filter
 * @property {unknown} value undefined until the reader sets it
 * @property {unknown} usual what holds until then
 * @property {string} placeholder
 * @property {(value: unknown) => void} set
 */

/** @param {ControlProps & {choices: unknown[]}} props */
function OneOf({ filter, value, placeholder, set, choices }) {
  const known = value === undefined || choices.some((choice) => `${choice}` === `${value}`);
  const options = [...choices, ...(known ? [] : [value])].map((choice) => [`${choice}`, shown(choice)]);
  return html`
    <${Field} label=${filter.name}>
      <${Select} options=${[["", placeholder], ...options]} value=${`${value ?? ""}`}
        onChange=${(/** @type {string} */ text) => set(text || null)} />
    <//>`;
}

/** A list lies over the tiles, so it closes when it is left. @param {FocusEvent & KeyboardEvent} event */
function dismiss({ currentTarget, relatedTarget, type, key }) {
  const list = /** @type {HTMLDetailsElement} */ (currentTarget);
  if (key === "Escape") list.querySelector("summary")?.focus();
  if (key === "Escape" || (type === "focusout" && !list.contains(/** @type {Node} */ (relatedTarget)))) {
    list.open = false;
  }
}

/** @param {ControlProps & {choices: unknown[]}} props */
function SomeOf({ filter, value, usual, placeholder, set, choices }) {
  const label = useId();
  const chosen = [value ?? usual ?? []].flat().map(String);
  /** @param {string} choice */
  function tick(choice) {
    const toggle = () =>
      set(chosen.includes(choice) ? chosen.filter((other) => other !== choice) : [...chosen, choice]);
    return html`
      <label key=${choice} class="tick">
        <input type="checkbox" checked=${chosen.includes(choice)} onChange=${toggle} />${choice}
      </label>`;
  }
  return html`
    <div class="field" role="group" aria-labelledby=${label}>
      <span id=${label} class="name">${filter.name}</span>
      <details class="several" onFocusOut=${dismiss} onKeyDown=${dismiss}>
        <summary>${value === undefined ? placeholder : shown(value) || "—"}</summary>
        <div class="stack tight" tabindex="-1">${[...new Set([...choices.map(String), ...chosen])].map(tick)}</div>
      </details>
    </div>`;
}

/** It acts on Enter, or when it is left. @param {ControlProps & {hint?: string}} props */
function Typed({ filter: { name, many }, value, placeholder, set, hint = many ? t("tile-list-hint") : undefined }) {
  const [draft, write] = useState(/** @type {string | null} */ (null));
  /** @param {{currentTarget: HTMLInputElement}} event */
  function commit({ currentTarget }) {
    const text = currentTarget.value.trim();
    const items = text.split(/[,、]/).map((item) => item.trim());
    set(text ? (many ? items.filter(Boolean) : text) : null);
    write(null);
  }
  const input = (/** @type {{currentTarget: HTMLInputElement}} */ event) => write(event.currentTarget.value);
  return html`
    <${Field} label=${name} hint=${hint}>
      <input value=${draft ?? (value === undefined ? "" : shown(value))} placeholder=${placeholder}
        onInput=${input} onChange=${commit} />
    <//>`;
}

/** From a calendar, or in words that stay relative, such as "last month". @param {ControlProps} props */
function Dated(props) {
  const { filter, value, placeholder, set } = props;
  const [inWords, setInWords] = useState(false);
  const typed = inWords || (value !== undefined && !ISO_DATE.test(`${value}`));
  /** A year is a valid one from its first digit on. @param {{currentTarget: HTMLInputElement}} event */
  function pick({ currentTarget: input }) {
    if (!input.validity.badInput && !input.value.startsWith("0")) set(input.value || null);
  }
  function toggle() {
    if (typed && !ISO_DATE.test(`${value}`)) set(null);
    setInWords(!typed);
  }
  const calendar = html`
    <${Field} label=${filter.name} hint=${placeholder}>
      <input type=${filter.type} value=${value ?? ""} max="9999-12-31" onChange=${pick} />
    <//>`;
  return html`
    <div class="dated">
      ${typed ? html`<${Typed} ...${props} hint=${t(`tile-words-${filter.type}`)} />` : calendar}
      <${Button} kind="quiet" icon="clock" label=${t("tile-in-words", { name: filter.name })} aria-pressed=${typed}
        onClick=${toggle} />
    </div>`;
}

/**
 * The children are further buttons, for while a filter is set.
 * @param {Omit<import("./tile.js").TileProps, "tile"> & {path: string, children?: Children}} props
 */
export function Filters({ board, path, values, token, turn, children }) {
  const having = board.tiles.filter((tile) => tile.parameters.length).map(({ id }) => id);
  const load = useLoad(
    async (signal) => (having.length ? (await call(`boards/${board.id}/filters`, { token, signal })).items : []),
    [board.id, `${having.toSorted()}`, turn],
  );
  /** @param {Filter} filter */
  function control(filter) {
    const usual = board.filters[filter.name] ?? filter.default;
    const unknown = filter.mixed ? t("tile-usual-mixed") : t("tile-usual-relative");
    const placeholder = usual === null ? unknown : t("tile-usual", { value: shown(usual) });
    const choices = filter.type === "boolean" ? [true, false] : filter.choices;
    const Free = ["date", "month"].includes(filter.type) && !filter.many ? Dated : Typed;
    const Control = choices ? (filter.many ? SomeOf : OneOf) : Free;
    const set = (/** @type {unknown} */ value) => setValues(path, { [filter.name]: value });
    const value = values[filter.name];
    return html`<${Control} key=${filter.name} ...${{ filter, value, usual, placeholder, choices, set }} />`;
  }
  if (!having.length) return null;
  const names = Object.keys(values);
  const reset = () => setValues(path, Object.fromEntries(names.map((name) => [name, null])));
  const buttons = html`
    <div class="row tight"><${Button} kind="quiet" onClick=${reset}>${t("tile-reset-filters")}<//>${children}</div>`;
  return html`
    <div class="filters" role="group" aria-label=${t("tile-filters")}>
      ${load.value?.map(control)}${names.length > 0 && buttons}
    </div>
    <${Problem} error=${load.error} retry=${load.reload} />`;
}
