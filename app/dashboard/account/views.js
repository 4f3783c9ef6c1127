// Signing in, and the account's place in the header.

import {
  Button,
  count,
  Dialog,
  Field,
  Folded,
  Form,
  focused,
  get,
  Heading,
  html,
  Loaded,
  Notice,
  search,
  t,
  useLoad,
  useState,
  useStore,
} from "../kit.js";
import { recognized, session, signIn, signOut } from "./session.js";

/** @param {{alone: boolean}} props */
const KeyForm = ({ alone }) => html`
  <${Form} onSubmit=${(/** @type {{key: string}} */ { key }) => signIn(key.trim())}>
    <${Field} label=${t("account-key")} hint=${t("account-key-hint")}>
      <input type="password" name="key" required pattern=" *[!-~]+ *" autocomplete="current-password" ref=${focused} />
    <//>
    <${Button} kind=${alone ? "primary" : undefined} type="submit">${t("account-sign-in")}<//>
  <//>`;

export function SignIn() {
  const { wrongKey } = useStore(session);
  const ways = useLoad(async (signal) => (await fetch("auth", { signal })).json(), []);
  const login = `auth/login${search({ back: location.hash.slice(1) || null })}`;
  /** @param {{keys: boolean, provider: boolean, failure: string | null}} ways */
  function offer({ keys, provider, failure }) {
    if (!provider) return html`<${KeyForm} alone />`;
    return html`
      ${failure && html`<${Notice} kind="bad" role="alert">${failure}<//>`}
      <${Button} kind="primary" href=${login}>${t("account-with-provider")}<//>
      ${keys && html`<${Folded} summary=${t("account-with-key")} open=${wrongKey}><${KeyForm} /><//>`}`;
  }
  return html`
    <section class="card stack narrow">
      <${Heading} title=${t("account-sign-in")} />
      <${Loaded} load=${ways}>${offer}<//>
      ${wrongKey && html`<${Notice} kind="bad" role="alert">${t("account-wrong-key")}<//>`}
    </section>`;
}

/** A cost is in the currency of the operator's prices, which has no name here. @param {number} cost */
export const money = (cost) =>
  cost.toLocaleString("en-US", { minimumFractionDigits: 2, maximumFractionDigits: cost < 1 ? 4 : 2 });

/**
 * What was spent in a period, and of how much.
 * @param {{amount: import("./session.js").Amount, budget: import("./session.js").Budget, period: "daily" | "monthly"}}
 * props
 */
export function Spent({ amount, budget, period }) {
  /** @param {"tokens" | "cost"} unit @param {(number: number) => string} text */
  function line(unit, text) {
    const [spent, most] = [amount[unit], budget[`${period}_${unit}`]];
    if (spent === null) return null;
    if (most === null) return html`<span>${t("account-spent", { unit, spent: text(spent) })}</span>`;
    const words = t("account-spent-of", { unit, spent: text(spent), most: text(most) });
    return html`
      <span>${words} ${spent >= most && html`<span class="badge bad">${t("account-used-up")}</span>`}</span>
      <progress aria-label=${words} class=${spent >= most ? "full" : undefined} value=${most ? spent / most : 1} />`;
  }
  return html`<div class="account-spent">${line("tokens", count)}${line("cost", money)}</div>`;
}

/** @param {{me: import("./session.js").Me, onClose: () => void}} props */
const Profile = ({ me, onClose }) => html`
  <${Dialog} title=${me.display} onClose=${onClose}>
    <p class="soft text">${[me.email, t("account-name", { name: me.name })].filter(Boolean).join("\n")}</p>
    ${me.notes.map((note) => html`<${Notice} kind="warn">${note}<//>`)}
    <dl class="fields">
      <div>
        <dt class="soft">${t("account-today")}</dt>
        <dd><${Spent} amount=${me.today} budget=${me.budget} period="daily" /></dd>
      </div>
      <div>
        <dt class="soft">${t("account-month")}</dt>
        <dd><${Spent} amount=${me.month} budget=${me.budget} period="monthly" /></dd>
      </div>
    </dl>
    <div class="row end"><${Button} onClick=${signOut}>${t("account-sign-out")}<//></div>
  <//>`;

export function Account() {
  const { needed, me } = useStore(session);
  const [open, setOpen] = useState(false);
  useLoad(async (signal) => needed || recognized(await get("me", {}, signal)), [needed, open]);
  if (!me || me.alone) return null;
  return html`
    <${Button} kind="quiet" icon=${me.notes.length ? "alert" : undefined} aria-haspopup="dialog"
      onClick=${() => setOpen(true)}><span class="account-name">${me.display}</span><//>
    ${open && html`<${Profile} me=${me} onClose=${() => setOpen(false)} />`}`;
}
