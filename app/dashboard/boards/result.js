// A replay, whole: its status and what is in doubt, then its answer and the data that it came from.

import { Answer, Assumptions, Reasons } from "../answer/answer.js";
import {
  address,
  Button,
  Dialog,
  download,
  Folded,
  html,
  Loading,
  Menu,
  Problem,
  parse,
  request,
  Status,
  save,
  t,
  useLoad,
  useState,
  when,
} from "../kit.js";
import { shown } from "./filters.js";

/** @typedef {{run: Run, source: AnswerSource, saveWhole: (format: string) => Promise<void>}} Replayed */

/**
 * Its files and further rows are those of this very result, whatever the data does meanwhile.
 * @param {string} path @param {import("../core/api.js").Options} options @returns {Promise<Replayed>}
 */
async function replay(path, { query, token, signal }) {
  const response = await request(path, { query: { ...query, brief: true }, token, signal, cache: "no-store" });
  const result = response.headers.get("X-DSStar-Result");
  const part = (/** @type {Query} */ wanted) => ({ query: { ...wanted, result }, token });
  return {
    run: parse(await response.text()),
    saveWhole: (format) => download(path, part({ format, bom: true })),
    source: {
      file: async (artifact) => (await request(path, part({ artifact }))).blob(),
      rows: async (table, view) => parse(await (await request(path, part({ table, ...view }))).text()),
      save: (table, format, { sort, descending }) =>
        download(path, part({ table, format, sort, descending, bom: true })),
    },
  };
}

/** @param {{path: string, query: Query, token?: string, turn?: number}} wanted `turn` counts the refreshes */
export const useReplay = ({ path, query, token, turn }) =>
  useLoad((signal) => replay(path, { query, token, signal }), [path, JSON.stringify(query), token, turn]);

/** @param {Replayed} props */
function Downloads({ run, source, saveWhole }) {
  const hasValue = run.sheets.length > 0 || run.value !== null;
  const formats = hasValue ? Object.entries({ csv: "CSV", xlsx: "Excel" }) : [];
  const items = [
    ...formats.map(([format, name]) => ({ label: t("tile-whole", { format: name }), action: () => saveWhole(format) })),
    ...run.artifacts.map(({ name }) => ({ label: name, action: async () => save(await source.file(name), name) })),
  ];
  return items.length > 0 && html`<${Menu} icon="download" label=${t("tile-download")} items=${items} />`;
}

/** @param {Replayed & {tile?: Tile, linked: boolean}} props */
function Provenance({ tile, linked, ...replayed }) {
  const { run } = replayed;
  const [scriptShown, showScript] = useState(false);
  const name = tile?.dataset_name;
  const data = linked && name ? html`<a href=${address(`data/${tile.dataset}`)}>${name}</a>` : name;
  const facts = [
    run.as_of && t("tile-as-of", { date: when(run.as_of) }),
    data,
    run.version && t("data-version", { version: run.version }),
    run.files.some((file) => file !== name) &&
      t("upload-names", { name: run.files.slice(0, 3).join(", "), more: Math.max(0, run.files.length - 3) }),
  ];
  const script = html`
    <${Dialog} wide title=${t("tile-script")} onClose=${() => showScript(false)}><pre>${run.code}</pre><//>`;
  const quiet = { kind: "quiet", small: true };
  const links = [
    tile?.run && html`<${Button} ...${quiet} icon="link" href=${address(`runs/${tile.run}`)}>${t("tile-run")}<//>`,
    run.code && html`<${Button} ...${quiet} icon="code" onClick=${() => showScript(true)}>${t("tile-script")}<//>`,
  ];
  return html`
    <footer class="stack tight">
      <p class="soft provenance">${facts.filter(Boolean).map((fact, place) => [place > 0 && " · ", fact])}</p>
      <div class="row tight end">${linked && links}<${Downloads} ...${replayed} /></div>
      ${scriptShown && script}
    </footer>`;
}

/**
 * After an error the last result is not shown, since it would pass for that of the new filters.
 * @param {{load: import("../core/hooks.js").Load<Replayed>, tile?: Tile, linked: boolean, pageSize: number}} props
 */
export function Result({ load, tile, linked, pageSize }) {
  if (load.error) return html`<${Problem} error=${load.error} retry=${load.reload} />`;
  if (!load.value) return html`<${Loading} />`;
  const { run, source } = load.value;
  const used = Object.entries(run.parameters).map(
    ([name, value]) => html`<span class="badge">${name}: ${shown(value) || "—"}</span>`,
  );
  const notes = html`
    <${Folded} summary=${html`<span class="soft">${t("tile-notes", { count: run.notes.length })}</span>`}>
      <ul class="soft">${run.notes.map((note) => html`<li>${note}</li>`)}</ul>
    <//>`;
  return html`
    <div class="stack result" aria-busy=${load.loading}>
      <div class="row tight"><${Status} status=${run.status} />${used}</div>
      <${Reasons} run=${run} />
      ${run.status !== "failed" && html`<${Answer} run=${run} source=${source} pageSize=${pageSize} />`}
      <${Assumptions} run=${run} />
      ${run.notes.length > 0 && notes}
      <${Provenance} ...${load.value} tile=${tile} linked=${linked} />
    </div>`;
}
