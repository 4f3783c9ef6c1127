// Uploads, one after another. They outlast a change of screen, and so do their errors.

import {
  address,
  Button,
  Field,
  Folded,
  Form,
  go,
  html,
  Notice,
  post,
  route,
  Store,
  t,
  toast,
  toastError,
  useStore,
} from "../kit.js";

/**
 * @typedef {object} Upload
 * @property {import("../ui/drop.js").Chosen[]} files
 * @property {string | null} dataset of which it is the next version; null for a new one
 * @property {Record<string, string>} fields
 * @property {Error} [error]
 * @property {object} from the route at which it was chosen
 */

const uploads = new Store(/** @type {Upload[]} */ ([]));
/** The data set that the last upload brought, for the screens that show it. */
export const arrived = new Store(/** @type {Dataset | null} */ (null));

const pending = () => uploads.value.filter(({ error }) => !error);
const dismiss = (/** @type {Upload} */ upload) => uploads.set(uploads.value.filter((other) => other !== upload));
const nameOf = (/** @type {Upload} */ { files }) => t("upload-names", { name: files[0].path, more: files.length - 1 });

/** @param {Upload["files"]} files @param {string | null} [dataset] @param {Upload["fields"]} [fields] */
export function upload(files, dataset = null, fields = {}) {
  uploads.set([...uploads.value, { files, dataset, fields, from: route.value }]);
  if (pending().length === 1) sendAll();
}

async function sendAll() {
  for (let alone = true; pending().length; alone = false) {
    const [next] = pending();
    const body = new FormData();
    for (const { file, path } of next.files) body.append("files", file, path);
    for (const [name, value] of Object.entries(next.fields)) body.append(name, value);
    try {
      const data = await post(next.dataset ? `datasets/${next.dataset}/versions` : "datasets", body);
      dismiss(next);
      announce(next, data, alone && !pending().length);
    } catch (thrown) {
      const error = /** @type {Error} */ (thrown);
      uploads.set(uploads.value.map((other) => (other === next ? { ...next, error } : other)));
      if (route.value !== next.from) toastError(`${t("upload-failed", { name: nameOf(next) })} ${error.message}`);
    }
  }
}

/**
 * Only a reader who is waiting for just this is taken to it.
 * @param {Upload} sent @param {Dataset & {warnings?: string[]}} data @param {boolean} alone
 */
function announce(sent, data, alone) {
  arrived.set(data);
  if (!sent.dataset && alone && route.value === sent.from) return go(`data/${data.id}`);
  const link = { label: t("upload-open"), href: address(`data/${data.id}`) };
  const about = { name: data.name, version: data.version ?? 0, warnings: data.warnings?.length ?? 0 };
  toast(sent.dataset ? t("upload-new-version", about) : t("upload-ready", about), { link });
}

addEventListener("beforeunload", (event) => pending().length && event.preventDefault());

/** @param {{failed: Upload}} props */
function Failure({ failed }) {
  /** @param {{encoding?: string}} fields */
  function retry({ encoding }) {
    const { encoding: _, ...others } = failed.fields;
    dismiss(failed);
    upload(failed.files, failed.dataset, encoding ? { ...others, encoding } : others);
  }
  return html`
    <${Notice} kind="bad" role="alert" title=${t("upload-failed", { name: nameOf(failed) })}
      items=${[failed.error?.message]}>
      <${Form} class="stack tight" onSubmit=${retry}>
        <${Folded} summary=${t("upload-other-encoding")}>
          <div class="fields">
            <${Field} label=${t("reading-encoding")}><input name="encoding" placeholder="cp932" /><//>
          </div>
        <//>
        <div class="row">
          <${Button} small type="submit" icon="refresh">${t("page-try-again")}<//>
          <${Button} small kind="quiet" onClick=${() => dismiss(failed)}>${t("upload-dismiss")}<//>
        </div>
      <//>
    <//>`;
}

/** Those for one data set, or with null those that make a new one. @param {{dataset: string | null}} props */
export function Uploads({ dataset }) {
  const all = useStore(uploads);
  /** @param {Upload} each */
  function row(each) {
    const name = nameOf(each);
    if (each.error) return html`<${Failure} key=${each} failed=${each} />`;
    if (each === pending()[0])
      return html`<p key=${each} class="loading" role="status">${t("upload-sending", { name })}</p>`;
    return html`
      <div key=${each} class="row soft">
        <span role="status">${t("upload-queued", { name })}</span>
        <${Button} small kind="quiet" onClick=${() => dismiss(each)}>${t("page-cancel")}<//>
      </div>`;
  }
  return all.filter((each) => each.dataset === dataset).map(row);
}
