"""Logs: one JSON object a line on standard error, with the ID of the run at hand and without any secret."""

import json
import logging
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from urllib.parse import unquote

from pydantic import SecretStr

from app.settings import Settings, listed, reveal

current_run: ContextVar[str | None] = ContextVar("current_run", default=None)

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}
_SHORTEST_SECRET = 4  # masking anything shorter would wreck the log, and show the secret by the gaps


def start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Lines(_secrets(settings)))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("app").setLevel(settings.dsstar_log_level.upper())
    logging.captureWarnings(True)
    # DBOS adds a handler in a format of its own to a logger that has none.
    logging.getLogger("dbos").addHandler(logging.NullHandler())
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # it quotes the bytes of a bad request
    logging.raiseExceptions = False  # a full disk must not turn each record into a traceback


class _Lines(logging.Formatter):
    def __init__(self, secrets: list[str]) -> None:
        super().__init__()
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": self._masked(record.getMessage()),
            "run_id": current_run.get(),
            **{name: value for name, value in vars(record).items() if name not in _STANDARD},
        }
        if record.exc_info and record.exc_info[0]:
            # Where it happened, but not the exception's words: they may quote a cell, a question or a key.
            line["error"] = record.exc_info[0].__name__
            line["traceback"] = "".join(traceback.format_tb(record.exc_info[2]))
        return json.dumps({name: value for name, value in line.items() if value not in (None, "")}, default=str)

    def _masked(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text


def _secrets(settings: Settings) -> list[str]:
    secrets = [value.get_secret_value() for _, value in settings if isinstance(value, SecretStr)]
    secrets += [entry.partition(":")[2] for entry in listed(reveal(settings.dsstar_api_keys))]
    password = (reveal(settings.dsstar_database_url) or "").rpartition("@")[0].partition("//")[2].partition(":")[2]
    secrets += [password, unquote(password)]
    return sorted((secret for secret in secrets if len(secret) >= _SHORTEST_SECRET), key=len, reverse=True)
