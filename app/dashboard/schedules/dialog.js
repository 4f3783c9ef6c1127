// The schedules of one saved analysis, each with its latest results.

import {
  Button,
  confirmed,
  Dialog,
  get,
  html,
  Loaded,
  Notice,
  patch,
  post,
  remove,
  Status,
  t,
  useLayoutEffect,
  useLoad,
  useState,
  when,
} from "../kit.js";
import { PlanForm, rhythmOf } from "./form.js";

const SHOWN = 5;
const MORE = 20;
const POLL_MS = 1000;
const PREFIX = "param.";

/** @typedef {import("./form.js").Plan & {id: string, paused: boolean, next: string | null}} Schedule */

/** @param {Record<string, unknown>} parameters */
const named = (parameters) =>
  Object.entries(parameters)
    .map(([name, value]) => `${name} = ${value}`)
    .join(", ");

/** @param {Schedule} schedule */
function timingOf({ cron, timezone, on_change }) {
  const { every, time } = rhythmOf(cron);
  const name = every === "cron" ? cron : t(`schedule-every-${every}`);
  const timed = every === "hourly" ? name : `${name}${every === "cron" ? "" : ` ${time}`} (${timezone})`;
  return [cron && timed, on_change && t("schedule-on-change")].filter(Boolean).join(" · ");
}

/** @param {any} firing */
function resultOf({ id, due, status, as_of, answer, reasons, alerts }) {
  const told = alerts.map((/** @type {any} */ { target, status, outcome }) =>
    t(`schedule-told-${status}`, { name: target, outcome }),
  );
  const about = [as_of && t("schedule-as-of", { time: when(as_of) }), ...told].filter(Boolean).join(" · ");
  return html`
    <li key=${id} class="schedule-result">
      <div class="row tight"><${Status} status=${status} /><span>${when(due)}</span></div>
      ${answer && html`<p class="text schedule-answer">${answer}</p>`}
      ${reasons.length > 0 && html`<${Notice} kind="warn" items=${reasons} />`}
      <small class="soft">${about}</small>
    </li>`;
}

/** @param {{path: string, schedule: Schedule, onEdit: () => void, onChanged: () => void}} props */
function Card({ path, schedule, onEdit, onChanged }) {
  const [limit, setLimit] = useState(SHOWN);
  const history = useLoad((signal) => get(`${path}/firings`, { limit }, signal), [path, limit]);
  useLayoutEffect(() => {
    const [last] = history.value?.items ?? [];
    const sending = last?.alerts.some((/** @type {any} */ { status }) => status === "pending");
    const timer = last?.status === "queued" || sending ? setTimeout(history.reload, POLL_MS) : undefined;
    return () => clearTimeout(timer);
  }, [history.value]);
  const { paused, next, parameters } = schedule;
  async function discard() {
    const question = { title: t("schedule-remove-title"), text: t("schedule-remove-text") };
    if (await confirmed({ ...question, action: t("schedule-remove") })) await remove(path).then(onChanged);
  }
  const state = paused ? t("schedule-paused") : next && t("schedule-next", { time: when(next) });
  const more = html`<${Button} small kind="quiet" onClick=${() => setLimit(limit + MORE)}>${t("schedule-earlier")}<//>`;
  const results = (/** @type {{items: any[], next: string | null}} */ { items, next }) =>
    items.length
      ? html`<ul class="items">${items.map(resultOf)}</ul>${next && more}`
      : html`<p class="soft">${t("schedule-no-results")}</p>`;
  return html`
    <section class="card stack tight">
      <h3>${timingOf(schedule)}</h3>
      <p class="soft">${[state, named(parameters)].filter(Boolean).join(" · ")}</p>
      <div class="row tight">
        <${Button} small onClick=${() => post(`${path}/firings`).then(history.reload)}>${t("schedule-run-now")}<//>
        <${Button} small onClick=${onEdit}>${t("schedule-edit")}<//>
        <${Button} small onClick=${() => patch(path, { paused: !paused }).then(onChanged)}>
          ${paused ? t("schedule-resume") : t("schedule-pause")}
        <//>
        <${Button} small kind="danger" onClick=${discard}>${t("schedule-remove")}<//>
      </div>
      <${Loaded} load=${history}>${results}<//>
    </section>`;
}

/**
 * A new schedule takes the filters in `query`.
 * @param {{id: string, name: string, query?: Query, onClose: () => void}} props
 */
export function Schedules({ id, name, query = {}, onClose }) {
  const path = `analyses/${id}/schedules`;
  const load = useLoad((signal) => Promise.all([get(path, {}, signal), get("alert-targets", {}, signal)]), [path]);
  const [editing, edit] = useState(/** @type {Schedule | "new" | null} */ (null));
  const fields = Object.entries(query).filter(([field]) => field.startsWith(PREFIX));
  const usual = {
    cron: "0 9 * * *",
    timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    on_change: false,
    parameters: Object.fromEntries(fields.map(([field, value]) => [field.slice(PREFIX.length), value])),
    expect: [],
    stale_after_hours: null,
    targets: [],
  };
  /** @param {[{items: Schedule[]}, {items: {name: string}[]}]} loaded */
  function content([{ items }, known]) {
    if (editing || !items.length) {
      const earlier = editing === "new" ? null : editing;
      const plan = earlier ?? usual;
      /** @param {import("./form.js").Plan} changed */
      async function onSave(changed) {
        await (earlier ? patch(`${path}/${earlier.id}`, changed) : post(path, changed));
        load.set([await get(path), known]);
        edit(null);
      }
      const values = named(plan.parameters);
      return html`
        <p>${t("schedule-about")} ${values && t("schedule-filters", { values })}</p>
        <${PlanForm} plan=${plan} targets=${known.items.map((target) => target.name)} onSave=${onSave}
          onCancel=${editing ? () => edit(null) : undefined} />`;
    }
    const card = (/** @type {Schedule} */ schedule) => html`
      <${Card} key=${schedule.id} path=${`${path}/${schedule.id}`} schedule=${schedule}
        onEdit=${() => edit(schedule)} onChanged=${load.reload} />`;
    return html`
      ${items.map(card)}
      <div class="row"><${Button} icon="add" onClick=${() => edit("new")}>${t("schedule-add")}<//></div>`;
  }
  return html`
    <${Dialog} wide title=${`${t("schedule-title")}: ${name}`} onClose=${onClose}>
      <${Loaded} load=${load}>${content}<//>
    <//>`;
}
