"""The few calls of llama.cpp's C API that the engine needs. One thread at a time may use a `Llama`."""

import ctypes
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import llama_cpp as api
import numpy as np
from numpy.typing import NDArray

from workbench.errors import ModelError, SettingsError

BATCH_TOKENS = 128  # the most that one `decode` takes; more are hardly faster, and would delay a cancellation
BLOCK_TOKENS = 256  # `restore` always has room for a state of this many tokens
SEQUENCES = 4  # numbered from 0
_SCRATCH = SEQUENCES  # one more, through which parts of a sequence are copied


class Entry(NamedTuple):
    """One token of a batch."""

    sequence: int
    position: int
    token: int
    wants_logits: bool


@api.llama_log_callback  # type: ignore[untyped-decorator]
def _log(level: int, text: bytes, user_data: object) -> None:
    logging.getLogger(__name__).debug("%s", text.decode(errors="replace").rstrip())


class Llama:
    """A loaded model, its vocabulary, and one attention cache that `SEQUENCES` sequences share."""

    def __init__(self, file: Path, context_tokens: int, threads: int) -> None:
        api.llama_log_set(_log, ctypes.c_void_p())
        api.llama_backend_init()
        model = api.llama_model_load_from_file(bytes(file), api.llama_model_default_params())
        if not model:
            raise SettingsError("embedded-unloadable", file=str(file))
        template = api.llama_model_chat_template(model, None)
        if not template or api.llama_model_is_recurrent(model) or api.llama_model_is_hybrid(model):
            api.llama_model_free(model)
            raise SettingsError("embedded-unfit", file=str(file))
        self.context_tokens: int = min(context_tokens, api.llama_model_n_ctx_train(model))
        options = api.llama_context_default_params()
        options.n_ctx = self.context_tokens + BLOCK_TOKENS
        options.n_batch = options.n_ubatch = BATCH_TOKENS
        options.n_seq_max = SEQUENCES + 1
        options.kv_unified = True  # sequences share the cells of a common prefix
        options.flash_attn_type = api.LLAMA_FLASH_ATTN_TYPE_DISABLED  # on a CPU it writes replies a fifth slower
        options.n_threads = options.n_threads_batch = threads
        context = api.llama_init_from_model(model, options)
        if not context:
            api.llama_model_free(model)
            raise SettingsError("embedded-no-memory", tokens=self.context_tokens)
        self._model, self._context = model, context
        self._memory = api.llama_get_memory(context)
        self._vocabulary = api.llama_model_get_vocab(model)
        self._vocabulary_size = api.llama_vocab_n_tokens(self._vocabulary)
        self._batch = api.llama_batch_init(BATCH_TOKENS, 0, 1)
        # An exported state is valid only where all of this is the same.
        self.identity = (api.__version__, options.flash_attn_type, str(file), file.stat().st_mtime_ns)
        self.template: str = template.decode()
        self.bos: int = api.llama_vocab_bos(self._vocabulary)
        self.eos: int = api.llama_vocab_eos(self._vocabulary)
        self.wants_bos: bool = api.llama_vocab_get_add_bos(self._vocabulary)

    def close(self) -> None:
        api.llama_batch_free(self._batch)
        api.llama_free(self._context)
        api.llama_model_free(self._model)

    def tokenize(self, text: str, *, control: bool = False) -> list[int]:
        """Token IDs. The text of a control token, such as `<|im_end|>`, becomes that token only with `control`."""
        data = text.encode(errors="replace")
        tokens = (api.llama_token * (2 * len(data) + 2))()
        count = api.llama_tokenize(self._vocabulary, data, len(data), tokens, len(tokens), False, control)
        return list(tokens[:count])

    def piece(self, token: int, *, control: bool = False) -> bytes:
        """A token's bytes, which may end inside a character. A control token has some only with `control`."""
        if token == api.LLAMA_TOKEN_NULL:
            return b""
        buffer = ctypes.create_string_buffer(1024)
        size = api.llama_token_to_piece(self._vocabulary, token, buffer, len(buffer), 0, control)
        return buffer.raw[:size]

    def is_control(self, token: int) -> bool:
        return bool(api.llama_vocab_is_control(self._vocabulary, token))

    def ends_reply(self, token: int) -> bool:
        return bool(api.llama_vocab_is_eog(self._vocabulary, token))

    def decode(self, entries: Sequence[Entry]) -> None:
        """Runs the model on a batch."""
        batch = self._batch
        batch.n_tokens = len(entries)
        for index, entry in enumerate(entries):
            batch.seq_id[index][0], batch.pos[index], batch.token[index], batch.logits[index] = entry
            batch.n_seq_id[index] = 1
        if status := api.llama_decode(self._context, batch):
            raise ModelError("embedded-failed", status=status)

    def logits(self, index: int) -> NDArray[np.float32]:
        """The scores of the token after entry `index` of the last batch; valid until the next batch."""
        return np.ctypeslib.as_array(api.llama_get_logits_ith(self._context, index), (self._vocabulary_size,))

    def truncate(self, sequence: int, length: int) -> None:
        api.llama_memory_seq_rm(self._memory, sequence, length, -1)

    def share(self, source: int, target: int, length: int) -> None:
        """Gives the empty sequence `target` the first `length` tokens of `source`, without copying them."""
        api.llama_memory_seq_cp(self._memory, source, target, 0, length)

    def export(self, sequence: int, start: int, end: int) -> NDArray[np.uint8]:
        """A copy of the state of a sequence's positions from `start` up to `end`."""
        api.llama_memory_seq_cp(self._memory, sequence, _SCRATCH, start, end)
        try:
            state = np.empty(api.llama_state_seq_get_size(self._context, _SCRATCH), np.uint8)
            api.llama_state_seq_get_data(self._context, _pointer(state), state.size, _SCRATCH)
        finally:
            self.truncate(_SCRATCH, 0)
        return state

    def restore(self, sequence: int, state: NDArray[np.uint8], start: int, end: int) -> bool:
        """Appends positions `start` up to `end` of an exported state. False if it is damaged or finds no room."""
        if not api.llama_state_seq_set_data(self._context, _pointer(state), state.size, _SCRATCH):
            return False
        api.llama_memory_seq_cp(self._memory, _SCRATCH, sequence, start, end)
        self.truncate(_SCRATCH, 0)
        return True


def _pointer(state: NDArray[np.uint8]) -> "ctypes.Array[ctypes.c_uint8]":
    return (ctypes.c_uint8 * state.size).from_address(state.ctypes.data)
