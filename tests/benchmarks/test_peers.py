import asyncio

import numpy as np
import openai
import pandas as pd
import pytest

from benchmarks.peers.models import hosted
from benchmarks.peers.shim import Shim
from benchmarks.peers.worker import plain


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (np.bool_(True), True),
        (np.array([1, 2]), [1, 2]),
        (pd.DataFrame({"n": [np.int64(7)]}), 7),
        (pd.DataFrame({"name": ["a", "b"]}), ["a", "b"]),
        (pd.DataFrame({"name": ["a", "b"], "n": [1, 2]}), [{"name": "a", "n": 1}, {"name": "b", "n": 2}]),
        (pd.Series([3.5, 1.0], index=[9, 4]), [3.5, 1.0]),
        (pd.Series({"a": 1, "b": 2}), {"a": 1, "b": 2}),
        (pd.Timestamp("2024-03-01"), "2024-03-01 00:00:00"),
        (float("nan"), "nan"),
    ],
)
def test_a_peers_value_becomes_json(value, expected):
    assert plain(value) == expected


def test_the_shim_counts_each_tasks_calls_and_cancels_them(model):
    model.script(smolagents="x = 1")
    request = {"model": "any", "messages": [{"role": "user", "content": "Hi"}]}
    hanging, cancelled = asyncio.Event(), asyncio.Event()

    async def run():
        async def complete_or_hang(body):
            if "stop" not in body:
                return await complete(body)
            hanging.set()
            try:
                await asyncio.Event().wait()
            finally:
                cancelled.set()

        async with hosted(model.url, "stand-in", "smolagents") as complete, Shim(complete_or_hang).serving() as shim:
            with shim.meter() as other, shim.meter() as meter:
                client = openai.AsyncOpenAI(base_url=meter.url, api_key="none")
                reply = await client.chat.completions.create(**request)
                second = asyncio.create_task(client.chat.completions.create(**request, stop=["."]))
                await hanging.wait()
            with pytest.raises(openai.BadRequestError):
                await second
            await client.close()
        assert reply.choices[0].message.content == "x = 1" and cancelled.is_set()
        assert (meter.usage.calls, meter.usage.input_tokens, meter.usage.output_tokens) == (2, 100, 10)
        assert other.usage.calls == 0

    asyncio.run(run())
