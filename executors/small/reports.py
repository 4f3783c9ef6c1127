"""The embedded model in a report and in a training: how much it is asked for, and how its replies are begun."""

import dataclasses

from executors.small.wording import FENCE
from prompts.prompt import Prompt
from prompts.reporting import ReportStyle

# Each question takes it some ten seconds. It drafts no summary, since its verdict on a sentence would be no evidence.
STYLE = ReportStyle(most_questions=4, drafts=0)


def steered(template: str, prompt: Prompt, items: int) -> Prompt:
    """Its reply is begun for it, and ends with the last item that was asked for."""
    listing = ("1.", [f"\n{items + 1}."], 50 * items)
    prefill, stop, max_tokens = {
        "report/splitter": listing,
        "report/reviewer": listing,
        "modeling/planner": ("To be predicted:", ["\n\n"], 80),
        "modeling/engineer": (f"{FENCE}df[", ["```"], 160),
        "modeling/writer": ("", ["\n\n"], 200),
    }[template]
    return dataclasses.replace(prompt, prefill=prefill, stop=stop, max_tokens=max_tokens)
