// A run of any kind, at its own address: live while it goes, then its outcome.

import { analysis, askAgain } from "./answer.js";
import { follow, get, remove, request } from "./api.js";
import { badge, button, count, fill, folded, go, h, heading, later, link, list, problem, removal, t } from "./dom.js";
import { model } from "./model.js";
import { progress } from "./progress.js";
import { report } from "./report.js";
import { table } from "./table.js";

function advice({ status, kind, fault }) {
  if (status === "cancelled") return t("It was stopped before it had an answer.", "回答が出る前に中止されました。");
  if (status === "failed") {
    return ["settings", "environment", "model"].includes(fault)
      ? t("This is not your question's fault. Try again, or pass the reason to your operator.", "質問の問題ではありません。再試行するか、管理者に理由を伝えてください。")
      : t("There is no answer. Try other words, and name the columns that you mean.", "回答は得られませんでした。列名を挙げるなど、言い方を変えてみてください。");
  }
  const words = {
    analysis: [
      t("It passed every check. That is evidence, not proof.", "すべての検証に合格しました（正しさの証明ではありません）。"),
      t("Do not rely on it as it is. Read why, then check the script or ask more exactly.", "このままでは信頼できません。理由を読み、スクリプトを確かめるか、より具体的に質問してください。"),
    ],
    report: [
      t("Every finding passed its checks, and every number comes from one.", "すべての分析が検証に合格し、数値はすべてその結果に基づきます。"),
      t("Every number comes from a finding, but some findings did not pass their checks.", "数値はすべて分析結果に基づきますが、検証に合格していない分析があります。"),
    ],
    model: [t("It beats the baseline on rows that it never saw.", "学習に使っていない行でベースラインを上回りました。"), t("Do not rely on it. It needs more rows, or other columns.", "信頼できません。行を増やすか、別の列が必要です。")],
  };
  return words[kind][status === "verified" ? 0 : 1];
}

function path(run) {
  const { calls, input_tokens, output_tokens, seconds, cost } = run.usage;
  const tokens = count(input_tokens + output_tokens);
  const rows = run.trace.map((event) => [event.kind === "executor" ? event.node : `[${event.node}]`, event.attempt, Number(event.seconds.toFixed(2)), event.output.error ?? event.output.findings?.[0] ?? ""]);
  const columns = [t("node", "ノード"), t("attempt", "系列"), t("seconds", "秒"), t("problem", "問題")];
  return [
    h("p.soft", t(`${seconds.toFixed(1)} s · ${calls} model calls · ${tokens} tokens`, `${seconds.toFixed(1)} 秒 · モデル呼び出し ${calls} 回 · ${tokens} トークン`), cost != null && ` · ${cost.toFixed(4)}`, run.model && ` · ${run.model}`),
    folded(t(`Execution path (${run.execution_path.length} steps)`, `実行パス（${run.execution_path.length} ステップ）`), () => [
      h("ol.path", run.execution_path.map((node) => h("li", node))),
      table({ name: t("Trace", "トレース"), columns, rows, total: rows.length }),
    ]),
  ];
}

function finished(run, moving) {
  moving.finish(run);
  const verdict = [h("p.verdict", badge(run.status), h("span", advice(run))), run.status !== "cancelled" && run.reasons.length > 0 && h(`div.notice.${run.status}`, list(run.reasons))];
  const answered = ["verified", "unverified"].includes(run.status);
  const again = h("div.row", askAgain(run), run.dataset && link(t("Back to the data set", "データセットに戻る"), "data", run.dataset));
  const sure = t("Delete this run, and all that it made?", "この実行と、作成したものをすべて削除しますか？");
  return [
    answered || run.kind === "analysis" ? { analysis, report, model }[run.kind](run, verdict, again) : h("section.card", verdict, again),
    run.kind !== "model" && run.notes.length > 0 && h("section.card", folded(t(`What was assumed about the data (${run.notes.length})`, `データについての前提（${run.notes.length}）`), () => list(run.notes), run.notes.length <= 3)),
    h("section.card", h("h2", t("How it got there", "実行の経過")), moving.element, path(run)),
    h(
      "p.row",
      navigator.clipboard && button(t("Copy the link", "リンクをコピー"), async (control) => (await navigator.clipboard.writeText(location.href), fill(control, t("Copied", "コピーしました")))),
      removal(t("Delete the run", "実行を削除"), sure, () => remove(`runs/${run.id}`).then(() => go("history"))),
    ),
  ];
}

function beingChecked(answer) {
  const caution = t("It may still change. Do not rely on it yet.", "変わる可能性があります。まだ使わないでください。");
  return h(
    "section.card.early",
    { "aria-label": t("Answer so far", "暫定の回答") },
    h("p", h("span.badge.unverified", t("Being checked", "検証中")), " ", h("span.soft", caution)),
    h("p.text", answer),
  );
}

function live(run, moving, finish, fail) {
  const [state, clock] = [h("span", { role: "status" }), h("span.soft")];
  const tell = (started) => fill(state, badge(started ? "running" : "queued"), " ", started ? t("You can leave this page; the run goes on.", "ページを離れても実行は続きます。") : t("It is waiting for its turn, or for the model to load.", "順番、またはモデルの読み込みを待っています。"));
  const since = Date.now() - 1000 * run.usage.seconds;
  const bar = run.kind === "model" && h("progress", { "aria-label": t("Training", "学習") });
  let [started, budget] = [false];
  const ticking = setInterval(() => {
    const seconds = (Date.now() - since) / 1000;
    clock.textContent = `${Math.floor(seconds)} ${t("s", "秒")}`;
    if (bar && budget) bar.value = Math.min(0.98, (Date.now() - budget.since) / 1000 / budget.seconds);
  }, 500);
  const early = h("div", { "aria-live": "polite" });
  const note = (event) => {
    if (event.attempt === "main" && event.node === "execute_generated_code" && event.output.answer) fill(early, beingChecked(event.output.answer));
    if (event.output.seconds_left) budget = { seconds: event.output.seconds_left, since: Date.now() };
    if (!started) tell((started = true));
  };
  const connected = (is) => (is ? tell(started) : fill(state, t("The connection was lost. Trying again…", "接続が切れました。再接続しています…")));
  tell(false);
  run.trace.forEach(note);
  follow(run.id, run.trace.length, (event) => (moving.show(event), note(event)), connected)
    .then(finish, fail)
    .finally(() => clearInterval(ticking));
  const cancel = button(t("Cancel", "中止"), () => request(`runs/${run.id}/cancel`, { method: "POST" }));
  return [early, h("section.card", h("div.row.apart", state, h("span.row", clock, cancel)), bar, moving.element)];
}

/** Which version of its data set it ran on, and its parent's where that was another. */
function version(run) {
  const before = run.request?.parent?.version;
  if (!before || before === run.version) return h("span.soft", `${t("Version", "版")} ${run.version}`);
  return h("span.badge.unverified", t(`Version ${run.version}; the run before had version ${before}`, `版 ${run.version}（元の実行は版 ${before}）`));
}

export async function run(id) {
  const found = await get(`runs/${id}`, { brief: true });
  const [moving, place, crumbs] = [progress(found), h("div"), h("div.crumbs")];
  const source = async () => link((await get("datasets", { limit: 1000 })).items.find((data) => data.id === found.dataset)?.name ?? t("Data set", "データセット"), "data", found.dataset);
  const finish = (done) => fill(place, finished(done, moving));
  const parent = found.parent && h("div", link(found.earlier.join(" › ").slice(-200) || t("The run before", "元の実行"), "runs", found.parent));
  fill(crumbs, found.dataset && later(source), found.version && h("div", version(found)), parent);
  if (["queued", "running"].includes(found.status)) fill(place, live(found, moving, finish, (error) => fill(place, problem(error))));
  else finish(found);
  return [crumbs, heading(found.query), place];
}
