// A data set's versions: adding one, what the newest has lost, and the way back.

import {
  address,
  Button,
  confirmed,
  DropZone,
  Field,
  get,
  go,
  html,
  keptInBrowser,
  Listing,
  Loaded,
  Notice,
  Problem,
  post,
  remove,
  Select,
  t,
  toast,
  useLoad,
  useState,
  when,
} from "../kit.js";
import { settings } from "./reading.js";
import { arrived, upload } from "./uploads.js";

const NAMED_FILES = 4;

/** @param {string} id @param {number} version */
async function restore(id, version) {
  const data = await post(`datasets/${id}/versions/${version}/restore`);
  keptInBrowser.set(`accepted:${id}`, String(data.version));
  arrived.set(data);
  toast(t("versions-restored", { version, newest: data.version }));
}

/** They stay until the reader goes back or accepts them. @param {DatasetProps} props */
export function Warnings({ data: { id, version, versions }, editable }) {
  const [, redraw] = useState({});
  const accepted = versions.length < 2 || keptInBrowser.get(`accepted:${id}`) === String(version);
  const { value, loading, error, reload } = useLoad(
    async (signal) => (accepted ? null : get(`datasets/${id}/versions/${version}/warnings`, {}, signal)),
    [id, version],
  );
  if (error) return html`<${Problem} error=${error} retry=${reload} />`;
  if (accepted || loading || !value?.warnings.length) return null;
  function accept() {
    keptInBrowser.set(`accepted:${id}`, String(version));
    redraw({});
  }
  const back = html`
    <${Button} small kind="primary" onClick=${() => restore(id, value.previous)}>
      ${t("versions-go-back", { version: value.previous })}
    <//>`;
  return html`
    <${Notice} kind="warn" role="alert" title=${t("versions-warning", { version: version ?? 0 })}
      items=${value.warnings}>
      <div class="row">${editable && back}<${Button} small onClick=${accept}>${t("versions-accept")}<//></div>
    <//>`;
}

/** Says that this is not the newest version. @param {{data: Dataset}} props */
export function Earlier({ data }) {
  const version = data.version ?? 0;
  async function back() {
    await restore(data.id, version);
    go(`data/${data.id}`);
  }
  return html`
    <${Notice} items=${[t("versions-earlier", { version, newest: data.versions.at(-1) ?? 0 })]}>
      <div class="row">
        ${data.role !== "viewer" && html`<${Button} small onClick=${back}>${t("versions-go-back", { version })}<//>`}
        <${Button} small href=${address(`data/${data.id}/versions`)}>${t("versions-all")}<//>
      </div>
    <//>`;
}

/** @param {{id: string, newest: Version}} props */
function NextVersion({ id, newest }) {
  const [chosen, choose] = useState("");
  const options = [
    ["all", t("versions-replace-all")],
    ["keep", t("versions-keep")],
    ...(newest.count > 1 ? newest.files.map((name) => [`/${name}`, t("versions-replace-one", { name })]) : []),
  ];
  // Kept by default, a file whose successor has another name would be counted beside it.
  const way = options.some(([value]) => value === chosen) ? chosen : "all";
  /** @param {import("../ui/drop.js").Chosen[]} files */
  function send(files) {
    upload(files, id, { ...(way !== "all" && { keep: "true" }), ...(way.startsWith("/") && { remove: way.slice(1) }) });
    if (way.startsWith("/")) choose("");
  }
  return html`
    <div class="row">
      <${Field} label=${t("versions-way")}><${Select} options=${options} value=${way} onChange=${choose} /><//>
    </div>
    <${DropZone} label=${t("versions-drop")} hint=${t("versions-drop-hint")} onFiles=${send} />`;
}

/** @param {DatasetProps & {each: Version}} props */
function VersionRow({ data, editable, show, each }) {
  const { version, files, count, same_files_as: same } = each;
  async function erase() {
    const question = { title: t("versions-delete-title", { version }), text: t("versions-delete-text") };
    if (!(await confirmed({ ...question, action: t("versions-delete") }))) return;
    await remove(`datasets/${data.id}/versions/${version}`);
    show({ ...data, versions: data.versions.filter((other) => other !== version) });
  }
  const names = t("upload-names", {
    name: files.slice(0, NAMED_FILES).join(", "),
    more: Math.max(0, count - NAMED_FILES),
  });
  const facts = [
    names,
    same && t("versions-same-files", { version: same }),
    ...settings(each.reading).map(([, text]) => text),
  ];
  const restoring = html`
    <${Button} kind="quiet" small onClick=${() => restore(data.id, version)}>${t("versions-restore")}<//>`;
  const deleting = html`<${Button} kind="quiet" small icon="trash" label=${t("versions-delete")} onClick=${erase} />`;
  const actions = html`
    <div class="row tight">
      <${Button} kind="quiet" small href=${address(`data/${data.id}`, { version })}>${t("versions-view")}<//>
      ${editable && restoring}${data.role === "owner" && deleting}
    </div>`;
  return html`
    <li>
      <div>
        <strong>${t("data-version", { version })}</strong> <span class="soft">${when(each.created)}</span>
        <p class="soft">${facts.filter(Boolean).join(" · ")}</p>
      </div>
      ${version === data.version ? html`<span class="badge good">${t("versions-in-use")}</span>` : actions}
    </li>`;
}

/** @param {DatasetProps} props */
export function Versions(props) {
  const { data, editable } = props;
  const path = `datasets/${data.id}/versions`;
  const newest = useLoad((signal) => get(path, { limit: 1 }, signal), [path, data.version]);
  const adding = (/** @type {{items: Version[]}} */ { items }) =>
    html`<${NextVersion} id=${data.id} newest=${items[0]} />`;
  const row = (/** @type {Version} */ each) => html`<${VersionRow} key=${each.version} each=${each} ...${props} />`;
  const list = (/** @type {Version[]} */ items) => html`<ul class="items">${items.map(row)}</ul>`;
  return html`
    ${editable && html`<${Loaded} load=${newest}>${adding}<//>`}
    <h2>${t("versions-all")}</h2>
    <${Listing} key=${`${data.versions}`} path=${path}>${list}<//>`;
}
