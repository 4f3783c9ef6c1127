"""Summaries and comparisons as tables for a person."""

from typing import Any

from prompts.answer import write_answer

ROWS = {
    "tasks": ("Tasks", "{:d}"),
    "accuracy": ("Right (95% interval)", "{:.1%}"),
    "verified_share": ("Verified", "{:.1%}"),
    "wrong_among_verified": ("Wrong among the verified", "{:.1%}"),
    "valid_execution_rate": ("Valid execution", "{:.1%}"),
    "calls_per_task": ("Calls a task", "{:.1f}"),
    "tokens_per_task": ("Tokens a task", "{:,.0f}"),
    "tokens_per_right_answer": ("Tokens a right answer", "{:,.0f}"),
    "median_seconds": ("Median seconds", "{:.1f}"),
    "seconds_per_right_answer": ("Seconds a right answer", "{:.1f}"),
    "cost": ("Cost", "{:.4f}"),
}


def summary_table(summaries: dict[str, dict[str, Any]]) -> str:
    """One column for each named summary."""
    rows = [
        {"": label} | {name: _cell(summary, key, form) for name, summary in summaries.items()}
        for key, (label, form) in ROWS.items()
    ]
    for stage in dict.fromkeys(stage for summary in summaries.values() for stage in summary["failures"]):
        rows.append({"": f"Failed in {stage}"} | {n: str(s["failures"].get(stage, 0)) for n, s in summaries.items()})
    return write_answer(rows, japanese=False)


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
    return f"{'right' if task['right'] else 'wrong'}, {task['status']} ({str(task['given'])[:40]})"
