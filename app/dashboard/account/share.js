// With whom a data set, conversation, board or saved analysis is shared, and which results are published.

import {
  Button,
  Dialog,
  Field,
  Form,
  focused,
  get,
  go,
  html,
  Loaded,
  put,
  remove,
  Select,
  t,
  toast,
  toastError,
  useId,
  useLoad,
  useState,
  useStore,
} from "../kit.js";
import { session } from "./session.js";

/**
 * @typedef {"dataset" | "conversation" | "board" | "analysis"} Kind
 * @typedef {import("./session.js").Who} Who
 * @typedef {Who & {role: string, pending: boolean}} Member
 * @typedef {{path: string, label: string, published: boolean}} Result
 */

const PLURALS = { dataset: "datasets", conversation: "conversations", board: "boards", analysis: "analyses" };

/** @returns {[string, string][]} */
const roles = () => [
  ["viewer", t("share-viewer")],
  ["editor", t("share-editor")],
];
const memberPath = (/** @type {string} */ path, /** @type {string} */ name) =>
  `${path}/members/${encodeURIComponent(name)}`;

/** @param {{path: string, onShared: () => void}} props */
function Invite({ path, onShared }) {
  const [typed, setTyped] = useState("");
  const id = useId();
  const found = useLoad((signal) => get("people", { search: typed.trim() }, signal), [typed.trim()]);
  /** @type {Who[]} */
  const people = found.value?.items ?? [];
  // An address reads better than a subject, where it names one person.
  const handle = (/** @type {Who} */ who) =>
    who.email && people.filter(({ email }) => email === who.email).length === 1 ? who.email : who.name;
  /** @param {{role: string}} fields */
  async function share({ role }) {
    const text = typed.trim().toLowerCase();
    /** @type {Who[]} */
    const matching = (await get("people", { search: typed.trim() })).items;
    const named = matching.filter(({ display }) => display.toLowerCase() === text);
    await put(memberPath(path, named.length === 1 ? named[0].name : typed.trim()), { role });
    setTyped("");
    onShared();
  }
  const input = (/** @type {{currentTarget: HTMLInputElement}} */ event) => setTyped(event.currentTarget.value);
  return html`
    <${Form} onSubmit=${share}>
      <div class="share-invite">
        <${Field} label=${t("share-with")}>
          <input required pattern=".*\\S.*" maxlength="200" list=${id} value=${typed} onInput=${input}
            placeholder=${t("share-with-example")} autocomplete="off" ref=${focused} />
        <//>
        <${Field} label=${t("share-role")}><${Select} name="role" options=${roles()} /><//>
        <${Button} kind="primary" type="submit">${t("share-add")}<//>
      </div>
      <datalist id=${id}>${people.map((who) => html`<option value=${handle(who)}>${who.display}</option>`)}</datalist>
    <//>`;
}

/** @param {{who: Who, children?: Children}} props */
const Person = ({ who, children }) => html`
  <span class="share-person">
    <span>${who.display} ${children}</span>
    ${who.email && who.email !== who.display && html`<small class="soft">${who.email}</small>`}
  </span>`;

/** @param {{path: string, member: Member, manages: boolean, onChanged: () => void}} props */
function MemberRow({ path, member, manages, onChanged }) {
  const { display: name } = member;
  const own = memberPath(path, member.name);
  const change = (/** @type {string} */ role) => put(own, { role }).catch(toastError).finally(onChanged);
  const end = () => remove(own).then(onChanged);
  async function leave() {
    await remove(own);
    toast(t("share-left"));
    go("");
  }
  const controls = html`
    <${Select} aria-label=${t("share-role-of", { name })} options=${roles()} value=${member.role} onChange=${change} />
    <${Button} kind="quiet" icon="close" label=${t("share-end", { name })} onClick=${end} />`;
  const standing = html`
    <span class="soft">${Object.fromEntries(roles())[member.role]}</span>
    ${member.name === session.value.me?.name && html`<${Button} small onClick=${leave}>${t("share-leave")}<//>`}`;
  return html`
    <li>
      <${Person} who=${member}>
        ${member.name.startsWith("group:") && html`<span class="badge">${t("share-group")}</span>`}
        ${member.pending && html`<span class="badge warn">${t("share-pending")}</span>`}
      <//>
      ${manages ? controls : standing}
    </li>`;
}

/**
 * The reader's own results in it, which only they can publish.
 * @param {Kind} kind @param {string} path @returns {Promise<Result[]>}
 */
async function resultsIn(kind, path) {
  if (kind === "dataset") return [];
  const thing = await get(path);
  if (kind === "conversation") {
    /** @type {any[]} */
    const own = thing.runs.filter((/** @type {any} */ run) => !run.asker && run.kind !== "model");
    const answered = own.filter(({ status }) => status === "verified" || status === "unverified");
    return answered.map(({ id, query, published }) => ({ path: `runs/${id}`, label: query, published }));
  }
  /** @type {{id: string, name: string}[]} */
  const analyses = kind === "board" ? thing.tiles.filter((/** @type {any} */ tile) => tile.owned) : [thing];
  const result = async (/** @type {{id: string, name: string}} */ { id, name }) => ({
    path: `analyses/${id}`,
    label: name,
    ...(await get(`analyses/${id}/publication`)),
  });
  return Promise.all(analyses.map(result));
}

/** @param {{kind: Kind, path: string}} props */
function Publishing({ kind, path }) {
  const load = useLoad(() => resultsIn(kind, path), [path]);
  /** @param {Result} result */
  function row(result) {
    const own = `${result.path}/publication`;
    function toggle() {
      load.set(load.value?.map((each) => (each === result ? { ...each, published: !each.published } : each)) ?? []);
      (result.published ? remove(own) : put(own, undefined)).catch((error) => {
        toastError(error);
        load.reload();
      });
    }
    return html`
      <label key=${own}>
        <input type="checkbox" checked=${result.published} onChange=${toggle} />${result.label}
      </label>`;
  }
  const list = (/** @type {Result[]} */ results) =>
    results.length > 0 &&
    html`
      <fieldset class="share-results">
        <legend>${t("share-publish")}</legend>
        <small class="soft">${t("share-publish-hint", { kind })}</small>
        ${results.map(row)}
      </fieldset>`;
  return html`<${Loaded} load=${load}>${list}<//>`;
}

/** @param {{kind: Kind, id: string, onClose: () => void}} props */
export function ShareDialog({ kind, id, onClose }) {
  const path = `${PLURALS[kind]}/${id}`;
  const load = useLoad((signal) => get(`${path}/members`, {}, signal), [path]);
  async function copy() {
    await navigator.clipboard.writeText(location.href);
    toast(t("share-copied"));
  }
  /** @param {{owner: Who | null, role: string, items: Member[]}} members */
  function draw({ owner, role, items }) {
    const manages = role === "owner";
    const row = (/** @type {Member} */ member) => html`
      <${MemberRow} key=${member.name} path=${path} member=${member} manages=${manages} onChanged=${load.reload} />`;
    return html`
      <p class="soft">${owner ? t("share-roles", { kind }) : t("share-for-all")}</p>
      ${manages && html`<${Invite} path=${path} onShared=${load.reload} />`}
      ${
        (owner || items.length > 0) &&
        html`
          <ul class="items share-members" aria-label=${t("share-members")}>
            ${owner && html`<li><${Person} who=${owner} /><span class="soft">${t("share-owner")}</span></li>`}
            ${items.map(row)}
          </ul>`
      }
      ${(manages || kind !== "analysis") && html`<${Publishing} kind=${kind} path=${path} />`}`;
  }
  const hasLink = kind !== "analysis" && navigator.clipboard;
  return html`
    <${Dialog} title=${t("share-title", { kind })} onClose=${onClose}>
      <${Loaded} load=${load}>${draw}<//>
      ${hasLink && html`<div class="row"><${Button} icon="link" onClick=${copy}>${t("share-copy")}<//></div>`}
    <//>`;
}

/** Nothing, on a server where there is nobody to share with. @param {{kind: Kind, id: string}} props */
export function ShareButton({ kind, id }) {
  const { me } = useStore(session);
  const [open, setOpen] = useState(false);
  if (!me || me.alone) return null;
  return html`
    <${Button} icon="people" aria-haspopup="dialog" onClick=${() => setOpen(true)}>${t("share-button")}<//>
    ${open && html`<${ShareDialog} kind=${kind} id=${id} onClose=${() => setOpen(false)} />`}`;
}
