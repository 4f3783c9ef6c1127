import asyncio

import numpy as np
import openai
import pandas as pd
import pytest

from benchmarks.peers.shim import Shim
from benchmarks.peers.worker import plain
from executors.model import ModelReply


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


def test_the_shim_counts_calls_and_cancels_them():
    class Model:
        hanging, cancelled = asyncio.Event(), False

        async def complete(self, request):
            if request.stop:
                return ModelReply(text="x = 1</code>", input_tokens=5, output_tokens=3)
            self.hanging.set()
            try:
                await asyncio.Event().wait()
            finally:
                self.cancelled = True

    async def run():
        model = Model()
        shim = Shim(model)
        async with shim.serving() as url, openai.AsyncOpenAI(base_url=url, api_key="none") as client:
            request = {"model": "m", "messages": [{"role": "user", "content": [{"type": "text", "text": "Hi"}]}]}
            reply = await client.chat.completions.create(**request, stop=["</code>"])
            assert reply.choices[0].message.content == "x = 1"
            second = asyncio.create_task(client.chat.completions.create(**request))
            await model.hanging.wait()
            shim.cancel()
            with pytest.raises(openai.BadRequestError):
                await second
        assert model.cancelled
        assert shim.usage == {"calls": 2, "input_tokens": 5, "output_tokens": 3}

    asyncio.run(run())
