"""Serves the embedded model as Chat Completions on loopback, and counts what a peer uses."""

import asyncio
import socket
import time
from contextlib import asynccontextmanager

import uvicorn
from fastapi import FastAPI
from fastapi.responses import JSONResponse

from executors.model import ModelRequest, Turn
from workbench.errors import ModelError


class Shim:
    def __init__(self, model):
        self._model = model
        self._calls = set()
        self.begin()

    def begin(self, max_tokens=2048):
        """Starts counting afresh."""
        self.usage = {"calls": 0, "input_tokens": 0, "output_tokens": 0}
        self._max_tokens = max_tokens
        self._open = True

    def cancel(self):
        """Stops the generation of every unfinished call, and refuses more until `begin`."""
        self._open = False
        for call in self._calls:
            call.cancel()

    @asynccontextmanager
    async def serving(self):
        """Yields the base URL."""
        app = FastAPI()
        app.post("/v1/chat/completions")(self._complete)
        server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
        with socket.create_server(("127.0.0.1", 0)) as listener:
            task = asyncio.create_task(server.serve([listener]))
            try:
                yield f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
            finally:
                self.cancel()
                server.should_exit = True
                await task

    async def _complete(self, body: dict):
        if not self._open or body.get("stream") or body.get("tools"):
            return refusal("The task is over, or the request asks for a stream or for tools.")
        stop = body.get("stop") or []
        request = ModelRequest(
            role="peer",
            messages=[turn(message, first=index == 0) for index, message in enumerate(body["messages"])],
            stop=[stop] if isinstance(stop, str) else stop,
            max_tokens=min(body.get("max_tokens") or self._max_tokens, self._max_tokens),
            temperature=body.get("temperature") or 0,
        )
        usage = self.usage
        usage["calls"] += 1
        call = asyncio.create_task(self._model.complete(request))
        self._calls.add(call)
        call.add_done_callback(self._calls.discard)
        try:
            reply = await call
        except (ModelError, asyncio.CancelledError) as error:
            return refusal(str(error) or "The task is over.")
        usage["input_tokens"] += reply.input_tokens
        usage["output_tokens"] += reply.output_tokens
        ending = next((stop for stop in request.stop if reply.text.endswith(stop)), "")  # OpenAI leaves it out
        message = {"role": "assistant", "content": reply.text.removesuffix(ending)}
        return {
            "id": f"call-{usage['calls']}",
            "object": "chat.completion",
            "created": int(time.time()),
            "model": body["model"],
            "choices": [{"index": 0, "message": message, "finish_reason": "length" if reply.truncated else "stop"}],
            "usage": {
                "prompt_tokens": reply.input_tokens,
                "completion_tokens": reply.output_tokens,
                "total_tokens": reply.input_tokens + reply.output_tokens,
            },
        }


def turn(message, first):
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "\n".join(part.get("text", "") for part in content)
    # Chat templates drop a system message that is not the first.
    known = message["role"] == "assistant" or (message["role"] == "system" and first)
    return Turn(role=message["role"] if known else "user", content=content)


def refusal(message):
    return JSONResponse({"error": {"message": message}}, 400)
