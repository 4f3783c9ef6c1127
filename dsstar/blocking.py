"""Plain forms of async calls. They work where an event loop is already running, as in a notebook."""

import asyncio
import contextlib
import contextvars
import functools
import queue
import threading
from collections.abc import Callable, Coroutine
from typing import Any, ParamSpec, TypeVar

from dsstar.errors import DSStarError

P = ParamSpec("P")
T = TypeVar("T")

WAKE_SECONDS = 0.2  # on Windows, Ctrl-C does not end a wait

_inbox: contextvars.ContextVar["queue.SimpleQueue[Callable[[], object] | None]"] = contextvars.ContextVar("inbox")


def blocking(function: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, T]:
    @functools.wraps(function)
    def call(*arguments: P.args, **options: P.kwargs) -> T:
        try:
            return wait_for(function(*arguments, **options))
        except DSStarError as error:  # its words say it all, and a notebook would print a page of our code above them
            raise error.with_traceback(None) from None

    call.__name__ = function.__name__.removesuffix("_async")
    return call


def wait_for(work: Coroutine[Any, Any, T]) -> T:
    """Do `work` on a loop of its own. An interrupt cancels it, and is raised once it has stopped."""
    inbox: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
    context, loop = contextvars.copy_context(), asyncio.new_event_loop()
    context.run(_inbox.set, inbox)
    task = loop.create_task(work, context=context)

    def run() -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(asyncio.wait([task]))
        finally:
            inbox.put(None)

    thread = threading.Thread(target=run, name="dsstar", daemon=True)
    thread.start()
    try:
        _serve(inbox)
    except BaseException:
        with contextlib.suppress(RuntimeError):  # it has just ended
            loop.call_soon_threadsafe(task.cancel)
        thread.join()
        raise
    return task.result()


def in_callers_thread(function: Callable[P, object], *arguments: P.args, **options: P.kwargs) -> None:
    """Displays and the caller's own functions may work in no other."""
    if inbox := _inbox.get(None):
        inbox.put(functools.partial(function, *arguments, **options))
    else:
        function(*arguments, **options)


def _serve(inbox: "queue.SimpleQueue[Callable[[], object] | None]") -> None:
    while True:
        try:
            errand = inbox.get(timeout=WAKE_SECONDS)
        except queue.Empty:
            continue
        if errand is None:
            return
        errand()
