"""What the model has already read, kept so that it need not read it again.

llama.cpp's attention pays for every cell in its cache, whichever sequence owns it. So that cache holds running
requests only. What they computed is copied out in blocks, and back in for a prompt that begins the same way.
"""

import contextlib
import hashlib
import logging
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from app.models.llama import BLOCK_TOKENS, Llama
from workbench.limits import MB, Limits

Tokens = Sequence[int] | NDArray[np.int64]


def common_length(first: Tokens, second: Tokens) -> int:
    length = min(len(first), len(second))
    differences = np.flatnonzero(np.not_equal(first[:length], second[:length]))
    return int(differences[0]) if differences.size else length


@dataclass(eq=False)
class Block:
    """The state of `tokens[start:]`, which holds only after `tokens[:start]`."""

    tokens: NDArray[np.int64]
    start: int
    state: NDArray[np.uint8]


class Prefixes:
    def __init__(self, llama: Llama, limits: Limits, folder: Path) -> None:
        self._llama, self._limits, self._folder = llama, limits, folder
        self._blocks: list[Block] = []  # least recently used first

    def recall(self, sequence: int, tokens: list[int], system: int, running: Mapping[int, list[int]]) -> int:
        """Gives the empty `sequence` as much of `tokens` as is known, and returns how many that are.

        The first `system` tokens may be on disk. `running` has the tokens that other sequences hold.
        """
        length, source = max(((common_length(tokens, held), other) for other, held in running.items()), default=(0, 0))
        if length:
            self._llama.share(source, sequence, length)
        if max(length, self._known(tokens)) < system:
            self._read(tokens[:system])
        for block, end in self._chain(tokens, length):
            if not self._llama.restore(sequence, block.state, length, end):
                self._blocks.remove(block)
                with contextlib.suppress(OSError):  # if it came from disk, `save` writes it anew
                    self._file(block.tokens.tolist()).unlink()
                break
            length = end
        return length

    def keep(self, sequence: int, tokens: list[int]) -> None:
        """Copies out what is new of `sequence`, which holds `tokens`, and drops the blocks unused for longest."""
        array = np.array(tokens)
        for start in range(self._known(tokens), len(tokens), BLOCK_TOKENS):
            end = min(start + BLOCK_TOKENS, len(tokens))
            self._blocks.append(Block(array[:end], start, self._llama.export(sequence, start, end)))
        for block, _ in reversed(self._chain(tokens)):  # so a block outlives those that depend on it
            self._blocks.remove(block)
            self._blocks.append(block)
        size = sum(block.state.size for block in self._blocks)
        while size > self._limits.prefix_memory_mb * MB:
            size -= self._blocks.pop(0).state.size

    def save(self, sequence: int, tokens: list[int]) -> None:
        """Writes the start of `sequence`, which is `tokens`, to disk for later processes."""
        file = self._file(tokens)
        try:
            if not file.exists():
                self._folder.mkdir(parents=True, exist_ok=True)
                handle, partial = tempfile.mkstemp(".state", dir=self._folder)
                try:
                    with open(handle, "wb") as stream:
                        stream.write(self._llama.export(sequence, 0, len(tokens)).data)
                    Path(partial).replace(file)
                finally:
                    Path(partial).unlink(missing_ok=True)
            file.touch()
            self._trim(self._limits.prefix_disk_mb * MB)
        except OSError as error:
            logging.getLogger(__name__).warning("The prompt cache was not saved, so starts are slower: %s", error)

    def forget(self) -> None:
        self._blocks.clear()
        self._trim(-1)

    def _chain(self, tokens: list[int], length: int = 0) -> list[tuple[Block, int]]:
        """The blocks that continue `tokens` from `length` on, each with the position that it reaches."""
        array = np.array(tokens)
        matches = [(block, common_length(block.tokens, array)) for block in self._blocks]
        chain = []
        while onward := [(block, end) for block, end in matches if block.start <= length < end]:
            chain.append(max(onward, key=lambda match: match[1]))
            length = chain[-1][1]
        return chain

    def _known(self, tokens: list[int]) -> int:
        chain = self._chain(tokens)
        return chain[-1][1] if chain else 0

    def _file(self, tokens: list[int]) -> Path:
        return self._folder / f"{hashlib.sha256(repr((self._llama.identity, tokens)).encode()).hexdigest()}.state"

    def _read(self, tokens: list[int]) -> None:
        with contextlib.suppress(OSError):  # not saved yet
            self._blocks.append(Block(np.array(tokens), 0, np.fromfile(self._file(tokens), np.uint8)))

    def _trim(self, size: int) -> None:
        with contextlib.suppress(FileNotFoundError):  # another process is trimming too
            for file in sorted(self._folder.glob("*.state"), key=lambda file: -file.stat().st_mtime):
                size -= file.stat().st_size
                if size < 0:
                    file.unlink()
