"""Chat middleware that gives a hosted model stand-ins for private values, and turns them back in its reply."""

import copy
from collections.abc import Awaitable, Callable, Iterator
from typing import Any

from agent_framework import ChatContext, ChatMiddleware, ChatResponse, Content, Message

from workbench.privacy.mask import Mask
from workbench.privacy.revealing import reveal, reveal_fields

INSTRUCTION = (
    "Private values are shown as stand-ins such as EMAIL_abcdef@example.com, PHONE_abcdef[090-xxxx-xxxx] or"
    " HIDDEN_abcdef; x is a digit. The data holds the real values. Copy a stand-in whole to mean its value: in quotes"
    " for text, bare for a number. It becomes that value before a script runs or the user reads it,"
    " so it is a full answer. A figure that happens to equal a private value is replaced too."
)


class Masking(ChatMiddleware):
    def __init__(self, mask: Mask) -> None:
        self._mask = mask

    async def process(self, context: ChatContext, call_next: Callable[[], Awaitable[None]]) -> None:
        assert not context.stream, "a stand-in could be split between two pieces of a stream"
        messages, options = context.messages, context.options
        await self._hide(context)
        try:
            await call_next()
        finally:
            context.messages, context.options = messages, options
        if isinstance(context.result, ChatResponse):
            for content in (content for message in context.result.messages for content in message.contents):
                self._reveal(content)

    async def _hide(self, context: ChatContext) -> None:
        """In copies: the caller's own messages are its history, and keep the real values."""
        messages = [_copied(message) for message in context.messages]
        options = dict(context.options or {})
        places = [place for message in messages for content in message.contents for place in _texts(content)]
        if options.get("instructions"):
            places.append((options, "instructions"))
        texts = [holder[key] for holder, key in places]
        hidden = await self._mask.hide(texts)
        if hidden == texts:
            return
        for (holder, key), text in zip(places, hidden, strict=True):
            holder[key] = text
        if options.get("instructions"):
            options["instructions"] += f"\n{INSTRUCTION}"
        elif messages[0].role == "system":  # some servers take only one
            messages[0].contents = [Content.from_text(f"{messages[0].text}\n{INSTRUCTION}")]
        else:
            options["instructions"] = INSTRUCTION
        context.messages, context.options = messages, options

    def _reveal(self, content: Content) -> None:
        standins = self._mask.standins
        if content.type == "text" and content.text:
            content.text = reveal(content.text, standins)
        elif isinstance(content.arguments, str):
            content.arguments = reveal(content.arguments, standins)
        elif content.arguments:
            content.arguments = reveal_fields(dict(content.arguments), standins)


def _copied(message: Message) -> Message:
    twin = copy.copy(message)
    twin.contents = copy.deepcopy(message.contents)
    return twin


def _texts(content: Content) -> Iterator[tuple[Any, Any]]:
    """Each string that is sent, as what holds it and its key there."""
    fields = vars(content)
    for name in ("text", "result", "arguments"):
        yield from _strings(fields, name)
    for item in content.items or []:
        yield from _texts(item)


def _strings(holder: Any, key: Any) -> Iterator[tuple[Any, Any]]:
    value = holder[key]
    if isinstance(value, str):
        yield holder, key
    elif isinstance(value, dict | list):
        for inner in value if isinstance(value, dict) else range(len(value)):
            yield from _strings(value, inner)
