// The box in which a question is written.

import { Button, Form, go, html, Select, start, TextBox, t, useDraft, useState } from "../kit.js";

const EFFORTS = ["standard", "fast", "thorough"];

/**
 * The first question on a data set. The children stand between the box and its buttons. It is sent once `before` ends.
 * @param {{
 *   dataset: string, version?: number, suggestions?: string[], before?: () => Promise<void>, children?: Children,
 * }} props
 */
export function Ask({ dataset, version, suggestions = [], before, children }) {
  const [query, write] = useDraft(`ask:${dataset}`);
  const [effort, setEffort] = useState("standard");
  /** @param {string} path @param {string} text */
  async function send(path, text) {
    await before?.();
    const id = await start(path, { query: text, dataset, version, effort });
    if (text === query) write(null);
    go(`runs/${id}`);
  }
  const submit = (/** @type {{path?: string}} */ { path = "runs" }) => send(path, query);
  const efforts = EFFORTS.map((each) => [each, t(`ask-effort-${each}`)]);
  const suggestion = (/** @type {string} */ text) =>
    html`<${Button} small onClick=${() => send("runs", text)}>${text}<//>`;
  return html`
    <${Form} class="composer" onSubmit=${submit}>
      <${TextBox} aria-label=${t("ask-question")} placeholder=${t("ask-example")} value=${query} onInput=${write}
        sends required autofocus />
      ${children}
      <div class="row end">
        <${Select} class="quiet" aria-label=${t("ask-effort")} options=${efforts} value=${effort}
          onChange=${setEffort} />
        <${Button} type="submit" name="path" value="reports" title=${t("ask-report-hint")}>${t("ask-report")}<//>
        <${Button} type="submit" kind="primary" icon="send">${t("ask-ask")}<//>
      </div>
    <//>
    ${
      suggestions.length > 0 &&
      html`<div class="row suggestions" role="group" aria-label=${t("ask-suggestions")}>
        ${suggestions.map(suggestion)}
      </div>`
    }`;
}
