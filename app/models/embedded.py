"""The embedded model: llama.cpp in this process, with no key and no server."""

import asyncio
import importlib.util
import os
import sys
import threading
from concurrent.futures import Future
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from app.models.request import ModelReply, ModelRequest
from executors.model import Profile
from workbench.errors import SettingsError
from workbench.limits import Limits

if TYPE_CHECKING:
    from agent_framework import ChatMiddleware

    from app.models.embedded_client import EmbeddedClient
    from app.models.engine import Engine

LOCAL_EXTRA = ["llama_cpp", "huggingface_hub", "gguf", "safetensors", "ml_dtypes", "psutil"]


class EmbeddedModel:
    """A `Model` for `source`: a GGUF path, a hub repository of safetensors or GGUF files, or `repository:file`.

    The state of each system message is saved under `cache`, so system messages must hold no user data.
    """

    def __init__(
        self, source: str, limits: Limits, *, cache: Path, context_tokens: int = 16384, threads: int | None = None
    ) -> None:
        self.profile = Profile(name=source, context_tokens=context_tokens, provider="llama.cpp", small=True)
        self._source, self._limits, self._cache, self._threads = source, limits, cache, threads
        self._lock = threading.Lock()
        self._loading: Future[Engine] | None = None

    @cached_property
    def client(self) -> "EmbeddedClient":
        from app.models.embedded_client import EmbeddedClient  # so that the weights can load while this is imported

        return EmbeddedClient(self.complete)

    def middleware(self, role: str) -> list["ChatMiddleware"]:
        return []

    def ready(self) -> bool:
        """Whether the weights are on disk. Raises `SettingsError` if the `local` extra is not installed."""
        _require_extra()
        from app.models import weights

        return weights.location(self._source).is_file()

    async def load(self) -> None:
        """Downloads, converts and loads the model, unless that is done. Lowers the profile's context to the model's."""
        await self._engine()

    async def complete(self, request: ModelRequest) -> ModelReply:
        engine = await self._engine()
        return await asyncio.wrap_future(engine.submit(request))

    async def forget(self) -> None:
        """Drops every cached prefix that no request is using, the saved ones included."""
        engine = await self._engine()
        await asyncio.wrap_future(engine.forget())

    def close(self) -> None:
        """Ends unfinished requests with `ModelError` and frees the memory. A later request loads the model again."""
        with self._lock:
            loading, self._loading = self._loading, None
        if loading:
            loading.add_done_callback(lambda done: None if done.exception() else done.result().close())

    async def _engine(self) -> "Engine":
        with self._lock:
            if self._loading is None or (self._loading.done() and self._loading.exception()):
                self._loading = Future()
                self._loading.set_running_or_notify_cancel()  # one caller's cancellation must not reach the others
                # A daemon, so that Ctrl-C need not wait for a download.
                threading.Thread(target=self._load, args=[self._loading], name="dsstar-load", daemon=True).start()
            loading = self._loading
        return await asyncio.wrap_future(loading)

    def _load(self, loading: "Future[Engine]") -> None:
        try:
            _require_extra()
            # Read as llama.cpp is imported. By default its threads spin for milliseconds while they wait for each
            # other, which makes it many times slower whenever a script or another program takes a core.
            os.environ.setdefault("GOMP_SPINCOUNT", "1000")
            from app.models import weights
            from app.models.engine import Engine

            file = weights.fetch(self._source)
            engine = Engine(file, self._limits, self._cache, self.profile.context_tokens, self._threads or _cores())
        except Exception as error:
            loading.set_exception(error)
        else:
            self.profile.context_tokens = engine.context_tokens
            loading.set_result(engine)


def _require_extra() -> None:
    if not all(importlib.util.find_spec(module) for module in LOCAL_EXTRA):
        raise SettingsError("embedded-not-installed")


def _cores() -> int:
    import psutil  # of the `local` extra

    # llama.cpp's threads wait for each other at every step, so two on one core are slower than one.
    cores = psutil.cpu_count(logical=False) or 1
    return min(cores, len(os.sched_getaffinity(0))) if sys.platform == "linux" else cores
