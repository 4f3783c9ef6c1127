// "How this was computed": the plan, the rows that each filter and join kept, the checks, the script and the path.

import { Folded, html, Icon, isAnswered, keptInTab, known, Table, t } from "../kit.js";
import { Plan } from "./progress.js";
import { Script } from "./script.js";
import { executionOf, outageOf, stepsOf } from "./trace.js";

/** @param {{title: string, children: Children}} props */
const Part = ({ title, children }) => html`<section class="stack tight"><h3>${title}</h3>${children}</section>`;

/**
 * Each sentence begins with the number of its line, which is shown below it.
 * @param {{run: Run, rows: string[]}} props
 */
function Flow({ run, rows }) {
  const lines = run.code.split("\n");
  const step = (/** @type {string} */ text) =>
    html`<li>${text}<code>${lines[Number(text.match(/\d+/)?.[0]) - 1]?.trim()}</code></li>`;
  return html`<ol class="flow">${rows.map(step)}</ol>`;
}

/** @param {string} check */
function nameOf(check) {
  const code = `how-check-${check.replaceAll("_", "-")}`;
  return known(code) ? t(code) : check;
}

/** Those that failed come first. An outage keeps the last ones from being made at all. @param {{run: Run}} props */
function Checks({ run }) {
  /** @param {Run["checks"][number]} check */
  const item = ({ name, passed }) => html`
    <li class=${passed ? "passed" : "missed"}>
      <${Icon} name=${passed ? "check" : "close"} />
      <span class="unseen">${passed ? t("how-passed") : t("how-missed")}</span>
      ${nameOf(name)}
    </li>`;
  const cut = isAnswered(run) && run.fault && (outageOf(run) || run.fault === "limit");
  const checks = [...run.checks, ...(cut ? [{ name: "cut_short", passed: false, detail: "" }] : [])];
  return html`<ul class="checks">${checks.toSorted((a, b) => Number(a.passed) - Number(b.passed)).map(item)}</ul>`;
}

/** @param {{run: Run}} props */
function Path({ run }) {
  const { calls, input_tokens, output_tokens, seconds, cost } = run.usage;
  const usage = t("how-usage", { seconds: seconds.toFixed(1), calls, tokens: input_tokens + output_tokens });
  const price = cost !== null && t("how-cost", { cost: cost.toFixed(4) });
  const rows = run.trace.map(({ kind, node, attempt, seconds, output }) => [
    kind === "executor" ? node : `[${node}]`,
    attempt,
    Number(seconds.toFixed(2)),
    output.error ?? output.findings?.[0] ?? "",
  ]);
  const columns = [t("how-node"), t("how-attempt"), t("how-seconds"), t("how-problem")];
  return html`
    <${Folded} summary=${t("how-path", { count: run.execution_path.length })}>
      <p><code>${run.execution_path.join(" → ")}</code></p>
      <${Table} sheet=${{ name: t("how-trace"), columns, rows, total: rows.length }} />
    <//>
    <p class="soft">${[usage, price, run.model].filter(Boolean).join(" · ")}</p>`;
}

/** @param {{run: Run, setting: Setting}} props */
export function How({ run, setting: { turn, canAsk } }) {
  const { rows = [], printed } = executionOf(run);
  const own = run.request?.script != null;
  const script = run.code && !(own && run.status === "failed");
  const exported = !turn.dataset || !!turn.dataset_role;
  const drafted = keptInTab.get(`draft:script:${run.id}`) !== null;
  return html`
    <${Folded} summary=${t("how-title")} open=${drafted}>
      ${!own && stepsOf(run).length > 0 && html`<${Part} title=${t("how-plan")}><${Plan} run=${run} /><//>`}
      ${rows.length > 0 && html`<${Part} title=${t("how-rows")}><${Flow} run=${run} rows=${rows} /><//>`}
      ${run.checks.length > 0 && html`<${Part} title=${t("how-checks")}><${Checks} run=${run} /><//>`}
      ${script && html`<${Part} title=${t("how-script")}><${Script} ...${{ run, canAsk, exported }} /><//>`}
      ${printed && !own && html`<${Part} title=${t("how-printout")}><pre>${printed}</pre><//>`}
      <${Path} run=${run} />
    <//>`;
}
