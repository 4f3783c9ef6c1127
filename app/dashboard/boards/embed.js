// What other sites put in a frame: `analyses/ID`, `boards/ID` or `boards/ID/tiles/ID`, read with a token alone.

import { call, html, Problem, t, useEffect, useLoad, useState } from "../kit.js";
import { Filters, PREFIX, valuesIn } from "./filters.js";
import { Result, useReplay } from "./result.js";
import { TileCard } from "./tile.js";

const PAGE_SIZE = 10;
const FEWEST_SECONDS = 10;

/** Counts up every so many seconds, while the frame can be seen. @param {number} seconds */
function useTurn(seconds) {
  const [turn, setTurn] = useState(0);
  useEffect(() => {
    if (!(seconds > 0)) return;
    const next = () => document.hidden || setTurn((count) => count + 1);
    const timer = setInterval(next, 1000 * Math.min(Math.max(seconds, FEWEST_SECONDS), 86_400));
    return () => clearInterval(timer);
  }, [seconds]);
  return turn;
}

/** @typedef {{id: string, query: Record<string, string>, turn: number}} EmbedProps */

/** @param {EmbedProps} props */
function Analysis({ id, query, turn }) {
  const given = Object.fromEntries(Object.entries(query).filter(([name]) => name.startsWith(PREFIX)));
  const load = useReplay({ path: `analyses/${id}/replay`, query: given, token: query.token, turn });
  const title = query.title ?? load.value?.run.query;
  return html`
    <section class="card stack tile">
      ${title && html`<header><h1>${title}</h1></header>`}
      <${Result} load=${load} linked=${false} pageSize=${PAGE_SIZE} />
    </section>`;
}

/** @param {EmbedProps & {only?: string}} props */
function WholeBoard({ id, only, query, turn }) {
  const { token } = query;
  const load = useLoad((signal) => call(`boards/${id}`, { token, signal }), [id, token, turn]);
  const board = /** @type {Board | undefined} */ (load.value);
  if (load.error || !board) return html`<${Problem} error=${load.error} retry=${load.reload} />`;
  const shared = { board, token, turn, values: valuesIn(query) };
  const card = (/** @type {Tile} */ tile) => html`<${TileCard} key=${tile.id} tile=${tile} ...${shared} />`;
  if (only) {
    const tile = board.tiles.find((each) => each.id === only);
    return tile ? card(tile) : html`<${Problem} error=${new Error(t("board-missing-tile"))} />`;
  }
  return html`
    <h1>${board.name}</h1>
    <${Filters} path=${`boards/${id}`} ...${shared} />
    <div class="tiles">${board.tiles.map(card)}</div>`;
}

/** @param {ScreenProps} props */
export default function Embed({ parts: [kind, id, , tile], query }) {
  const turn = useTurn(Number(query.refresh));
  if (!query.token || !id || !["analyses", "boards"].includes(kind)) {
    return html`<${Problem} error=${new Error(t("tile-bad-address"))} />`;
  }
  const Shown = kind === "boards" ? WholeBoard : Analysis;
  return html`<${Shown} key=${id} id=${id} only=${tile} query=${query} turn=${turn} />`;
}
