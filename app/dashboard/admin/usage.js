// This month's spending of each person, and their budgets.

import { money, Spent } from "../account/views.js";
import {
  address,
  Button,
  count,
  Dialog,
  Empty,
  Field,
  Form,
  get,
  html,
  Loaded,
  put,
  t,
  useLoad,
  useState,
} from "../kit.js";
import { Grid } from "./grid.js";

/**
 * @typedef {import("../account/session.js").Amount} Amount
 * @typedef {import("../account/session.js").Budget} Budget
 * @typedef {Amount & {person: string, display: string, today: Amount, budget: Budget, own: Partial<Budget>}} Spender
 * @typedef {{total: Amount, budget: Budget, items: Spender[]}} Spending
 */

/** @param {{spender: Spender, spending: Spending, onClose: () => void}} props */
function BudgetDialog({ spender, spending, onClose }) {
  /** @type {(keyof Budget)[]} */
  const names = ["daily_tokens", "monthly_tokens"];
  if (spending.total.cost !== null) names.push("daily_cost", "monthly_cost");
  /** @param {Record<string, string>} fields */
  async function keep(fields) {
    const lifted = Object.entries(spender.own).filter(([, most]) => most === null);
    const given = Object.entries(fields).map(([name, text]) => [name, Number(text)]);
    await put(`people/${encodeURIComponent(spender.person)}/budget`, Object.fromEntries([...lifted, ...given]));
    onClose();
  }
  /** @param {keyof Budget} name */
  function field(name) {
    const usual = spender.own[name] === null ? null : spending.budget[name];
    return html`
      <${Field} label=${t("admin-budget-field", { name })}>
        <input type="number" name=${name} min="0" step=${name.endsWith("cost") ? "any" : "1"}
          defaultValue=${spender.own[name] ?? ""} placeholder=${usual === null ? t("admin-no-limit") : count(usual)} />
      <//>`;
  }
  return html`
    <${Dialog} title=${t("admin-budget-of", { name: spender.display })} onClose=${onClose}>
      <p class="soft">${t("admin-budget-hint")}</p>
      <${Form} onSubmit=${keep}>
        <div class="fields">${names.map(field)}</div>
        <div class="row end"><${Button} kind="primary" type="submit">${t("admin-keep")}<//></div>
      <//>
    <//>`;
}

export function Usage() {
  const load = useLoad((signal) => get("usage", {}, signal), []);
  const [chosen, choose] = useState(/** @type {Spender | null} */ (null));
  function close() {
    choose(null);
    load.reload();
  }
  const row = (/** @type {Spender} */ spender) => [
    html`<a href=${address("admin/audit", { person: spender.person })}>${spender.display}</a>`,
    count(spender.runs),
    html`<${Spent} amount=${spender.today} budget=${spender.budget} period="daily" />`,
    html`<${Spent} amount=${spender} budget=${spender.budget} period="monthly" />`,
    html`<${Button} small kind="quiet" icon="edit" label=${t("admin-budget-of", { name: spender.display })}
      onClick=${() => choose(spender)} />`,
  ];
  const figure = (/** @type {string} */ label, /** @type {string} */ text) =>
    html`<div><dt>${label}</dt><dd>${text}</dd></div>`;
  /** @param {Spending} spending */
  function draw(spending) {
    const { total, items } = spending;
    if (!items.length) return html`<${Empty} icon="people">${t("admin-nothing-spent")}<//>`;
    const headings = [t("admin-person"), t("admin-runs"), t("account-today"), t("account-month"), t("admin-budget")];
    return html`
      <dl class="figures">
        ${figure(t("admin-runs"), count(total.runs))}
        ${figure(t("admin-month-tokens"), count(total.tokens))}
        ${total.cost !== null && figure(t("admin-month-cost"), money(total.cost))}
      </dl>
      <${Grid} label=${t("admin-usage")} headings=${headings} rows=${items.map(row)} />
      ${chosen && html`<${BudgetDialog} spender=${chosen} spending=${spending} onClose=${close} />`}`;
  }
  return html`<${Loaded} load=${load}>${draw}<//>`;
}
