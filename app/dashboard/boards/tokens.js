// Making and revoking the read-only tokens of a board, or of one tile's analysis.

import {
  address,
  Button,
  Dialog,
  Field,
  Form,
  get,
  html,
  Loaded,
  Notice,
  post,
  remove,
  Select,
  search,
  t,
  useLoad,
  useRef,
  useState,
  when,
} from "../kit.js";

const DAYS = [30, 90, 365];

/** @param {{label: string, text: string}} props */
function Copyable({ label, text }) {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  const [copied, setCopied] = useState("");
  async function copy() {
    input.current?.select();
    // Only a secure page has `clipboard`, and a server within a company may be plain HTTP.
    if (navigator.clipboard) await navigator.clipboard.writeText(text);
    else if (!document.execCommand("copy")) return;
    setCopied(text);
  }
  return html`
    <div class="copyable">
      <${Field} label=${label}><input ref=${input} readonly value=${text} /><//>
      <${Button} onClick=${copy}>${copied === text ? t("token-copied") : t("token-copy")}<//>
    </div>`;
}

/** @typedef {{kind: "boards" | "analyses", id: string, name: string, query?: Query}} Subject */

/** @param {Subject & {token: string}} props */
function Made({ kind, id, name, query = {}, token }) {
  const whole = (/** @type {string} */ path) => new URL(path, location.href).href;
  const frame = Object.assign(document.createElement("iframe"), {
    src: whole(`embed${address(`${kind}/${id}`, { ...query, ...(kind === "analyses" && { title: name }), token })}`),
    title: name,
    width: "100%",
    height: kind === "boards" ? "900" : "480",
  });
  const csv = whole(`v1/analyses/${id}/replay${search({ ...query, format: "csv" })}`);
  return html`
    <${Notice} kind="good" role="status" title=${t("token-once")}>
      <${Copyable} label=${t("token-token")} text=${token} />
      <${Copyable} label=${t("token-frame")} text=${frame.outerHTML} />
      ${kind === "analyses" && html`<${Copyable} label=${t("token-csv")} text=${csv} />`}
    <//>`;
}

/** `query` has the filters that its addresses start with. @param {Subject & {onClose: () => void}} props */
export function Tokens({ onClose, ...subject }) {
  const path = `${subject.kind}/${subject.id}/tokens`;
  const load = useLoad((signal) => get(path, {}, signal), [path]);
  const [made, setMade] = useState(/** @type {{id: string, token: string} | null} */ (null));
  /** @param {{name: string, days?: string}} fields @param {HTMLFormElement} form */
  async function make({ name, days }, form) {
    setMade(await post(path, { name, days: days && Number(days) }));
    form.reset();
    load.reload();
  }
  /** @param {{id: string, name: string, created: string, expires: string | null}} token */
  function row({ id, name, created, expires }) {
    async function revoke() {
      await remove(`${path}/${id}`);
      if (id === made?.id) setMade(null);
      load.reload();
    }
    const dates = [t("token-made", { date: when(created) }), expires && t("token-expires", { date: when(expires) })];
    return html`
      <li key=${id}>
        <span>${name}</span>
        <span class="soft">${dates.filter(Boolean).join(" · ")}</span>
        <${Button} small kind="danger" onClick=${revoke}>${t("token-revoke")}<//>
      </li>`;
  }
  const list = (/** @type {{items: any[]}} */ { items }) =>
    items.length ? html`<ul class="items">${items.map(row)}</ul>` : html`<p class="soft">${t("token-none")}</p>`;
  const lives = [["", t("token-until-revoked")], ...DAYS.map((days) => [`${days}`, t("token-days", { days })])];
  return html`
    <${Dialog} wide title=${`${t("token-title")}: ${subject.name}`} onClose=${onClose}>
      <p>${t("token-about", { kind: subject.kind })}</p>
      <${Form} class="row token-form" onSubmit=${make}>
        <${Field} label=${t("token-name")}>
          <input name="name" placeholder=${t("token-example")} required maxlength="200" />
        <//>
        <${Field} label=${t("token-lasts")}><${Select} name="days" options=${lives} /><//>
        <${Button} type="submit" kind="primary">${t("token-make")}<//>
      <//>
      ${made && html`<${Made} token=${made.token} ...${subject} />`}
      <${Loaded} load=${load}>${list}<//>
    <//>`;
}
