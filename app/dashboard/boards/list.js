// The reader's boards, and those that are shared with them.

import { address, Button, Empty, go, Heading, html, Listing, post, t, useState, when } from "../kit.js";
import { NameDialog } from "../ui/naming.js";

export default function BoardList() {
  const [naming, setNaming] = useState(false);
  const create = async (/** @type {string} */ name) => go(`boards/${(await post("boards", { name })).id}`);
  const close = () => setNaming(false);
  const row = (/** @type {{id: string, name: string, created: string}} */ { id, name, created }) => html`
    <li key=${id}><a href=${address(`boards/${id}`)}>${name}</a><span class="soft">${when(created)}</span></li>`;
  const list = (/** @type {any[]} */ boards) => html`<ul class="items">${boards.map(row)}</ul>`;
  const empty = html`<${Empty} icon="board"><p>${t("tile-no-boards")}</p><a href="#/">${t("tile-ask")}</a><//>`;
  return html`
    <${Heading} title=${t("tile-boards")} below=${t("tile-lead")}>
      <${Button} icon="add" onClick=${() => setNaming(true)}>${t("tile-new-board")}<//>
    <//>
    <${Listing} path="boards" empty=${empty}>${list}<//>
    ${naming && html`<${NameDialog} title=${t("tile-new-board")} onName=${create} onClose=${close} />`}`;
}
