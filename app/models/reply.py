"""One reply while it is being written: chooses its tokens, and knows when it ends."""

import numpy as np
from numpy.typing import NDArray

from app.models.llama import Llama
from app.models.request import ModelReply, ModelRequest
from workbench.errors import ModelError

TOP_K = 40  # sampling chooses among this many tokens,
TOP_P = 0.95  # and of those among the likeliest that together reach this probability


class Reply:
    def __init__(self, llama: Llama, request: ModelRequest, prompt: list[int]) -> None:
        if len(prompt) >= llama.context_tokens:
            raise ModelError("embedded-prompt-too-long", tokens=len(prompt), context=llama.context_tokens)
        self._llama, self._request = llama, request
        self._random = np.random.default_rng(request.seed % 2**64)
        self._stops = [stop.encode() for stop in request.stop if stop]
        self._written = b""
        self._surprises = [(request.prefill, 0.0)]
        self._input_tokens, self._output_tokens = len(prompt), 0
        self._max_tokens = min(request.max_tokens, llama.context_tokens - len(prompt))
        self.tokens = list(prompt)
        self.most_tokens = len(prompt) + self._max_tokens
        self.cached_tokens = 0
        self.result: ModelReply | None = None
        # A prefill such as "result = " ends where the model would never end a token: it writes " df" as one. So the
        # last token is taken back, and the first token of the reply has to begin with its text.
        self._taken_back: int | None = None
        if request.prefill and len(prompt) > 1 and request.prefill.encode().endswith(llama.piece(prompt[-1])):
            self._taken_back = self.tokens.pop()

    @property
    def begun(self) -> bool:
        return self._output_tokens > 0

    def extend(self, logits: NDArray[np.float32]) -> None:
        """Chooses the next token and appends it. Sets `result` if it ends the reply."""
        if self._taken_back is None:
            token = self._choose(logits) if self._request.temperature > 0 else int(logits.argmax())
            piece, surprise = self._llama.piece(token), _surprise(logits, token)
        else:
            start = self._llama.piece(self._taken_back)
            fitting = [token for token in _likeliest(logits) if self._llama.piece(token).startswith(start)]
            token = self._choose(logits, fitting or [self._taken_back])
            piece, surprise, self._taken_back = self._llama.piece(token)[len(start) :], 0.0, None
        self._written += piece
        self._surprises.append((piece.decode(errors="replace"), round(surprise, 3)))
        self.tokens.append(token)
        self._output_tokens += 1

        ends = [self._written.index(stop) + len(stop) for stop in self._stops if stop in self._written]
        complete = bool(ends) or self._llama.ends_reply(token)
        if complete or self._output_tokens >= self._max_tokens:
            self.result = ModelReply(
                text=self._request.prefill + self._written[: min(ends, default=None)].decode(errors="replace"),
                input_tokens=self._input_tokens,
                output_tokens=self._output_tokens,
                cached_tokens=self.cached_tokens,
                truncated=not complete,
                surprises=self._surprises,
            )

    def _choose(self, logits: NDArray[np.float32], candidates: list[int] | None = None) -> int:
        candidates = candidates or _likeliest(logits)
        if self._request.temperature <= 0:
            return candidates[0]
        weights = np.exp((logits[candidates].astype(float) - logits[candidates[0]]) / self._request.temperature)
        weights[weights.cumsum() - weights > TOP_P * weights.sum()] = 0
        return int(self._random.choice(candidates, p=weights / weights.sum()))


def _surprise(logits: NDArray[np.float32], token: int) -> float:
    return float(np.log(np.exp(logits - (top := logits.max())).sum()) + top - logits[token])


def _likeliest(logits: NDArray[np.float32]) -> list[int]:
    top = np.argpartition(logits, -TOP_K)[-TOP_K:]
    return [int(token) for token in top[np.argsort(-logits[top])]]
