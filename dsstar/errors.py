"""Errors, sorted by who can fix them. Each names the cause and the next step."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dsstar.result import Result


class DSStarError(Exception):
    result: "Result | None" = None  # the run, with its script and trace, if one had begun


class InputError(DSStarError):
    """The data, the question or an option is wrong."""


class SettingsError(DSStarError):
    """A setting, a key, the server's address or the machine is wrong."""


class RunError(DSStarError):
    """The run ended without an answer: the model or its script failed, the budget ran out, or it was cancelled."""
