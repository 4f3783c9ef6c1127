// Setting when an analysis is replayed, and who is told.

import { Button, Field, Form, html, Select, t, useState } from "../kit.js";

/** The day, month and weekday of each usual cron. @type {Record<string, string>} */
const DAYS = { daily: "* * *", weekdays: "* * MON-FRI", weekly: "* * MON", monthly: "1 * *" };
const HOURLY = "0 * * * *";

/**
 * @typedef {object} Plan
 * @property {string | null} cron
 * @property {string} timezone
 * @property {boolean} on_change
 * @property {Record<string, unknown>} parameters
 * @property {string[]} expect
 * @property {number | null} stale_after_hours
 * @property {string[]} targets
 */

/** How a cron is offered in the form. @param {string | null} cron @returns {{every: string, time: string}} */
export function rhythmOf(cron) {
  const [, minute, hour, days] = /^(\d+) (\d+) (.*)$/.exec(cron ?? "") ?? [];
  const usual = Object.keys(DAYS).find((name) => DAYS[name] === days);
  if (usual) return { every: usual, time: `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}` };
  return { every: cron === null ? "never" : cron === HOURLY ? "hourly" : "cron", time: "09:00" };
}

/** @param {Record<string, string>} fields */
function cronOf({ every, time, cron }) {
  if (!(every in DAYS)) return { hourly: HOURLY, cron }[every] ?? null;
  const [hour, minute] = time.split(":").map(Number);
  return `${minute} ${hour} ${DAYS[every]}`;
}

/** @param {{plan: Plan, targets: string[], onSave: (plan: Plan) => Promise<unknown>, onCancel?: () => void}} props */
export function PlanForm({ plan, targets, onSave, onCancel }) {
  const rhythm = rhythmOf(plan.cron);
  const [every, setEvery] = useState(rhythm.every);
  /** @param {Record<string, string>} fields @param {HTMLFormElement} form */
  const save = (fields, form) =>
    onSave({
      cron: cronOf(fields),
      timezone: fields.timezone ?? plan.timezone,
      on_change: "on_change" in fields,
      parameters: plan.parameters,
      expect: (fields.expect ?? "").split("\n").filter((line) => line.trim()),
      stale_after_hours: fields.stale ? Number(fields.stale) : null,
      targets: new FormData(form).getAll("targets").map(String),
    });
  const rhythms = ["hourly", ...Object.keys(DAYS), "cron", "never"].map((name) => [name, t(`schedule-every-${name}`)]);
  const zones = [...new Set([plan.timezone, "UTC", ...Intl.supportedValuesOf("timeZone")])].map((zone) => [zone, zone]);
  const time = html`
    <${Field} label=${t("schedule-time")}><input name="time" type="time" defaultValue=${rhythm.time} required /><//>`;
  const cron = html`
    <${Field} label=${t("schedule-cron")}>
      <input name="cron" defaultValue=${plan.cron} placeholder="0 9 * * MON-FRI" required />
    <//>`;
  const zone = html`<${Field} label=${t("schedule-zone")}><${Select} name="timezone" options=${zones} /><//>`;
  const target = (/** @type {string} */ name) => html`
    <label key=${name} class="tick">
      <input type="checkbox" name="targets" value=${name} defaultChecked=${plan.targets.includes(name)} />
      ${t("schedule-tell", { name })}
    </label>`;
  return html`
    <${Form} onSubmit=${save}>
      <div class="fields">
        <${Field} label=${t("schedule-when")}>
          <${Select} name="every" options=${rhythms} value=${every} onChange=${setEvery} />
        <//>
        ${every in DAYS && time}${every === "cron" && cron}${every !== "never" && zone}
      </div>
      <label class="tick">
        <input type="checkbox" name="on_change" defaultChecked=${plan.on_change} />${t("schedule-on-change")}
      </label>
      <${Field} label=${t("schedule-expect")} hint=${t("schedule-expect-hint")}>
        <textarea name="expect" rows="2" spellcheck="false" defaultValue=${plan.expect.join("\n")} />
      <//>
      <${Field} label=${t("schedule-stale-after")}>
        <input name="stale" type="number" min="0.01" step="any" defaultValue=${plan.stale_after_hours} />
      <//>
      ${targets.length ? targets.map(target) : html`<p class="soft">${t("schedule-nobody-to-tell")}</p>`}
      <div class="row end">
        ${onCancel && html`<${Button} onClick=${onCancel}>${t("page-cancel")}<//>`}
        <${Button} type="submit" kind="primary">${t("data-save")}<//>
      </div>
    <//>`;
}
