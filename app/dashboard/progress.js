// The graph as it lights up, and the plan as it grows and is cut back. Both are drawn from a run's events.

import { fill, folded, h, t } from "./dom.js";

// Each stage: its label, the nodes that belong to it, and a stage that hangs below it.
const stages = (kind) =>
  ({
    analysis: [
      [t("Read", "読み込み"), "analyze_files analyzer process_analysis"],
      [t("Plan", "計画"), "plan planner process_plan", [t("↺ Rethink", "↺ 見直し"), "route router process_routing"]],
      [t("Code and run", "作成と実行"), "generate_and_execute_code coder execute_generated_code", [t("⇄ Repair", "⇄ 修正"), "debug debugger"]],
      [t("Verify", "検証"), "verify verifier process_verification"],
      [t("Cross-check", "照合"), "cross_check examiner"],
      [t("Answer", "回答"), "prepare_final_answer finalizer finalize"],
    ],
    report: [
      [t("Read", "読み込み"), "analyze_files analyzer process_analysis"],
      [t("Split", "分解"), "split_question splitter process_questions"],
      [t("Analyse", "分析"), "answer_questions", [t("↺ Find gaps", "↺ 不足の確認"), "review reviewer"]],
      [t("Write", "執筆"), "write_report writer fill_claims"],
      [t("Check claims", "記述の検証"), "check_claims verifier"],
      [t("Report", "レポート"), "finalize"],
    ],
    model: [
      [t("Plan", "計画"), "analyze_files plan planner"],
      [t("Seal test rows", "テスト行の確保"), "seal_test_set"],
      [t("Features", "特徴量"), "propose_features engineer try_features"],
      [t("Compare", "候補の比較"), "search_models"],
      [t("Test and refit", "テストと再学習"), "test_and_refit"],
      [t("Report", "レポート"), "write_report writer finalize"],
    ],
  })[kind];

// An event tells that a node has ended. After these, the long wait is in the next.
const NEXT = { process_questions: "answer_questions", try_features: "search_models", search_models: "test_and_refit" };

export function progress(run) {
  const [boxes, branches, steps] = [new Map(), new Map(), []];
  const [plan, branchList] = [h("ol.plan", { "aria-live": "polite" }), h("div.branches")];
  const looks = h("div.looks");
  const box = (label, nodes = "") => {
    const element = h("span.node", label);
    for (const node of nodes.split(" ")) boxes.set(node, element);
    return element;
  };
  const stage = ([label, nodes, below]) => h("li", box(label, nodes), /cross_check|answer_questions/.test(nodes) && branchList, below && box(...below));
  const graph = h("ol.graph", { "aria-label": t("The graph", "グラフ") }, stages(run.kind).map(stage));
  let active;

  function branch({ attempt, node, output }) {
    const [name] = attempt.split("/");
    const number = Number(name.replace(/\D/g, ""));
    if (!branches.has(name)) branches.set(name, branchList.appendChild(box(name[0] === "q" ? `${number}` : t(`Script ${number + 1}`, `別解 ${number}`))));
    const done = node === (name[0] === "q" ? "finalize" : "execute_check");
    branches.get(name).className = `node ${!done ? "active" : output.error || output.status === "failed" ? "broken" : "done"}`;
  }

  function look({ input, output }) {
    const summary = [t("Looked at the data: ", "データを確認: "), h("code", (input.code ?? "").split("\n")[0].slice(0, 80))];
    looks.append(folded(summary, () => [h("pre", input.code), h("pre", output.printed)]));
  }

  function show(event) {
    if (event.kind === "tool") return look(event);
    if (!["main", "panel"].includes(event.attempt)) return branch(event);
    const { plan: planned, dropped } = event.output;
    const standing = steps.filter((step) => !step.dropped);
    if (planned) steps.push(...planned.slice(standing.length).map((text) => ({ text })));
    if (dropped?.length) standing.slice(-dropped.length).forEach((step) => (step.dropped = true));
    if (planned || dropped) drawPlan();
    boxes.get(event.node)?.classList.add("done");
    light(boxes.get(NEXT[event.node] ?? event.node));
  }

  function light(element) {
    active?.classList.remove("active");
    active?.removeAttribute("aria-current");
    (active = element)?.classList.add("active");
    active?.setAttribute("aria-current", "step");
  }

  function drawPlan() {
    fill(plan, steps.map(({ text, dropped }) => (dropped ? h("li.dropped", h("del", text), " ", h("span.soft", t("dropped", "取り消し"))) : h("li", text))));
  }

  /** The small model states its plan only with its script, so the finished run knows the steps better. */
  function finish(finished) {
    light(null);
    graph.querySelectorAll(".active").forEach((element) => element.classList.remove("active"));
    steps.filter((step) => !step.dropped).forEach((step, place) => (step.text = finished.plan[place] ?? step.text));
    drawPlan();
  }

  run.trace.forEach(show);
  return { element: h("div", graph, plan, looks), show, finish };
}
