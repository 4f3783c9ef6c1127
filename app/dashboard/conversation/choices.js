// What an answer assumed, as choices; and the data set's definitions, which settle such choices for good.

import { inBrief } from "../answer/answer.js";
import { address, Button, Folded, get, html, Icon, post, remove, t, toast, useLoad, useState } from "../kit.js";
import { followUp } from "./follow.js";
import { Side } from "./sides.js";
import { comparisonOf } from "./trace.js";

/** @param {Run} run @param {object} body @param {string} news @param {() => void} [undone] */
async function define(run, body, news, undone) {
  const path = `datasets/${run.dataset}/definitions`;
  const { id } = await post(path, body);
  toast(news, { undo: () => remove(`${path}/${id}`).then(undone) });
}

/** @param {Run} run */
export const approve = (run) => define(run, { run: run.id }, t("choice-approved"));

/** @param {{run: Run, text: string}} props */
function Keep({ run, text }) {
  const [kept, setKept] = useState(false);
  async function keep() {
    if (kept) return;
    await define(run, { text }, t("choice-kept-news"), () => setKept(false));
    setKept(true);
  }
  return html`
    <${Button} small icon=${kept ? "check" : "add"} aria-disabled=${kept}
      title=${t("choice-keep-hint")} onClick=${keep}>
      ${kept ? t("choice-kept") : t("choice-keep")}
    <//>`;
}

/**
 * Each assumption as the reading that was taken and the other, as far as the run has words for them.
 * @param {Run} run
 */
function readingsOf(run) {
  const { sides = {} } = comparisonOf(run);
  return run.assumptions.map(({ text, otherwise }, place) => {
    const [taken, other] = Object.hasOwn(sides, text) ? sides[text] : [text, ""];
    return { taken, other, otherwise, beside: run.alternatives?.[place] };
  });
}

/** @param {{run: Run, reading: ReturnType<typeof readingsOf>[number], canAsk: boolean, canKeep: boolean}} props */
function Choice({ run, reading: { taken, other, otherwise, beside }, canAsk, canKeep }) {
  const request = other ? t("choice-ask-for", { text: other }) : t("choice-ask-against", { text: taken });
  const outcome = beside
    ? html`<${Side} tables=${beside.theirs} />`
    : otherwise !== null && html`<p class="text">${inBrief(otherwise)}</p>`;
  return html`
    <div class="sides choice" role="group" aria-label=${taken || other}>
      <div class="side taken stack tight">
        <h3 class="row tight"><${Icon} name="check" />${t("choice-taken")}</h3>
        ${taken && html`<p class="text">${taken}</p>`}
        ${beside && html`<${Side} tables=${beside.ours} />`}
        ${canKeep && taken && html`<${Keep} run=${run} text=${taken} />`}
      </div>
      <div class="side stack tight">
        <h3>${t("choice-other")}</h3>
        <p class=${other ? "text" : "soft"}>${other || t("choice-if-not")}</p>
        ${outcome}
        ${canAsk && html`<${Button} small onClick=${() => followUp(run, request)}>${t("choice-take")}<//>`}
      </div>
    </div>`;
}

/**
 * A run that was asked to take the other reading assumes nothing, so it offers to keep that one.
 * @param {{run: Run}} props
 */
function Chosen({ run }) {
  const { value: parent } = useLoad((signal) => get(`runs/${run.parent}`, { brief: true }, signal), [run.parent]);
  const asked = (/** @type {string} */ text) => run.query !== text && run.query.endsWith(`: ${text}`);
  const reading = parent && readingsOf(parent).find(({ taken, other }) => asked(other || taken));
  if (!reading) return null;
  const text = reading.other || t("choice-defined-against", { text: reading.taken });
  return html`
    <div class="row"><span class="soft">${t("choice-chosen")}</span><${Keep} run=${run} text=${text} /></div>`;
}

/** @param {{run: Run, setting: Setting}} props */
export function Choices({ run, setting: { turn, canAsk } }) {
  const canKeep = !!turn.dataset_role && turn.dataset_role !== "viewer";
  const shared = { run, canAsk, canKeep };
  if (!run.assumptions.length)
    return canKeep && run.parent && run.query.includes(": ") && html`<${Chosen} run=${run} />`;
  return readingsOf(run).map((reading) => html`<${Choice} reading=${reading} ...${shared} />`);
}

/** @param {{run: Run}} props */
export function Definitions({ run: { definitions = [], dataset } }) {
  if (!definitions.length) return null;
  /** @param {{kind: string, text: string}} definition */
  const item = ({ kind, text }) => html`<li>${kind === "analysis" ? t("choice-approved-one", { text }) : text}</li>`;
  return html`
    <${Folded} summary=${t("choice-definitions", { count: definitions.length })} open=${definitions.length <= 3}>
      <ul class="talk-notes">${definitions.map(item)}</ul>
      ${dataset && html`<a class="soft" href=${address(`data/${dataset}/definitions`)}>${t("choice-see-all")}</a>`}
    <//>`;
}
