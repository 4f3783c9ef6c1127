// What everyone who asks about a data set shares: its definitions, and their history.

import {
  Button,
  call,
  DropZone,
  download,
  Empty,
  Field,
  Folded,
  Form,
  get,
  html,
  Listing,
  Loaded,
  language,
  Notice,
  patch,
  post,
  remove,
  Select,
  TextBox,
  t,
  toast,
  toastError,
  useDraft,
  useLoad,
  useState,
  when,
} from "../kit.js";

const KINDS = ["rule", "term", "column", "fiscal_year"];
const WORDING = ["term", "table", "column", "text", "fiscal_year_starts", "named_by"];

/** @param {number} month from 1 */
const monthName = (month) => new Date(2001, month - 1).toLocaleString(language.value, { month: "long" });

/** @param {any} definition */
function said(definition) {
  if (definition.kind !== "fiscal_year") {
    const subject = definition.term ?? [definition.table, definition.column].filter(Boolean).join(".");
    return html`${subject && html`<strong>${subject}: </strong>`}${definition.text}`;
  }
  const month = monthName(definition.fiscal_year_starts);
  return t("agreed-fiscal-year", { month, named: definition.named_by ?? "start" });
}

/** The fields that would add it again. @param {any} definition */
const wordingOf = (definition) => Object.fromEntries(WORDING.map((name) => [name, definition[name]]));

/** @param {{path: string, columns: string[], earlier?: any, onDone: () => void}} props */
function Editor({ path, columns, earlier, onDone }) {
  const [kind, setKind] = useState(earlier?.kind ?? "rule");
  const [text, setText] = useDraft(`${path}/${earlier?.id ?? "new"}`, earlier?.text);
  /** @param {Record<string, string>} fields @param {HTMLFormElement} form */
  async function submit(fields, form) {
    await (earlier ? patch(`${path}/${earlier.id}`, fields) : post(path, fields));
    for (const input of form.querySelectorAll("input")) input.value = "";
    setText(null);
    onDone();
  }
  const months = Array.from({ length: 12 }, (_, place) => [`${place + 1}`, monthName(place + 1)]);
  const namings = ["start", "end"].map((named) => [named, t("agreed-naming", { named })]);
  /** A select that starts at what was there. @param {string} name @param {string[][]} options */
  const choice = (name, options) => html`
    <select name=${name}>
      ${options.map(
        ([value, label]) => html`
        <option value=${value} defaultSelected=${value === `${earlier?.[name]}`}>${label}</option>`,
      )}
    </select>`;
  const kinds = KINDS.map((each) => [each, t(`agreed-kind-${each.replace("_", "-")}`)]);
  const names = [...new Set([...columns, earlier?.column].filter(Boolean))].map((name) => [name, name]);
  const fiscal = html`
    <${Field} label=${t("agreed-starts")}>${choice("fiscal_year_starts", months)}<//>
    <${Field} label=${t("agreed-named-by")}>${choice("named_by", namings)}<//>`;
  const meaning = html`
    <${Field} label=${kind === "rule" ? t("agreed-rule") : t("agreed-meaning")}>
      <${TextBox} name="text" value=${text} onInput=${setText} required autofocus=${Boolean(earlier)} />
    <//>`;
  return html`
    <${Form} onSubmit=${submit}>
      <div class="fields">
        ${
          !earlier &&
          html`
          <${Field} label=${t("agreed-kind")}><${Select} options=${kinds} value=${kind} onChange=${setKind} /><//>`
        }
        ${
          kind === "term" &&
          html`
          <${Field} label=${t("agreed-kind-term")}><input name="term" defaultValue=${earlier?.term} required /><//>`
        }
        ${kind === "column" && html`<${Field} label=${t("agreed-column")}>${choice("column", names)}<//>`}
        ${kind === "fiscal_year" && fiscal}
      </div>
      ${kind !== "fiscal_year" && meaning}
      <div class="row">
        <${Button} kind="primary" type="submit">${earlier ? t("agreed-save") : t("agreed-add")}<//>
        ${earlier && html`<${Button} kind="quiet" onClick=${onDone}>${t("page-cancel")}<//>`}
      </div>
    <//>`;
}

/** @param {{path: string, columns: string[], definition: any, edits: boolean, reload: () => void}} props */
function Row({ path, columns, definition, edits, reload }) {
  const [editing, setEditing] = useState(false);
  const [hidden, setHidden] = useState(false);
  const own = `${path}/${definition.id}`;
  const isAnalysis = definition.kind === "analysis";
  async function removeIt() {
    if (isAnalysis) {
      // Its script is not on the page, so it could not be added again.
      setHidden(true);
      return toast(t("agreed-removed"), { undo: () => setHidden(false), commit: () => remove(own).then(reload) });
    }
    await remove(own);
    reload();
    toast(t("agreed-removed"), { undo: () => post(path, wordingOf(definition)).then(reload) });
  }
  function done() {
    setEditing(false);
    reload();
  }
  if (hidden) return null;
  if (editing) return html`<li><${Editor} path=${path} columns=${columns} earlier=${definition} onDone=${done} /></li>`;
  const approve = html`<${Button} small onClick=${() => patch(own, {}).then(reload)}>${t("agreed-approve-again")}<//>`;
  const edit = html`
    <${Button} kind="quiet" small icon="edit" label=${t("agreed-edit")} onClick=${() => setEditing(true)} />`;
  const actions = html`
    ${definition.outdated && approve}${!isAnalysis && edit}
    <${Button} kind="quiet" small icon="trash" label=${t("agreed-remove")} onClick=${removeIt} />`;
  const origin = definition.author ? `${definition.author} · ${when(definition.changed)}` : t("agreed-from-database");
  return html`
    <li>
      <div class="stack tight">
        <p class="text">${said(definition)}</p>
        <span class="soft">${t(`agreed-kind-${definition.kind.replace("_", "-")}`)} · ${origin}</span>
        ${definition.outdated && html`<p><span class="badge warn">${t("agreed-outdated")}</span></p>`}
        ${
          isAnalysis &&
          html`
          <${Folded} summary=${t("agreed-script")}><pre tabindex="0"><code>${definition.script}</code></pre><//>`
        }
      </div>
      ${edits && definition.author && html`<div class="row tight">${actions}</div>`}
    </li>`;
}

/** @param {any} change */
const changeRow = (change) => html`
  <li key=${change.id}>
    <div class="stack tight">
      ${change.before && html`<p class="text soft"><del>${said(change.before)}</del></p>`}
      ${change.after && html`<p class="text">${said(change.after)}</p>`}
    </div>
    <span class="soft">
      ${t("agreed-change", { action: change.action, author: change.author })} · ${when(change.created)}</span>
  </li>`;

/** @param {{dataset: any, changes?: unknown}} props it reloads when `changes` do */
export function Definitions({ dataset, changes }) {
  const path = `datasets/${dataset.id}/definitions`;
  const load = useLoad((signal) => get(path, {}, signal), [path, changes]);
  const edits = dataset.role !== "viewer";
  /** @type {{columns: {name: string}[]}[]} */
  const tables = dataset.files.flatMap((/** @type {any} */ file) => file.tables);
  const columns = tables.flatMap((table) => table.columns.map(({ name }) => name));
  /** @param {import("../ui/drop.js").Chosen[]} files */
  const replaceAll = ([{ file }]) => call(`${path}/file`, { method: "PUT", body: file }).then(load.reload, toastError);
  /** @param {{items: any[], notes: string[]}} page */
  function draw({ items, notes }) {
    const rows = items.map(
      (definition) =>
        html`<${Row} key=${definition.id} ...${{ path, columns, definition, edits }} reload=${load.reload} />`,
    );
    const history = (/** @type {any[]} */ all) => html`<ul class="items">${all.map(changeRow)}</ul>`;
    const latest = items.map(({ id, changed }) => id + changed).join();
    return html`
      ${notes.length > 0 && html`<${Notice} kind="warn" items=${notes} />`}
      ${rows.length ? html`<ul class="items">${rows}</ul>` : html`<${Empty}><p>${t("agreed-none")}</p><//>`}
      ${edits && html`<div class="card"><${Editor} path=${path} columns=${columns} onDone=${load.reload} /></div>`}
      <${Folded} summary=${t("agreed-history")}>
        <${Listing} key=${latest} path=${`${path}/history`}>${history}<//>
      <//>
      <${Folded} summary=${t("agreed-file")}>
        <div class="row">
          <${Button} icon="download" onClick=${() => download(`${path}/file`)}>${t("agreed-download")}<//>
        </div>
        ${
          edits &&
          html`
          <${DropZone} label=${t("agreed-upload")} hint=${t("agreed-upload-hint")} onFiles=${replaceAll} />`
        }
      <//>`;
  }
  return html`
    <section class="stack">
      <h2>${t("agreed-title")}</h2>
      <p class="soft">${t("agreed-about")}</p>
      <${Loaded} load=${load}>${draw}<//>
    </section>`;
}
