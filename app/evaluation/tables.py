"""Summaries and comparisons as tables for a person, and as a page."""

from typing import Any

from rich.cells import cell_len

from app.evaluation.results import Results
from workbench.messages.voice import Voice
from workbench.pages import render_page

# The figures of a summary that are shown, each with its form.
FIGURES = {
    "tasks": "{:d}",
    "accuracy": "{:.1%}",
    "verified_share": "{:.1%}",
    "wrong_among_verified": "{:.1%}",
    "verified_among_right": "{:.1%}",
    "silently_wrong": "{:d}",
    "assumption_share": "{:.1%}",
    "waits_to_answer": "{:.2f}",
    "waits_to_verdict": "{:.2f}",
    "valid_execution_rate": "{:.1%}",
    "calls_per_task": "{:.1f}",
    "tokens_per_task": "{:,.0f}",
    "tokens_per_right_answer": "{:,.0f}",
    "median_seconds": "{:.1f}",
    "seconds_per_right_answer": "{:.1f}",
    "cost": "{:.4f}",
}
PROGRAM_FIGURES = FIGURES | {"not_scored": "{:d}", "codebert_score": "{:.3f}", "model_labelled_rubric": "{:.1%}"}
BY_STAGE = {"model_labelled_stages": "{:.1%}", "failures": "{:d}"}

Summaries = dict[str, dict[str, Any]]  # by the heading of each one's column


def summary_table(summaries: Summaries, voice: Voice) -> str:
    rows = [["", *summaries], *(list(row.values()) for row in _rows(summaries, voice))]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    padded = ([cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)] for row in rows)
    return "\n".join("  ".join(row).rstrip() for row in padded)


def comparison_text(comparison: dict[str, Any], voice: Voice) -> str:
    differences = [f"  {key}: {old} → {new}" for key, (old, new) in comparison["differences"].items()]
    gained, lost = len(comparison["gained"]), len(comparison["lost"])
    lines = [
        f"{voice('eval-differences')}:",
        *(differences or [f"  {voice('eval-no-difference')}"]),
        "",
        summary_table(_sides(comparison, voice), voice),
        "",
        voice("eval-gained-and-lost", gained=gained, lost=lost, p=f"{comparison['p_value']:.3f}"),
    ]
    for task in comparison["changed"]:
        lines.append(f"  {task['id']}: {_outcome(task['before'], voice)} → {_outcome(task['after'], voice)}")
    return "\n".join(lines)


def page(results: Results, comparison: dict[str, Any] | None, voice: Voice) -> str:
    """One HTML file, of an evaluation or of how it differs from an earlier one."""
    summaries, tasks, differences = {results.label: results.summary}, results.tasks, None
    if comparison:
        changed = {task["id"] for task in comparison["changed"]}
        summaries, differences = _sides(comparison, voice), comparison["differences"]
        tasks = [task for task in tasks if task.id in changed]
    title = voice("eval-title", suite=results.setup["suite"].rpartition(" ")[0])
    shown = {"summary": _rows(summaries, voice), "tasks": tasks, "differences": differences}
    return render_page("evaluation", voice, title=title, results=results, **shown)


def _sides(comparison: dict[str, Any], voice: Voice) -> Summaries:
    return {voice("eval-before"): comparison["before"], voice("eval-after"): comparison["after"]}


def _rows(summaries: Summaries, voice: Voice) -> list[dict[str, str]]:
    programs = all("not_scored" in summary for summary in summaries.values())
    rows = []
    for key, form in (PROGRAM_FIGURES if programs else FIGURES).items():
        label = voice(f"eval-figure-{key.replace('_', '-')}", suite="programs" if programs else "questions")
        rows.append({"": label} | {name: _cell(summary, key, form, voice) for name, summary in summaries.items()})
    for key, form in BY_STAGE.items():
        counts = {name: summary.get(key, {}) for name, summary in summaries.items()}
        for stage in dict.fromkeys(stage for each in counts.values() for stage in each):
            label = voice(f"eval-figure-{key.replace('_', '-')}", stage=stage)
            rows.append({"": label} | {name: form.format(each.get(stage, 0)) for name, each in counts.items()})
    return rows


def _cell(summary: dict[str, Any], key: str, form: str, voice: Voice) -> str:
    if summary[key] is None:
        return "—"
    figure = form.format(summary[key])
    if bounds := summary.get(f"{key}_interval"):
        return voice("eval-interval", figure=figure, low=f"{bounds[0]:.0%}", high=f"{bounds[1]:.0%}")
    return figure


def _outcome(task: dict[str, Any], voice: Voice) -> str:
    verdict = voice("eval-right" if task["right"] else "eval-wrong" if task["scored"] else "eval-not-scored")
    return f"{verdict}, {task['status']} ({str(task['given'])[:40]})"
