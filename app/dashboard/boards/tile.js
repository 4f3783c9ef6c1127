// One tile of a board.

import { html, Notice, stringify, useId } from "../kit.js";
import { PREFIX } from "./filters.js";
import { Result, useReplay } from "./result.js";

/** By the tile's height. */
const PAGE_SIZES = [10, 25, 50];

/**
 * Only its own parameters, so that it is not loaded again when another filter changes.
 * @param {Tile} tile @param {Record<string, unknown>} values @returns {Query}
 */
export function queryOf({ parameters }, values) {
  const given = parameters.filter(({ name }) => Object.hasOwn(values, name));
  /** As JSON, a single item may hold a comma. @param {Parameter} parameter */
  const written = ({ name, many }) =>
    many || Array.isArray(values[name]) ? stringify([values[name]].flat()) : `${values[name]}`;
  return Object.fromEntries(given.map((parameter) => [PREFIX + parameter.name, written(parameter)]));
}

/** @typedef {{board: Board, tile: Tile, values: Record<string, unknown>, token?: string, turn?: number}} TileProps */

/** @param {TileProps} props */
function TileResult({ board, tile, values, token, turn }) {
  const query = queryOf(tile, { ...board.filters, ...values });
  const load = useReplay({ path: `boards/${board.id}/tiles/${tile.id}/replay`, query, token, turn });
  return html`<${Result} load=${load} tile=${tile} linked=${!token} pageSize=${PAGE_SIZES[tile.height - 1]} />`;
}

/**
 * The children stand beside its name. `handle` has attributes for its name, and `target` for the whole.
 * @param {TileProps & {handle?: object, target?: object, children?: Children}} props
 */
export function TileCard({ handle, target, children, ...props }) {
  const { name, width, height, problem, id } = props.tile;
  const title = useId();
  return html`
    <section class="card stack tile" data-tile=${id} data-width=${width} data-height=${height}
      aria-labelledby=${title} ...${target}>
      <header><h2 id=${title} ...${handle}>${name}</h2>${children}</header>
      ${problem ? html`<${Notice} kind="warn" items=${[problem]} />` : html`<${TileResult} ...${props} />`}
    </section>`;
}
