// Tiles that can be renamed, moved, resized and removed: from a menu, and so by keyboard; or dragged by their names.

import { session } from "../account/session.js";
import { ShareDialog } from "../account/share.js";
import { html, Menu, patch, post, remove, t, toast, toastError, useLayoutEffect, useRef, useState } from "../kit.js";
import { Schedules } from "../schedules/dialog.js";
import { NameDialog } from "../ui/naming.js";
import { queryOf, TileCard } from "./tile.js";
import { Tokens } from "./tokens.js";

const LARGEST = 3;

/** @typedef {(change: (tiles: Tile[]) => Tile[]) => void} Update */

/** @param {Tile[]} tiles @param {Tile} tile @param {number} [place] by default where it is */
export function placed(tiles, tile, place = tiles.findIndex(({ id }) => id === tile.id)) {
  return tiles.filter(({ id }) => id !== tile.id).toSpliced(place, 0, tile);
}

/** @param {{board: Board, values: Record<string, unknown>, turn: number, update: Update}} props */
export function Tiles({ board, values, turn, update }) {
  const [dialog, open] = useState(/** @type {{kind: string, tile: Tile} | null} */ (null));
  const [news, tell] = useState("");
  const dragged = useRef(/** @type {Tile | null} */ (null));
  const grid = useRef(/** @type {HTMLElement | null} */ (null));
  // An element loses the focus when it moves or goes.
  const toFocus = useRef("");
  useLayoutEffect(() => {
    const button = toFocus.current && grid.current?.querySelector(`[data-tile="${toFocus.current}"] header button`);
    if (button instanceof HTMLElement) button.focus();
    toFocus.current = "";
  }, [board.tiles]);

  const path = `boards/${board.id}/tiles`;
  const editable = board.role !== "viewer";
  /** @param {Tile} tile @param {{name?: string, width?: number, height?: number, place?: number}} changes */
  async function change(tile, changes) {
    const changed = await patch(`${path}/${tile.id}`, changes);
    toFocus.current = tile.id;
    update((tiles) => placed(tiles, changed, changes.place));
    const { place } = changes;
    if (place !== undefined) tell(t("tile-moved", { name: tile.name, place: place + 1, count: board.tiles.length }));
  }
  /** @param {Tile} tile @param {number} place */
  async function takeOff({ id, name, width, height, owned, problem }, place) {
    await remove(`${path}/${id}`);
    toFocus.current = (board.tiles[place + 1] ?? board.tiles[place - 1])?.id;
    update((tiles) => tiles.filter((other) => other.id !== id));
    async function undo() {
      const tile = await post(path, { analysis: id, name, width, height, place });
      update((tiles) => placed(tiles, tile, place));
    }
    toast(t("tile-removed", { name }), owned && !problem ? { undo } : {});
  }
  /** @param {Tile} tile @param {number} place */
  function itemsOf(tile, place) {
    const { width, height, owned, problem } = tile;
    /** @param {boolean} possible @param {string} label @param {string | undefined} icon @param {object} changes */
    const step = (possible, label, icon, changes) => possible && { label, icon, action: () => change(tile, changes) };
    const arranging = [
      { label: t("data-rename"), icon: "edit", action: () => open({ kind: "rename", tile }) },
      step(place > 0, t("tile-earlier"), "left", { place: place - 1 }),
      step(place < board.tiles.length - 1, t("tile-later"), "right", { place: place + 1 }),
      step(width < LARGEST, t("tile-wider"), "add", { width: width + 1 }),
      step(width > 1, t("tile-narrower"), "close", { width: width - 1 }),
      step(height < LARGEST, t("tile-taller"), "down", { height: height + 1 }),
      step(height > 1, t("tile-shorter"), "up", { height: height - 1 }),
    ];
    return [
      ...(editable ? arranging : []),
      owned && { label: t("schedule-title"), icon: "clock", action: () => open({ kind: "schedules", tile }) },
      owned && !problem && { label: t("token-title"), icon: "link", action: () => open({ kind: "tokens", tile }) },
      owned &&
        !session.value.me?.alone && {
          label: t("share-button"),
          icon: "people",
          action: () => open({ kind: "share", tile }),
        },
      editable && { label: t("tile-remove"), icon: "trash", danger: true, action: () => takeOff(tile, place) },
    ].filter(Boolean);
  }
  /** @param {Tile} tile @param {number} place */
  function card(tile, place) {
    const handle = {
      draggable: true,
      onDragStart: () => Object.assign(dragged, { current: tile }),
      onDragEnd: () => Object.assign(dragged, { current: null }),
    };
    const target = {
      onDragOver: (/** @type {DragEvent} */ event) => dragged.current && event.preventDefault(),
      onDrop: () => dragged.current && change(dragged.current, { place }).catch(toastError),
    };
    const items = itemsOf(tile, place);
    return html`
      <${TileCard} key=${tile.id} ...${{ board, tile, values, turn }} ...${editable && { handle, target }}>
        ${items.length > 0 && html`<${Menu} label=${t("tile-actions", { name: tile.name })} items=${items} />`}
      <//>`;
  }
  /** @param {{kind: string, tile: Tile}} wanted */
  function dialogOf({ kind, tile }) {
    const shared = { name: tile.name, onClose: () => open(null) };
    const rename = (/** @type {string} */ name) => change(tile, { name });
    if (kind === "rename") return html`<${NameDialog} title=${t("data-rename")} onName=${rename} ...${shared} />`;
    if (kind === "share") return html`<${ShareDialog} kind="analysis" id=${tile.id} onClose=${shared.onClose} />`;
    const query = queryOf(tile, { ...board.filters, ...values });
    if (kind === "schedules") return html`<${Schedules} id=${tile.id} query=${query} ...${shared} />`;
    return html`<${Tokens} kind="analyses" id=${tile.id} query=${query} ...${shared} />`;
  }
  return html`
    <div ref=${grid} class="tiles full">${board.tiles.map(card)}</div>
    <p class="unseen" role="status">${news}</p>
    ${dialog && dialogOf(dialog)}`;
}
