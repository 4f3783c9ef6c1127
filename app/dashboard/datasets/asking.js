// A data set's first tab: the question, what its files leave open, and how they were read.

import { Ask } from "../conversation/ask.js";
import { address, get, html, Status, t, useLoad, useRef, when } from "../kit.js";
import { Files } from "./files.js";
import { OpenChoices, ReadingOptions } from "./reading.js";

const RECENT = 3;

/** @param {{id: string}} props */
function Recent({ id }) {
  const { value } = useLoad((signal) => get("runs", { dataset: id, limit: RECENT }, signal), [id]);
  const row = (/** @type {any} */ run) => html`
    <li key=${run.id}>
      <a href=${address(`runs/${run.id}`)}>${run.query.slice(0, 200)}</a>
      <span class="soft">${when(run.created)}</span>
      <${Status} status=${run.status} />
    </li>`;
  return value?.items.length > 0 && html`<h2>${t("data-recent")}</h2><ul class="items">${value.items.map(row)}</ul>`;
}

/** @param {DatasetProps} props */
export function Asking(props) {
  const { id, version, reading } = props.data;
  const suggested = useLoad(
    (signal) => get(`datasets/${id}/suggestions`, {}, signal),
    [id, version, JSON.stringify(reading)],
  );
  // A question that is sent right after a choice must be asked with it.
  const choosing = useRef(Promise.resolve());
  return html`
    <${Ask} dataset=${id} suggestions=${suggested.value?.items} before=${() => choosing.current}>
      <${OpenChoices} ...${props} choosing=${choosing} />
    <//>
    <${Recent} id=${id} />
    <h2>${t("reading-title")}</h2>
    <${ReadingOptions} ...${props} />
    <${Files} ...${props} />`;
}
