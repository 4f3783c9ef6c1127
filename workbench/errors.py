"""Errors, sorted by who can fix them. Each message names the cause and the next step."""

from workbench.messages.message import Message, Value, message


class DSStarError(Exception):
    """An error for a person: a code of the catalogue with its values, or a whole message."""

    def __init__(self, said: str | Message, /, **values: Value) -> None:
        self.message = message(said, **values) if isinstance(said, str) else said
        super().__init__(self.message)

    def __str__(self) -> str:
        return str(self.message)


class InputError(DSStarError):
    """The user can fix it: a file, a question or an option."""


class SettingsError(DSStarError):
    """The operator can fix it: a setting, a key or the machine."""


class ModelError(DSStarError):
    """The model's provider gave no usable reply."""


class LimitError(DSStarError):
    """A run has spent its budget."""
