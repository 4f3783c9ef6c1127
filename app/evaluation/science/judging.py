"""What takes a model's judgement: whether a figure matches the gold one, and how much of a rubric a program meets."""

import asyncio
import json
import statistics
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agent_framework import Content

from executors.model import Model, reply_to
from prompts import replies
from prompts.render import render
from workbench.errors import InputError, ModelError
from workbench.text.tokens import clip

SCORES = 3  # of each figure; a scoring script passes their mean from 60
STAGES = {
    "data_loading": "loading",
    "data_processing": "processing",
    "modeling_or_analysis_or_visualization": "modelling or visualisation",
    "output_formatting": "formatting",
    "output_saving": "saving",
}


@dataclass
class Judge:
    model: Model

    async def figures(self, made: str, gold: str) -> tuple[list[str], float] | None:
        """The replies and their mean score, from two pictures in base 64. None unless every reply has a score."""
        # "/9j/" is how a JPEG file begins.
        images = [
            f"data:image/{'jpeg' if image.startswith('/9j/') else 'png'};base64,{image}" for image in (made, gold)
        ]
        contents: list[str | Content] = [render("judge"), *map(Content.from_uri, images)]
        texts = await asyncio.gather(*(self._ask("judge", *contents) for _ in range(SCORES)))
        scores = [score for text in texts if (score := replies.score(text)) is not None]
        return (list(texts), statistics.mean(scores)) if len(scores) == SCORES else None

    async def rubric(self, path: Path, task: str, program: str) -> dict[str, tuple[float, float]] | None:
        """The points that were earned and possible in each stage. None unless the reply marks every item."""
        try:
            rubric = json.loads(path.read_bytes())
            items = [
                (stage, i["description"], float(i["points"]))
                for key, stage in STAGES.items()
                for i in rubric.get(key, [])
            ]
        except (ValueError, KeyError, TypeError, AttributeError):
            raise InputError("eval-bad-rubric", path=str(path)) from None
        text = render(
            "grader",
            task=task,
            program=clip(program, self.model.profile.context_tokens // 2),
            items=[i[1] for i in items],
        )
        marks = replies.marks(await self._ask("grader", text, prefill="1:", max_tokens=8 * len(items)))
        if not items or not marks.keys() >= set(range(1, len(items) + 1)):
            return None
        points = dict.fromkeys((stage for stage, _, _ in items), (0.0, 0.0))
        for number, (stage, _, worth) in enumerate(items, 1):
            points[stage] = (points[stage][0] + worth * marks[number], points[stage][1] + worth)
        return points

    async def _ask(self, role: str, *contents: str | Content, **options: Any) -> str:
        try:
            return await reply_to(self.model, role, *contents, **options)
        except ModelError:
            return ""
