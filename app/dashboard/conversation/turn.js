// One question of a conversation: live while it runs, then its answer, with the status that follows it.

import { Answer, Files, Reasons, Single } from "../answer/answer.js";
import { SaveToBoard } from "../boards/save.js";
import {
  Button,
  confirmed,
  Folded,
  get,
  html,
  Icon,
  isAnswered,
  isGoing,
  Loaded,
  Menu,
  Notice,
  Problem,
  remove,
  Status,
  t,
  useLayoutEffect,
  useLoad,
  useRef,
  useRun,
  when,
} from "../kit.js";
import { approve, Choices, Definitions } from "./choices.js";
import { askAgain } from "./follow.js";
import { How } from "./how.js";
import { Live } from "./progress.js";
import { Report } from "./report.js";
import { Script } from "./script.js";
import { Disagreement } from "./sides.js";
import { comparisonOf, executionOf, outageOf } from "./trace.js";

/**
 * Which data it ran on, and whether that is another version than its parent's.
 * @param {{run: Run, turn: Turn}} props
 */
function Source({ run, turn }) {
  const before = run.request?.parent?.version;
  const changed = before && run.version && before !== run.version;
  const files = (run.files.length ? run.files : (run.request?.files ?? [])).slice(0, 3).join(", ");
  const parts = [
    turn.dataset_name ?? (run.dataset && !turn.dataset_role && run.request ? t("talk-deleted-data") : files),
    run.version && t("talk-version", { version: String(run.version) }),
    run.as_of && !run.version && t("talk-as-of", { moment: when(run.as_of) }),
  ].filter(Boolean);
  return html`
    <span class="talk-source row tight soft">
      ${parts.length > 0 && html`<${Icon} name="data" /><span>${parts.join(" · ")}</span>`}
      ${changed && html`<span class="badge warn">${t("talk-version-before", { version: String(before) })}</span>`}
    </span>`;
}

/** What the status means for the reader, and what to do next. @param {Run} run */
function adviceOn(run) {
  if (run.status === "cancelled") return t("talk-advice-cancelled");
  if (outageOf(run)) return "";
  if (run.status === "failed") {
    if (run.request?.script != null) return t("talk-advice-own-script");
    return run.fault === "script" || !run.fault ? t("talk-advice-failed") : "";
  }
  return t(`talk-advice-${run.status}`, { kind: run.kind });
}

/** The main script's result, before any check has ended. @param {{run: Run}} props */
function Early({ run }) {
  const output = run.trace.findLast(({ attempt, output }) => attempt === "main" && output.answer)?.output;
  if (!output) return null;
  const { result } = output;
  const whole = result && (result.value !== null || result.sheets.length > 0 || result.charts.length > 0);
  const artifacts = result?.charts.map((/** @type {Figure} */ { file }) => ({ name: file, digest: "" }));
  const answer = whole
    ? html`<${Answer} run=${{ ...run, ...result, artifacts, answer: output.answer }} source=${null} />`
    : html`<${Single} text=${output.answer} />`;
  return html`
    <div class="early stack" role="group" aria-label=${t("talk-answer-so-far")}>
      <p class="row soft" role="status">
        <span class="badge info">${t("talk-being-checked")}</span>${t("talk-may-change")}
      </p>
      ${answer}
    </div>`;
}

/**
 * Why it is not verified. An outage is no fault of the question, and comes with its retry.
 * @param {{run: Run, canAsk: boolean}} props
 */
function Trouble({ run, canAsk }) {
  const { disagreement } = comparisonOf(run);
  const told = disagreement && run.checks.find(({ name }) => name === "agreement")?.detail;
  const reasons = run.status === "cancelled" ? [] : run.reasons.filter((reason) => reason !== told);
  const outage = outageOf(run);
  if (outage) {
    const title = t("talk-outage", { fault: outage, status: run.status });
    const retry = () => askAgain(run);
    return html`
      <${Notice} kind="bad" title=${title} items=${reasons}>
        ${canAsk && html`<${Button} kind="primary" small icon="refresh" onClick=${retry}>${t("page-try-again")}<//>`}
      <//>`;
  }
  return html`<${Reasons} run=${{ status: run.status, reasons }} />`;
}

/** @param {{run: Run, setting: Setting}} props */
function Actions({ run, setting: { turn, canAsk, onFollow, onDelete } }) {
  const analysis = run.kind === "analysis" && isAnswered(run);
  const again = { label: t("talk-ask-again"), icon: "refresh", action: () => askAgain(run) };
  const unfinished = !isAnswered(run) && !outageOf(run) && run.request?.script == null;
  const editor = turn.dataset_role && turn.dataset_role !== "viewer";
  async function erase() {
    const question = { title: t("talk-delete-run"), text: t("talk-delete-run-sure"), action: t("talk-delete-action") };
    if (await confirmed(question)) await remove(`runs/${run.id}`).then(onDelete);
  }
  const items = [
    canAsk && !unfinished && again,
    canAsk && analysis && !!onFollow && { label: t("talk-follow-this"), icon: "send", action: onFollow },
    analysis && !!editor && { label: t("choice-approve"), icon: "check", action: () => approve(run) },
    turn.asker === null && { label: t("talk-delete-run"), icon: "trash", danger: true, action: erase },
  ];
  return html`
    <div class="row tight talk-actions">
      ${canAsk && unfinished && html`<${Button} small icon="refresh" onClick=${again.action}>${again.label}<//>`}
      ${analysis && turn.dataset_role && html`<${SaveToBoard} run=${run} />`}
      ${analysis && html`<${Files} run=${run} />`}
      ${items.some(Boolean) && html`<${Menu} label=${t("talk-run-actions")} items=${items} />`}
    </div>`;
}

/** @param {{run: Run, setting: Setting}} props */
function Outcome({ run, setting }) {
  const { canAsk } = setting;
  const own = run.request?.script != null;
  const { printed } = executionOf(run);
  // Where a script gives no result, what it printed is already the answer.
  const printout = own && printed && printed !== String(run.value);
  const count = run.assumptions.length;
  const { disagreement } = comparisonOf(run);
  return html`
    <div class="verdict row" role="status">
      <${Status} status=${run.status} />
      ${count > 0 && html`<span class="badge info">${t("choice-count", { count })}</span>`}
      <span class="soft">${adviceOn(run)}</span>
    </div>
    <${Trouble} run=${run} canAsk=${canAsk} />
    ${disagreement && html`<${Disagreement} run=${run} found=${disagreement} canAsk=${canAsk} />`}
    ${isAnswered(run) && html`<${run.kind === "report" ? Report : Answer} run=${run} />`}
    ${printout && html`<section class="stack tight"><h3>${t("how-printout")}</h3><pre>${printed}</pre></section>`}
    ${own && run.status === "failed" && html`<${Script} run=${run} canAsk=${canAsk} />`}
    ${isAnswered(run) && html`<${Choices} run=${run} setting=${setting} /><${Definitions} run=${run} />`}
    ${
      run.notes.length > 0 &&
      html`<${Folded} summary=${t("how-notes", { count: run.notes.length })}>
        <ul class="talk-notes">${run.notes.map((note) => html`<li>${note}</li>`)}</ul>
      <//>`
    }
    ${(run.code || run.trace.length > 0) && html`<${How} run=${run} setting=${setting} />`}`;
}

/** @param {{first: Run, setting: Setting}} props */
function Card({ first, setting }) {
  const { run, offline, error } = useRun(first);
  const { turn, before } = setting;
  useLayoutEffect(() => {
    if (!isGoing(run)) setting.onEnd(run.status);
  }, [run.status]);
  const branches = run.parent && before && run.parent !== before.id && run.earlier.length > 0;
  const live = html`<${Early} run=${run} /><${Live} run=${run} offline=${offline} mine=${turn.asker === null} />`;
  return html`
    ${branches && html`<p class="soft talk-clipped">${t("talk-follows", { query: run.earlier.at(-1) ?? "" })}</p>`}
    ${run.request?.script != null && before && html`<p class="soft">${t("talk-own-script")}</p>`}
    <div class="card stack">
      ${error ? html`<${Problem} error=${error} />` : isGoing(run) && live}
      ${!isGoing(run) && html`<${Outcome} run=${run} setting=${setting} />`}
      <div class="row apart talk-base">
        <${Source} run=${run} turn=${turn} />
        ${!isGoing(run) && html`<${Actions} run=${run} setting=${setting} />`}
      </div>
    </div>`;
}

/** `current` is the one that the address names. @param {{setting: Setting, loaded?: Run, current: boolean}} props */
export function TurnView({ setting, loaded, current }) {
  const { turn, before } = setting;
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  const given = useRef(loaded);
  const load = useLoad(
    async (signal) => given.current ?? (turn.withheld ? null : get(`runs/${turn.id}`, { brief: true }, signal)),
    [],
  );
  useKeptInView(element, current && !!before);
  const card = (/** @type {Run | null} */ run) =>
    run ? html`<${Card} first=${run} setting=${setting} />` : html`<${Notice} items=${[turn.withheld]} />`;
  const byline = [turn.asker, turn.created && when(turn.created)].filter(Boolean).join(" · ");
  return html`
    <article ref=${element} class="turn stack tight" aria-label=${turn.query} tabindex="-1">
      <div class="row apart">
        <h2 class=${before ? "text" : "unseen"}>${turn.query}</h2>
        <span class="soft">${byline}</span>
      </div>
      ${given.current ? card(given.current) : html`<${Loaded} load=${load}>${card}<//>`}
    </article>`;
}

/**
 * The turns above it load later, and its own answer grows, so it is held in view until the reader does anything.
 * @param {{current: HTMLElement | null}} element @param {boolean} wanted
 */
function useKeptInView(element, wanted) {
  useLayoutEffect(() => {
    const turn = element.current;
    if (!wanted || !turn?.parentElement) return;
    if (!document.activeElement?.closest(".composer")) turn.focus({ preventScroll: true });
    const observer = new ResizeObserver(() => turn.scrollIntoView({ block: "start" }));
    observer.observe(turn.parentElement);
    const watching = new AbortController();
    watching.signal.onabort = () => observer.disconnect();
    for (const kind of ["wheel", "pointerdown", "keydown"]) {
      addEventListener(kind, () => watching.abort(), { signal: watching.signal });
    }
    turn.scrollIntoView({ block: "start" });
    return () => watching.abort();
  }, [wanted]);
}
