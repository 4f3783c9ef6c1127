"""Summaries and comparisons as tables for a person, and as a page."""

from typing import Any

from app.evaluation.results import Results
from prompts.answer import write_answer
from workbench.pages import render_page

ROWS = {
    "tasks": ("Tasks", "{:d}"),
    "accuracy": ("Right (95% interval)", "{:.1%}"),
    "verified_share": ("Verified", "{:.1%}"),
    "wrong_among_verified": ("Wrong among the verified", "{:.1%}"),
    "verified_among_right": ("Verified among the right", "{:.1%}"),
    "silently_wrong": ("Wrong with no warning or right assumption", "{:d}"),
    "assumption_share": ("With an assumption", "{:.1%}"),
    "waits_to_answer": ("Waits until an answer", "{:.2f}"),
    "waits_to_verdict": ("Waits until the verdict", "{:.2f}"),
    "valid_execution_rate": ("Valid execution", "{:.1%}"),
    "calls_per_task": ("Calls a task", "{:.1f}"),
    "tokens_per_task": ("Tokens a task", "{:,.0f}"),
    "tokens_per_right_answer": ("Tokens a right answer", "{:,.0f}"),
    "median_seconds": ("Median seconds", "{:.1f}"),
    "seconds_per_right_answer": ("Seconds a right answer", "{:.1f}"),
    "cost": ("Cost", "{:.4f}"),
}


# For a suite of programs, in the benchmark's own terms
PROGRAM_ROWS = ROWS | {
    "accuracy": ("Success rate, SR (95% interval)", "{:.1%}"),
    "valid_execution_rate": ("Valid execution, VER", "{:.1%}"),
    "not_scored": ("Not scored", "{:d}"),
    "codebert_score": ("CodeBERTScore", "{:.3f}"),
    "model_labelled_rubric": ("Rubric (model-labelled)", "{:.1%}"),
}


def summary_table(summaries: dict[str, dict[str, Any]]) -> str:
    return write_answer(_rows(summaries), japanese=False)


def page(results: Results, comparison: dict[str, Any] | None) -> str:
    """One HTML file, of an evaluation or of how it differs from an earlier one."""
    summaries, tasks = {results.label: results.summary}, results.tasks
    if comparison:
        changed = {task["id"] for task in comparison["changed"]}
        summaries = {name: comparison[name] for name in ("before", "after")}
        tasks = [task for task in tasks if task.id in changed]
    title, differences = (
        f"Evaluation of {results.setup['suite'].rpartition(' ')[0]}",
        comparison and comparison["differences"],
    )
    shown = {"summary": _rows(summaries), "tasks": tasks, "differences": differences}
    return render_page("evaluation", japanese=False, title=title, results=results, **shown)


def _rows(summaries: dict[str, dict[str, Any]]) -> list[dict[str, str]]:
    """One column for each named summary."""
    programs = all("not_scored" in summary for summary in summaries.values())
    rows = [
        {"": label} | {name: _cell(summary, key, form) for name, summary in summaries.items()}
        for key, (label, form) in (PROGRAM_ROWS if programs else ROWS).items()
    ]
    for key, label, form in (("model_labelled_stages", "Rubric: {}", "{:.1%}"), ("failures", "Failed in {}", "{:d}")):
        for stage in dict.fromkeys(stage for summary in summaries.values() for stage in summary.get(key, {})):
            rows.append(
                {"": label.format(stage)} | {n: form.format(s.get(key, {}).get(stage, 0)) for n, s in summaries.items()}
            )
    return rows


def comparison_text(comparison: dict[str, Any]) -> str:
    differences = [f"  {key}: {old} → {new}" for key, (old, new) in comparison["differences"].items()]
    changed = [f"  {c['id']}: {_outcome(c['before'])} → {_outcome(c['after'])}" for c in comparison["changed"]]
    return "\n".join(
        [
            "Differences in environment and set-up:",
            *(differences or ["  none"]),
            "",
            summary_table({name: comparison[name] for name in ("before", "after")}),
            "",
            f"{len(comparison['gained'])} gained, {len(comparison['lost'])} lost (p = {comparison['p_value']:.3f})",
            *changed,
        ]
    )


def _cell(summary: dict[str, Any], key: str, form: str) -> str:
    if summary[key] is None:
        return "—"
    bounds = summary.get(f"{key}_interval")
    return form.format(summary[key]) + (f" ({bounds[0]:.0%} to {bounds[1]:.0%})" if bounds else "")


def _outcome(task: dict[str, Any]) -> str:
    verdict = "right" if task["right"] else "wrong" if task["scored"] else "not scored"
    return f"{verdict}, {task['status']} ({str(task['given'])[:40]})"
