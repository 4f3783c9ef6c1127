// One prediction model: while it is built, and then what it means, its predictions and its scores.

import { Answer, Assumptions, Reasons } from "../answer/answer.js";
import { Live } from "../conversation/progress.js";
import {
  address,
  Button,
  confirmed,
  download,
  get,
  go,
  Heading,
  html,
  isAnswered,
  isGoing,
  Loaded,
  Problem,
  remove,
  replace,
  Status,
  start,
  t,
  useLayoutEffect,
  useLoad,
  useRun,
} from "../kit.js";
import { Predict } from "./predict.js";
import { Scorecard } from "./scorecard.js";
import { headline } from "./scores.js";

/** @param {{run: Run}} props */
function Built({ run }) {
  const { metric, test, summary = run.answer.split("\n"), plain = {} } = run.value;
  const sentences = Object.values(plain).flat();
  /** @param {string} part @param {string} label */
  const file = (part, label) =>
    html`<${Button} icon="download" onClick=${() => download(`models/${run.id}/${part}`)}>${label}<//>`;
  return html`
    <section class="card stack">
      ${test[metric] && html`<p class="figure">${headline(metric, test[metric].value)}</p>`}
      <${Reasons} run=${run} />
      <${Assumptions} run=${run} />
      ${sentences.length > 0 && html`<ul>${sentences.map((sentence) => html`<li>${sentence}</li>`)}</ul>`}
      ${plain.effects?.length > 0 && html`<p class="soft">${t("plain-not-causes")}</p>`}
      <p class="soft">${summary.filter((/** @type {string} */ line) => !run.reasons.includes(line)).join(" ")}</p>
      <div class="row">${file("report", t("models-download-report"))}${file("folder", t("models-download-model"))}</div>
    </section>
    <${Predict} run=${run} />
    <${Scorecard} run=${run} />`;
}

/** @param {{run: Run}} props */
function Ended({ run }) {
  if (isAnswered(run) && run.value?.test) return html`<${Built} run=${run} />`;
  if (isAnswered(run))
    return html`<section class="card stack"><${Answer} run=${run} /><${Reasons} run=${run} /></section>`;
  const again = async () => go(`models/${await start(`runs/${run.id}/again`)}`);
  return html`
    <${Reasons} run=${run} />
    <div class="row"><${Button} icon="refresh" onClick=${again}>${t("page-try-again")}<//></div>`;
}

/** @param {{first: Run}} props */
function Followed({ first }) {
  const { run, offline, error } = useRun(first);
  useLayoutEffect(() => {
    if (run.kind === "analysis") replace(`runs/${run.id}`); // its goal led to a forecast
  }, [run.kind]);
  async function removeIt() {
    if (!(await confirmed({ title: t("models-remove"), text: t("models-remove-text"), action: t("models-remove") })))
      return;
    await remove(`models/${run.id}`);
    go("models");
  }
  const data = run.dataset && html`<a href=${address(`data/${run.dataset}`)}>${t("models-its-data")}</a>`;
  return html`
    <${Heading} title=${run.query} below=${html`<${Status} status=${run.status} />${data}`}>
      <${Button} kind="quiet" icon="trash" label=${t("models-remove")} onClick=${removeIt} />
    <//>
    <${Problem} error=${error} />
    ${isGoing(run) ? html`<${Live} run=${run} offline=${offline} />` : html`<${Ended} run=${run} />`}`;
}

/** @param {ScreenProps} props */
export default function Model({ parts: [id] }) {
  const load = useLoad((signal) => get(`runs/${id}`, { brief: true }, signal), [id]);
  return html`
    <${Loaded} load=${load}>${(/** @type {Run} */ run) => html`<${Followed} key=${run.id} first=${run} />`}<//>`;
}
