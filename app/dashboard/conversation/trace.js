// What a run's trace tells beyond its result. A run whose data was deleted has lost all of this.

/**
 * Of the script that gave the answer: its `printed`, the `rows` that it kept, the `lines` of its error.
 * @param {Run} run
 */
export const executionOf = (run) =>
  run.trace.findLast(({ output }) => output.code === run.code && !output.repeated)?.output ?? {};

/**
 * Of the independent scripts: their `disagreement`, and the two `sides` of each reading that they brought out.
 * @param {Run} run
 */
export const comparisonOf = (run) =>
  run.trace.findLast(({ node, attempt }) => node === "cross_check" && !attempt.includes("/"))?.output ?? {};

/**
 * The fault, where the run was let down by the model's provider or the server, and not by its question.
 * @param {Run} run
 */
export function outageOf(run) {
  if (run.status === "verified" || run.status === "cancelled") return null;
  if (run.fault) return ["model", "settings", "environment"].includes(run.fault) ? run.fault : null;
  const unconfirmed = run.checks.some(({ name, passed }) => !passed && ["agreement", "format"].includes(name));
  return unconfirmed && run.trace.some(({ kind, output }) => kind === "agent" && output.error) ? "model" : null;
}

/** The plan's steps in the order they came, with those that were dropped. @param {Run} run */
export function stepsOf(run) {
  /** @type {{text: string, dropped?: boolean}[]} */
  const steps = [];
  const standing = () => steps.filter((step) => !step.dropped);
  for (const { output } of run.trace.filter(({ attempt }) => attempt === "main")) {
    for (const text of output.plan?.slice(standing().length) ?? []) steps.push({ text });
    for (const step of output.dropped?.length ? standing().slice(-output.dropped.length) : []) step.dropped = true;
  }
  // The small model states its plan only with its script, so a finished run knows the steps better.
  for (const [place, step] of standing().entries()) step.text = run.plan[place] ?? step.text;
  return steps.length ? steps : run.plan.map((text) => ({ text, dropped: false }));
}
