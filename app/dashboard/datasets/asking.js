// A data set's first tab: the question, what its files leave open, and how they were read.

import { Ask } from "../conversation/ask.js";
import { Conversations } from "../history/list.js";
import { get, html, t, useLoad, useRef } from "../kit.js";
import { Files } from "./files.js";
import { OpenChoices, ReadingOptions } from "./reading.js";

const RECENT = 3;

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
    <${Conversations} dataset=${id} limit=${RECENT} />
    <h2>${t("reading-title")}</h2>
    <${ReadingOptions} ...${props} />
    <${Files} ...${props} />`;
}
