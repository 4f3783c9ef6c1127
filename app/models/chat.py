"""Turns messages into tokens, through the model's own chat template."""

import re
from typing import NoReturn

from jinja2 import TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from app.models.llama import Llama
from app.models.request import Turn
from workbench.errors import SettingsError

# The template never sees a message's text, only this mark in its place. So no text can steer the template or pass
# for one of its control tokens.
MARK = "\ue000{}\ue001"
MARKED = re.compile(MARK.format(r"(\d+)"))
PLAIN_SYSTEM = "/system_override"  # makes SmolLM3's template leave out its dated preamble


class Chat:
    def __init__(self, llama: Llama) -> None:
        self._llama = llama
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        # `generation` is a tag of Transformers that marks text for training and prints nothing.
        source = re.sub(r"(\{%-?\s*)endgeneration", r"\1endif", llama.template)
        source = re.sub(r"(\{%-?\s*)generation\b", r"\1if true", source)
        try:
            self._template = environment.from_string(source)
        except TemplateError as error:
            raise SettingsError("embedded-template-unreadable", cause=str(error)) from error

    def tokens(self, messages: list[Turn], prefill: str = "") -> list[int]:
        """The prompt for the reply to `messages`, with thinking off, up to the end of `prefill`."""
        texts = [turn.content for turn in messages] + [prefill]
        frame = self._frame(messages) + MARK.format(len(messages))
        controls = {
            self._text(token): token
            for token in self._llama.tokenize(frame, control=True)
            if self._llama.is_control(token)
        }
        tokens = []
        for part in re.split(f"({'|'.join(map(re.escape, controls))})", frame) if controls else [frame]:
            if part in controls:
                tokens.append(controls[part])
            else:
                tokens += self._llama.tokenize(MARKED.sub(lambda mark: texts[int(mark[1])], part))
        if self._llama.wants_bos and tokens[:1] != [self._llama.bos]:
            tokens.insert(0, self._llama.bos)
        return tokens

    def _frame(self, messages: list[Turn]) -> str:
        marked = [{"role": turn.role, "content": MARK.format(index)} for index, turn in enumerate(messages)]
        if PLAIN_SYSTEM in self._llama.template and marked[0]["role"] == "system":
            marked[0]["content"] += PLAIN_SYSTEM
        try:
            return self._template.render(
                messages=marked,
                add_generation_prompt=True,
                enable_thinking=False,
                bos_token=self._text(self._llama.bos),
                eos_token=self._text(self._llama.eos),
                strftime_now=lambda pattern: "",  # a date would make every cached prefix stale at midnight
                raise_exception=_refuse,
            )
        except TemplateError as error:
            raise SettingsError("embedded-template-refused", cause=str(error)) from error

    def _text(self, token: int) -> str:
        return self._llama.piece(token, control=True).decode()


def _refuse(reason: str) -> NoReturn:
    raise TemplateError(reason)
