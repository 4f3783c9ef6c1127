"""A peer's model, as a function from a Chat Completions request to its response."""

import os
import time
from contextlib import asynccontextmanager, closing

import openai

MOST_TOKENS = 2048  # of one reply of the embedded model


@asynccontextmanager
async def hosted(url, name, peer):
    key, headers = os.environ.get("OPENAI_API_KEY", "none"), {"X-DSStar-Role": peer}
    async with openai.AsyncOpenAI(base_url=url, api_key=key, default_headers=headers, timeout=None) as client:

        async def complete(body):
            return await client.post("/chat/completions", body=body | {"model": name}, cast_to=object)

        yield complete


@asynccontextmanager
async def embedded(name, cache, threads):
    from app.models.embedded import EmbeddedModel
    from app.models.request import ModelRequest, Turn
    from workbench.limits import Limits

    def turn(message, first):
        content = message.get("content") or ""
        if isinstance(content, list):
            content = "\n".join(part.get("text", "") for part in content)
        # Chat templates drop a system message that is not the first.
        known = message["role"] == "assistant" or (message["role"] == "system" and first)
        return Turn(role=message["role"] if known else "user", content=content)

    async def complete(body):
        stop = body.get("stop") or []
        request = ModelRequest(
            role="peer",
            messages=[turn(message, first=index == 0) for index, message in enumerate(body["messages"])],
            stop=[stop] if isinstance(stop, str) else stop,
            max_tokens=min(body.get("max_tokens") or MOST_TOKENS, MOST_TOKENS),
            temperature=body.get("temperature") or 0,
        )
        reply = await model.complete(request)
        ending = next((stop for stop in request.stop if reply.text.endswith(stop)), "")  # OpenAI leaves it out
        message = {"role": "assistant", "content": reply.text.removesuffix(ending)}
        return {
            "id": "embedded",
            "object": "chat.completion",
            "created": int(time.time()),
            "model": name,
            "choices": [{"index": 0, "message": message, "finish_reason": "length" if reply.truncated else "stop"}],
            "usage": {
                "prompt_tokens": reply.input_tokens,
                "completion_tokens": reply.output_tokens,
                "total_tokens": reply.input_tokens + reply.output_tokens,
            },
        }

    limits = Limits(model_timeout=float("inf"))  # --seconds is the only limit
    with closing(EmbeddedModel(name, limits, cache=cache, threads=threads)) as model:
        await model.load()
        yield complete
