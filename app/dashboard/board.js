// Saved analyses as tiles. Each is replayed on its data set's newest version, with no model.

import { isPicture, picture, single } from "./answer.js";
import { download, get, remove, session } from "./api.js";
import { badge, button, h, heading, later, link, list, removal, t, when } from "./dom.js";
import { table } from "./table.js";

const TILE_ROWS = 12;

function tile(saved, data) {
  const path = `analyses/${saved.id}`;
  async function replay() {
    if (!data) throw new Error(t("Its data set is gone. Ask the question on another, and save that.", "データセットがありません。別のデータセットで質問して保存し直してください。"));
    const run = await get(`${path}/replay`, { brief: true });
    const chart = run.artifacts.find(({ name }) => isPicture(name));
    const points = run.value === null && !run.sheets.length && run.artifacts.find(({ name }) => name.endsWith(".data.csv"));
    const file = button("CSV", () => download(`${path}/replay`, "result.csv", points ? { artifact: points.name } : { format: "csv", bom: true }), "quiet");
    const result = () => (chart ? picture(`${path}/replay`, saved.name, { artifact: chart.name }) : [single(run), run.sheets.map((sheet) => [sheet.name && h("h3", sheet.name), table(sheet, { most: TILE_ROWS })])]);
    return [run.status !== "failed" && result(), h("div.row", badge(run.status), run.status !== "failed" && file), run.reasons.length > 0 && h(`div.notice.${run.status}`, list(run.reasons))];
  }
  const sure = t("Remove this tile?", "このタイルを削除しますか？");
  return h(
    "section.card.tile",
    h("h2", saved.name),
    data && h("p.soft", link(data.name, "data", data.id), data.version && ` · ${t("version", "版")} ${data.version} · ${when(data.created)}`),
    later(replay),
    h("div.row", removal(t("Remove", "削除"), sure, () => remove(path).then(session.redraw))),
  );
}

export async function board() {
  const [saved, datasets] = await Promise.all([get("analyses", { limit: 1000 }), get("datasets", { limit: 1000 })]);
  const empty = [t("No tiles yet. Under an answer, choose “Save to the board”. ", "タイルはまだありません。回答の下の「ボードに保存」を選んでください。"), link(t("Ask a question.", "質問する"), "")];
  return [
    h("div.row.apart", heading(t("Board", "ボード")), saved.items.length > 0 && button(t("Refresh", "更新"), () => session.redraw())),
    h("p.lead", t("Each tile runs its saved script on the newest version of its data, with no model.", "各タイルは、保存したスクリプトを最新のデータで実行します（モデルは使いません）。")),
    saved.items.length ? h("div.tiles", saved.items.map((each) => tile(each, datasets.items.find((data) => data.id === each.dataset)))) : h("p.empty", empty),
  ];
}
