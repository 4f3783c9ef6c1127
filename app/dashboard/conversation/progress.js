// A run while it goes: the stage that it is at, and its plan as that grows and is cut back.

import { Button, Folded, html, Icon, post, Status, t, useEffect, useMemo, useState } from "../kit.js";
import { stepsOf } from "./trace.js";

/** For each kind of run, its stages with their nodes. @type {Record<string, Record<string, string>>} */
const STAGES = {
  analysis: {
    read: "analyze_files analyzer process_analysis",
    plan: "plan planner process_plan route router process_routing",
    code: "generate_and_execute_code coder execute_generated_code debug debugger",
    verify: "verify verifier process_verification",
    compare: "cross_check examiner",
    answer: "prepare_final_answer finalizer finalize",
  },
  report: {
    read: "analyze_files analyzer process_analysis",
    split: "split_question splitter",
    analyse: "process_questions answer_questions review reviewer",
    write: "write_report writer fill_claims",
    claims: "check_claims verifier finalize",
  },
  model: {
    plan: "analyze_files plan planner",
    seal: "seal_test_set",
    features: "propose_features engineer",
    search: "try_features",
    test: "search_models test_and_refit",
    write: "write_report writer finalize",
  },
};

/**
 * An event tells that a node has ended, so a node after which comes a long wait is listed under that wait.
 * @param {{run: Run}} props
 */
function Stages({ run }) {
  const stages = Object.entries(STAGES[run.kind] ?? STAGES.analysis);
  const stageOf = (/** @type {RunEvent} */ { node }) =>
    stages.findIndex(([, nodes]) => nodes.split(" ").includes(node));
  const own = run.trace.filter(({ attempt }) => attempt === "main" || attempt === "panel");
  const at = own.map(stageOf).findLast((place) => place >= 0) ?? 0;
  const stage = (/** @type {string[]} */ [name], /** @type {number} */ place) => html`
    <li class=${place < at ? "done" : undefined} aria-current=${place === at ? "step" : undefined}>
      ${place < at && html`<${Icon} name="check" />`}${place === at && html`<span class="spinner" />`}
      ${t(`stage-${name}`)}
    </li>`;
  return html`<ol class="stages" aria-label=${t("stage-stages")}>${stages.map(stage)}</ol>`;
}

/** How many of a report's questions, or of the independent scripts, have ended. @param {{run: Run}} props */
function Branches({ run }) {
  const last = run.kind === "report" ? "finalize" : "execute_check";
  const events = run.trace.filter(({ attempt }) => attempt !== "main" && attempt !== "panel");
  const count = (/** @type {RunEvent[]} */ some) => new Set(some.map(({ attempt }) => attempt.split("/")[0])).size;
  const counts = { kind: run.kind, done: count(events.filter(({ node }) => node === last)), total: count(events) };
  return counts.total > 0 && html`<p class="soft">${t("stage-branches", counts)}</p>`;
}

/** With each look that a model took at the data. @param {{run: Run}} props */
export function Plan({ run }) {
  const steps = stepsOf(run).map(({ text, dropped }) =>
    dropped ? html`<li class="soft"><del>${text}</del> (${t("stage-dropped")})</li>` : html`<li>${text}</li>`,
  );
  /** @param {RunEvent} event */
  function look({ input: { code = "" }, output }) {
    const start = code.split("\n")[0].slice(0, 80);
    const summary = html`<span class="soft">${t("stage-looked")} <code>${start}</code></span>`;
    return code && html`<${Folded} summary=${summary}><pre>${code}</pre><pre>${output.printed}</pre><//>`;
  }
  return html`
    ${steps.length > 0 && html`<ol class="plan" aria-live="polite">${steps}</ol>`}
    ${run.trace.filter(({ kind }) => kind === "tool").map(look)}`;
}

/** @param {{run: Run}} props */
function Clock({ run }) {
  const since = useMemo(() => Date.now() - 1000 * run.usage.seconds, [run.id]);
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const ticking = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(ticking);
  }, []);
  const seconds = Math.max(0, Math.floor((now - since) / 1000));
  return html`<span class="soft">${t("stage-seconds", { seconds })}</span>`;
}

/**
 * For what `useRun` gives. Only a run of the reader's own can be cancelled.
 * @param {{run: Run, offline?: boolean, mine?: boolean}} props
 */
export function Live({ run, offline, mine = true }) {
  const state = offline ? t("stage-offline") : run.status === "queued" ? t("stage-queued") : t("stage-running");
  const cancel = () => post(`runs/${run.id}/cancel`);
  return html`
    <div class="live stack tight">
      <div class="row apart">
        <div class="row" role="status"><${Status} status=${run.status} /><span class="soft">${state}</span></div>
        <div class="row">
          <${Clock} run=${run} />
          ${mine && html`<${Button} small onClick=${cancel}>${t("stage-cancel")}<//>`}
        </div>
      </div>
      ${run.status === "running" && html`<${Stages} run=${run} />`}
      <${Branches} run=${run} />
      <${Plan} run=${run} />
    </div>`;
}
