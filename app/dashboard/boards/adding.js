// The reader's saved analyses that are not on this board.

import { Button, confirmed, Dialog, html, Listing, post, remove, t, when } from "../kit.js";

/** @param {{board: Board, onAdded: (tile: Tile) => void, onClose: () => void}} props */
export function Adding({ board, onAdded, onClose }) {
  const none = html`<p class="soft">${t("tile-all-added")}</p>`;
  const empty = html`<p class="soft">${t("tile-none")}</p>`;
  /** @param {{id: string, name: string, created: string}[]} analyses @param {() => void} reload */
  function list(analyses, reload) {
    /** @param {(typeof analyses)[number]} analysis */
    function row({ id, name, created }) {
      const add = async () => onAdded(await post(`boards/${board.id}/tiles`, { analysis: id }));
      async function erase() {
        const action = t("tile-delete-analysis");
        if (!(await confirmed({ title: name, text: t("tile-delete-analysis-text"), action }))) return;
        await remove(`analyses/${id}`);
        reload();
      }
      return html`
        <li key=${id}>
          <span>${name}</span>
          <span class="soft">${when(created)}</span>
          <${Button} small icon="add" onClick=${add}>${t("tile-add-one")}<//>
          <${Button} small kind="quiet" icon="trash" label=${t("tile-delete-analysis")} onClick=${erase} />
        </li>`;
    }
    const absent = analyses.filter(({ id }) => !board.tiles.some((tile) => tile.id === id));
    return absent.length ? html`<ul class="items">${absent.map(row)}</ul>` : none;
  }
  return html`
    <${Dialog} wide title=${t("tile-add")} onClose=${onClose}>
      <${Listing} path="analyses" query=${{ limit: 200 }} empty=${empty}>${list}<//>
    <//>`;
}
