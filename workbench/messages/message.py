"""What fixed code has to say, as a code with its values. Having no words, it can be cached and cross the sandbox."""

from collections.abc import Iterable

from msgspec import Struct

MOST_LISTED = 5


class Message(Struct, frozen=True, omit_defaults=True):
    """`code` names an entry of the catalogue in `locales`, and begins with the name of the file that has it."""

    code: str
    values: tuple[tuple[str, "Value"], ...] = ()

    def __str__(self) -> str:
        """In English, as a model is told it. For a person, a `Voice` chooses the language and the next step."""
        from workbench.messages.voice import ENGLISH  # the sandbox words nothing, and may lack the library

        return ENGLISH.say(self)


# A number gets its language's separators, so a year or an ID is given as text. A tuple's items are joined by commas.
Value = str | int | float | Message | tuple[str | Message, ...]


def message(code: str, /, **values: Value) -> Message:
    return Message(code, tuple(values.items()))


def verbatim(text: str) -> Message:
    """Words that are not ours, such as a library's error or a model's reason."""
    return message("common-verbatim", text=text)


def sentences(*parts: Message | None) -> Message:
    """One after another."""
    first, *rest = [part for part in parts if part] or [verbatim("")]
    if not rest:
        return first
    half = len(rest) // 2
    return message("common-sentences", first=sentences(first, *rest[:half]), second=sentences(*rest[half:]))


def listed(items: Iterable[str | Message], most: int = MOST_LISTED) -> Message:
    """The first items, and how many more there are."""
    every = tuple(items)
    return message("common-listed", items=every[:most], more=max(0, len(every) - most))
