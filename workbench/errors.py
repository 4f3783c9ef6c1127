"""Errors, sorted by who can fix them. Each message names the cause and the next step."""


class DSStarError(Exception):
    """An error whose message is written for a person."""


class InputError(DSStarError):
    """The user can fix it: a file, a question or an option."""


class SettingsError(DSStarError):
    """The operator can fix it: a setting, a key or the machine."""


class ModelError(DSStarError):
    """The model's provider gave no usable reply."""


class LimitError(DSStarError):
    """A run has spent its budget."""
