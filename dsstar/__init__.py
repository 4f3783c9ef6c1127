"""Ask a question about data; get a checked answer and its execution path.

    >>> import dsstar
    >>> result = dsstar.ask("Which region sold the most?", "sales.csv")
    >>> result.status, result.value

The functions do their work in an engine process, which starts with the first call and ends with this process.
`Client` has the same calls against a server.
"""

import importlib
from typing import TYPE_CHECKING

from dsstar.errors import DSStarError, InputError, RunError, SettingsError

if TYPE_CHECKING:
    from dsstar.client import Client
    from dsstar.local import (
        as_tool,
        ask,
        ask_async,
        close,
        describe,
        describe_async,
        forecast,
        forecast_async,
        predict,
        predict_async,
        replay,
        replay_async,
        report,
        report_async,
        train,
        train_async,
    )
    from dsstar.records import Event
    from dsstar.result import Result

    __version__: str
else:

    def __getattr__(name):
        """Each name is imported at its first use, so that the command and `import dsstar` start at once."""
        if name == "__version__":
            return importlib.import_module("importlib.metadata").version("dsstar")
        if name not in __all__:
            raise AttributeError(f"module 'dsstar' has no attribute {name!r}")
        module = {"Client": "client", "Event": "records", "Result": "result"}.get(name, "local")
        return getattr(importlib.import_module(f"dsstar.{module}"), name)

    def __dir__():
        return __all__


__all__ = [
    "Client",
    "DSStarError",
    "Event",
    "InputError",
    "Result",
    "RunError",
    "SettingsError",
    "as_tool",
    "ask",
    "ask_async",
    "close",
    "describe",
    "describe_async",
    "forecast",
    "forecast_async",
    "predict",
    "predict_async",
    "replay",
    "replay_async",
    "report",
    "report_async",
    "train",
    "train_async",
]
