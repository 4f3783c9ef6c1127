// What is known of a data set: the definitions that all share, the reader's own notes, and verified scripts.

import { Definitions } from "../definitions/panel.js";
import {
  Button,
  confirmed,
  Field,
  Folded,
  Form,
  get,
  html,
  Loaded,
  post,
  remove,
  TextBox,
  t,
  toast,
  useDraft,
  useLoad,
  useState,
} from "../kit.js";

/** @typedef {{id: string, kind: "note" | "script", text: string, code: string | null}} Entry */

/** @param {{data: Dataset, onDefined: () => void}} props */
function Notes({ data, onDefined }) {
  const path = `datasets/${data.id}/memory`;
  const load = useLoad((signal) => get(path, {}, signal), [path]);
  const [draft, write] = useDraft(`note:${data.id}`);
  /** @param {string} text */
  async function add(text) {
    await post(path, { text });
    load.reload();
  }
  async function submit() {
    await add(draft);
    write(null);
  }
  /** A note goes at once, so that the next question is asked without it. @param {Entry} entry */
  async function forget({ id, kind, text }) {
    const question = { title: t("note-forget-script"), text, action: t("note-delete") };
    if (kind === "script" && !(await confirmed(question))) return;
    await remove(`${path}/${id}`);
    load.reload();
    if (kind === "note") toast(t("note-deleted"), { undo: () => add(text) });
  }
  /** @param {Entry} note */
  async function define({ id, text }) {
    await post(`datasets/${data.id}/definitions`, { text });
    onDefined();
    await remove(`${path}/${id}`);
    load.reload();
  }
  /** @param {Entry} entry */
  function row(entry) {
    const defining = html`<${Button} kind="quiet" small onClick=${() => define(entry)}>${t("note-define")}<//>`;
    const script = html`<${Folded} summary=${entry.text}><pre>${entry.code}</pre><//>`;
    return html`
      <li key=${entry.id}>
        ${entry.kind === "note" ? html`<p class="text">${entry.text}</p>` : script}
        ${entry.kind === "note" && data.role !== "viewer" && defining}
        <${Button} kind="quiet" small icon="trash" onClick=${() => forget(entry)}>${t("note-delete")}<//>
      </li>`;
  }
  /** @param {{items: Entry[]}} remembered */
  function lists({ items }) {
    /** @param {Entry["kind"]} kind @param {string} empty */
    function list(kind, empty) {
      const entries = items.filter((entry) => entry.kind === kind);
      return entries.length ? html`<ul class="items">${entries.map(row)}</ul>` : html`<p class="soft">${empty}</p>`;
    }
    return html`
      ${list("note", t("note-none"))}
      <h2>${t("note-scripts")}</h2>
      ${list("script", t("note-no-scripts"))}`;
  }
  return html`
    <h2>${t("note-yours")}</h2>
    <${Form} class="card stack" onSubmit=${submit}>
      <${Field} label=${t("note-label")} hint=${t("note-hint")}>
        <${TextBox} value=${draft} onInput=${write} placeholder=${t("note-example")} required />
      <//>
      <${Button} type="submit" kind="primary">${t("note-add")}<//>
    <//>
    <${Loaded} load=${load}>${lists}<//>`;
}

/** @param {DatasetProps} props */
export function Knowledge({ data }) {
  const [changes, setChanges] = useState(0);
  const changed = () => setChanges((count) => count + 1);
  return html`
    <${Definitions} dataset=${data} changes=${changes} />
    <section class="stack notes"><${Notes} data=${data} onDefined=${changed} /></section>`;
}
