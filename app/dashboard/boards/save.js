// Putting an answer on a board.

import {
  address,
  Button,
  Dialog,
  Field,
  Form,
  get,
  html,
  keptInBrowser,
  post,
  request,
  Select,
  t,
  toast,
  useState,
} from "../kit.js";

const NEW = "new";
const NARROW_COLUMNS = 3;

/** @param {Run} run */
const needsRoom = ({ charts, sheets }) =>
  charts.length > 0 || sheets.some(({ columns }) => columns.length > NARROW_COLUMNS);

/** @param {{run: Run, boards: Board[], onBoard: (board: Board) => void, onClose: () => void}} props */
function Saving({ run, boards, onBoard, onClose }) {
  const usual = boards.find(({ id }) => id === keptInBrowser.get("board")) ?? boards[0];
  const [chosen, choose] = useState(usual?.id ?? NEW);
  /** @param {{name: string, board: string}} fields */
  async function save({ name, board: boardName }) {
    await get(`datasets/${run.dataset}/versions`, { limit: 1 }); // so that nothing is made if the data set is gone
    const analysis = await post("analyses", { run: run.id, name });
    const board = boards.find(({ id }) => id === chosen) ?? (await post("boards", { name: boardName }));
    if (chosen === NEW) onBoard(board);
    choose(board.id);
    const body = { analysis: analysis.id, width: needsRoom(run) ? 2 : 1 };
    const { status } = await request(`boards/${board.id}/tiles`, { body });
    keptInBrowser.set("board", board.id);
    const link = { label: t("tile-open-board"), href: address(`boards/${board.id}`) };
    toast(status === 201 ? t("tile-saved", { board: board.name }) : t("tile-already", { board: board.name }), { link });
    onClose();
  }
  const options = [...boards.map(({ id, name }) => [id, name]), [NEW, t("tile-new-board")]];
  const question = [...run.earlier, run.query].join(" / ").replace(/\s+/g, " ").slice(0, 200);
  const choosing = html`
    <${Field} label=${t("tile-board")}><${Select} options=${options} value=${chosen} onChange=${choose} /><//>`;
  const naming = html`
    <${Field} label=${t("tile-board-name")}>
      <input name="board" defaultValue=${boards.length ? "" : t("tile-first-name")} required maxlength="200" />
    <//>`;
  return html`
    <${Form} onSubmit=${save}>
      <${Field} label=${t("tile-name")}>
        <input name="name" defaultValue=${question} required maxlength="200" autofocus />
      <//>
      ${boards.length > 0 && choosing}
      ${chosen === NEW && naming}
      <div class="row end">
        <${Button} onClick=${onClose}>${t("page-cancel")}<//>
        <${Button} type="submit" kind="primary">${t("data-save")}<//>
      </div>
    <//>`;
}

/** A tile needs a data set to replay on, so a run on files of its own gets no button. @param {{run: Run}} props */
export function SaveToBoard({ run }) {
  const [boards, setBoards] = useState(/** @type {Board[] | null} */ (null));
  if (!run.dataset) return null;
  async function begin() {
    const { items } = await get("boards", { limit: 1000 });
    setBoards(items.filter((/** @type {Board} */ { role }) => role !== "viewer"));
  }
  const close = () => setBoards(null);
  const made = (/** @type {Board} */ board) => setBoards([board, ...(boards ?? [])]);
  const dialog = html`
    <${Dialog} title=${t("tile-save")} onClose=${close}>
      <${Saving} run=${run} boards=${boards} onBoard=${made} onClose=${close} />
    <//>`;
  return html`<${Button} kind="quiet" small icon="board" onClick=${begin}>${t("tile-save")}<//>${boards && dialog}`;
}
