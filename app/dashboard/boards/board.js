// A board's screen.

import { ShareButton } from "../account/share.js";
import {
  address,
  Button,
  confirmed,
  Empty,
  get,
  go,
  Heading,
  html,
  Loaded,
  Menu,
  patch,
  remove,
  replace,
  t,
  toast,
  useLoad,
  useRef,
  useState,
} from "../kit.js";
import { NameDialog } from "../ui/naming.js";
import { Adding } from "./adding.js";
import { placed, Tiles } from "./arranging.js";
import { Filters, valuesIn } from "./filters.js";
import { Tokens } from "./tokens.js";

/** @param {{board: Board, query: Record<string, string>, show: (board: Board) => void, reload: () => void}} props */
function BoardView({ board, query, show, reload }) {
  const [dialog, open] = useState("");
  const [turn, setTurn] = useState(0);
  const path = `boards/${board.id}`;
  const names = new Set(board.tiles.flatMap((tile) => tile.parameters.map(({ name }) => name)));
  const values = Object.fromEntries(Object.entries(valuesIn(query)).filter(([name]) => names.has(name)));
  const [editable, owned] = [board.role !== "viewer", board.role === "owner"];

  // Changes may end in any order, so each builds on the board as it is by then.
  const latest = useRef(board);
  latest.current = board;
  /** @type {import("./arranging.js").Update} */
  function update(change) {
    latest.current = { ...latest.current, tiles: change(latest.current.tiles) };
    show(latest.current);
  }
  const change = async (/** @type {object} */ changes) => show(await patch(path, changes));
  function refresh() {
    setTurn(turn + 1);
    reload();
  }
  async function keepFilters() {
    await change({ filters: { ...board.filters, ...values } });
    replace(path);
    toast(t("tile-kept-filters"));
  }
  async function erase() {
    const question = { title: board.name, text: t("tile-delete-board-text"), action: t("tile-delete-board") };
    if (!(await confirmed(question))) return;
    await remove(path);
    go("boards");
  }
  const hasFilters = Object.keys(board.filters).length > 0;
  const items = [
    { label: t("data-rename"), icon: "edit", action: () => open("rename") },
    { label: t("tile-add"), icon: "add", action: () => open("add") },
    hasFilters && { label: t("tile-forget-filters"), icon: "close", action: () => change({ filters: {} }) },
    owned && { label: t("token-title"), icon: "link", action: () => open("tokens") },
    owned && { label: t("tile-delete-board"), icon: "trash", danger: true, action: erase },
  ];
  const close = () => open("");
  const rename = (/** @type {string} */ name) => change({ name });
  const added = (/** @type {Tile} */ tile) => update((tiles) => placed(tiles, tile, tiles.length));
  const renaming = html`
    <${NameDialog} title=${t("data-rename")} name=${board.name} onName=${rename} onClose=${close} />`;
  const empty = html`
    <${Empty} icon="board">
      <p>${t("tile-none")}</p>
      <div class="row">
        <${Button} href="#/">${t("tile-ask")}<//>
        ${editable && html`<${Button} onClick=${() => open("add")}>${t("tile-add")}<//>`}
      </div>
    <//>`;
  const back = html`<${Button} kind="quiet" small icon="left" href=${address("boards")}>${t("tile-boards")}<//>`;
  return html`
    <${Heading} title=${board.name} above=${back}>
      <${Button} kind="quiet" small icon="refresh" onClick=${refresh}>${t("tile-refresh")}<//>
      <${ShareButton} kind="board" id=${board.id} />
      ${editable && html`<${Menu} label=${t("tile-board-actions")} items=${items} />`}
    <//>
    <${Filters} board=${board} path=${path} values=${values} turn=${turn}>
      ${editable && html`<${Button} kind="quiet" onClick=${keepFilters}>${t("tile-keep-filters")}<//>`}
    <//>
    <${Tiles} board=${board} values=${values} turn=${turn} update=${update} />
    ${!board.tiles.length && empty}
    ${dialog === "rename" && renaming}
    ${dialog === "add" && html`<${Adding} board=${board} onAdded=${added} onClose=${close} />`}
    ${dialog === "tokens" && html`<${Tokens} kind="boards" id=${board.id} name=${board.name} onClose=${close} />`}`;
}

/** @param {ScreenProps} props */
export default function BoardScreen({ parts: [id], query }) {
  const load = useLoad((signal) => get(`boards/${id}`, {}, signal), [id]);
  const view = (/** @type {Board} */ board) =>
    html`<${BoardView} board=${board} query=${query} show=${load.set} reload=${load.reload} />`;
  return html`<${Loaded} load=${load}>${view}<//>`;
}
