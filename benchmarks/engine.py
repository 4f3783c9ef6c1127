"""Times the embedded engine: `python -m benchmarks.engine`."""

import argparse
import asyncio
import tempfile
import time
from contextlib import closing
from pathlib import Path

from app.models.embedded import EmbeddedModel
from app.models.request import ModelRequest, Turn
from workbench.limits import Limits

RULES = "Write short pandas code with no comments. `df` is loaded. Put the answer in `result`."
COLUMNS = "\n".join(
    [
        "- product_category: text, such as Books, Garden, Toys",
        "- store_region: text, such as North, South",
        "- customer_id: integer, 1 to 9000",
        "- order_date: date, 2023-01-01 to 2024-12-31",
        "- total_amount: number, 1.5 to 980.0",
        "- discount_rate: number, 0 to 0.3",
        *(f"- survey_answer_{number}: integer, 1 to 5, some are missing" for number in range(30)),
    ]
)
QUESTIONS = [
    "For each region, which category has the highest revenue among discounted orders?",
    "What share of customers ordered in both 2023 and 2024?",
]


def request(question):
    messages = [Turn(role="system", content=RULES), Turn(role="user", content=f"Columns:\n{COLUMNS}\n\n{question}")]
    return ModelRequest(messages=messages, prefill="```python\n", stop=["```"], max_tokens=100)


async def timed(label, model, requests, together=False):
    started = time.perf_counter()
    if together:
        replies = await asyncio.gather(*map(model.complete, requests))
    else:
        replies = [await model.complete(request) for request in requests]
    seconds = time.perf_counter() - started
    read = sum(reply.input_tokens - reply.cached_tokens for reply in replies)
    written = sum(reply.output_tokens for reply in replies)
    rate = max(read, written) / seconds
    print(f"{label:42} {read:4} read {written:4} written {seconds:5.1f} s {rate:4.0f} tokens/s", flush=True)
    return replies


async def warm(model, requests):
    for request in requests:
        await model.complete(request.model_copy(update={"max_tokens": 1}))


async def measure(model):
    started = time.perf_counter()
    await model.load()
    print(f"Loaded in {time.perf_counter() - started:.1f} s")
    scripts = [request(question) for question in QUESTIONS]
    await timed("Read a prompt", model, [scripts[0].model_copy(update={"max_tokens": 1})])
    await warm(model, scripts)
    [script, _] = await timed("Two scripts in turn", model, scripts)
    await timed("Two scripts at once", model, scripts, together=True)
    repair = [request(f"{script.text}\nChange this script so that it leaves out the category Toys.")]
    await warm(model, repair)
    await timed("A repair", model, repair)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM3-3B")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as cache,
        closing(EmbeddedModel(options.model, Limits(), cache=Path(cache), threads=options.threads)) as model,
    ):
        asyncio.run(measure(model))


if __name__ == "__main__":
    main()
