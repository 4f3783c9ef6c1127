"""The example on the warm embedded model, beside one bare call that writes its script from the same description.

Neither side has the description cached. Both answers are checked against pandas.
Usage: python -m benchmarks.example_speed
"""

import asyncio
import json
import math
import tempfile
import time
from pathlib import Path

from app.data.workspaces import Workspaces
from app.models.request import ModelRequest, Turn
from app.runs.analyst import Analyst
from app.settings import Settings
from examples import retail
from executors.budget import description_tokens
from executors.record import Question
from prompts import replies


def holds_totals(value, totals):
    """Whether every category's total is somewhere in `value`."""
    numbers = []
    json.loads(json.dumps(value), parse_float=lambda text: numbers.append(float(text)))
    return all(any(math.isclose(number, total, abs_tol=0.01) for number in numbers) for total in totals)


async def warm_up(analyst, other):
    """Leave the engine with nothing but what a question on another file leaves."""
    await analyst.model.forget()
    await analyst.ask(Question(query="What is the largest n?", effort="fast"), [other])


async def main(folder):
    (table := retail.transactions()).to_csv(path := folder / "retail.csv", index=False)
    (other := folder / "other.csv").write_text("name,n\na,1\nb,2\n")
    totals = table.groupby("category")["total_amount"].sum()
    settings = Settings(dsstar_home=folder / "home", openai_model=None, azure_openai_model=None)
    analyst = Analyst(settings, Workspaces(settings, long_lived=True))
    workspace = analyst.workspaces.open([path])
    try:
        for query in (retail.QUESTION, retail.QUESTION_IN_ENGLISH):
            told = await workspace.describe(
                query, description_tokens(analyst.model.profile, settings.limits), terse=True
            )
            prompt = f"{told.text}\n\n{query}\n\nWrite a short pandas script. df is loaded. Put the answer in `result`."
            request = ModelRequest(messages=[Turn(role="user", content=prompt)], prefill="```python\n", stop=["```"])
            await warm_up(analyst, other)
            started = time.perf_counter()
            reply = await analyst.model.complete(request)
            bare = time.perf_counter() - started
            right = holds_totals(
                json.loads((await workspace.runner.execute(workspace.source, replies.code(reply.text))).value), totals
            )
            print(f"{query}\n  bare call {bare:5.1f} s, {reply.output_tokens} tokens written, right: {right}")
            for effort in ("fast", "standard"):
                await warm_up(analyst, other)
                run = await analyst.ask(Question(query=query, effort=effort), [path])
                seconds, right = run.usage.seconds, holds_totals(run.value, totals)
                print(f"  {effort:<9} {seconds:5.1f} s, {seconds / bare:.2f}x, {run.status}, right: {right}")
    finally:
        await analyst.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
