"""Turns a folder of safetensors into a quantised GGUF file, a few rows at a time and without PyTorch."""

import ctypes
import json
import math
import os
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  (teaches NumPy the bfloat16 that weights are stored in)
import numpy as np
from gguf import GGMLQuantizationType as Quant
from llama_cpp._ggml import libggml
from numpy.typing import NDArray
from safetensors import safe_open
from tqdm import tqdm

from workbench.errors import SettingsError

ARCHITECTURES = {"smollm3": gguf.MODEL_ARCH.SMOLLM3, "llama": gguf.MODEL_ARCH.LLAMA}
LLAMA3_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+"
    r"|\s+(?!\S)|\s+"
)
ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class Tensor:
    file: Path
    key: str
    name: str  # in the GGUF file
    shape: tuple[int, ...]
    quant: Quant


def check_supported(folder: Path) -> None:
    """Raises `SettingsError` unless the model can be converted. Reads its small files only, not its weights."""
    config = _json(folder / "config.json")
    if config.get("model_type") not in ARCHITECTURES:
        known = " and ".join(ARCHITECTURES)
        raise SettingsError("embedded-other-architecture", known=known, found=str(config.get("model_type")))
    for option in ("rope_scaling", "quantization_config", "attention_bias", "mlp_bias"):
        if config.get(option):
            raise SettingsError("embedded-has-part", part=option)
    if not config.get("rope_theta"):
        raise SettingsError("embedded-lacks-part", part="rope_theta")
    _pre_tokenizer(_json(folder / "tokenizer.json"))
    _chat_template(folder)


def convert(folder: Path, target: Path) -> None:
    """Writes the model in `folder`, which passed `check_supported`, to `target`."""
    config = _json(folder / "config.json")
    tensors = _tensors(folder, config)
    writer = gguf.GGUFWriter(target, config["model_type"])
    try:
        _add_shape(writer, config)
        _add_tokenizer(writer, folder, config)
        for tensor in tensors:
            shape = gguf.quant_shape_to_byte_shape(tensor.shape, tensor.quant)
            writer.add_tensor_info(tensor.name, shape, np.dtype(np.uint8), math.prod(shape), tensor.quant)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        total = sum(math.prod(tensor.shape) for tensor in tensors)
        with (
            ThreadPoolExecutor(os.cpu_count()) as pool,
            tqdm(desc="Quantising the model (once)", total=total, unit=" weights", unit_scale=True) as bar,
        ):
            for tensor in tensors:
                writer.write_tensor_data(_quantise(_read(tensor, config), tensor.quant, pool))
                bar.update(math.prod(tensor.shape))
    finally:
        writer.close()


def quant_for(name: str, shape: tuple[int, ...]) -> Quant:
    """How a tensor is stored."""
    if len(shape) == 1 or shape[1] % 32:
        return Quant.F32
    if shape[1] % 256:  # Q6_K comes in blocks of 256; only tiny models, which need the bits, have other widths
        return Quant.Q8_0
    # IQ4_NL runs as fast as Q4_0 and is nearer to the original. The small, sensitive tensors get more bits.
    return Quant.Q6_K if name.split(".")[-2] in ("token_embd", "output", "attn_k", "attn_v") else Quant.IQ4_NL


def _tensors(folder: Path, config: dict[str, Any]) -> list[Tensor]:
    names = gguf.get_tensor_name_map(ARCHITECTURES[config["model_type"]], config["num_hidden_layers"])
    tensors = []
    for file in sorted(folder.glob("model*.safetensors")):
        with safe_open(file, "numpy") as weights:
            for key in weights.keys():  # noqa: SIM118  (not a mapping)
                name = names.get_name(key, try_suffixes=[".weight"])
                if name is None:
                    raise SettingsError("embedded-has-part", part=key)
                shape = tuple(weights.get_slice(key).get_shape())
                tensors.append(Tensor(file, key, name, shape, quant_for(name, shape)))
    return tensors


def _read(tensor: Tensor, config: dict[str, Any]) -> NDArray[Any]:
    # Opened for each tensor, so that the pages of a 5 GB file do not stay mapped.
    with safe_open(tensor.file, "numpy") as weights:
        values: NDArray[Any] = weights.get_tensor(tensor.key)
    if ".attn_q." in tensor.name or ".attn_k." in tensor.name:
        # llama.cpp rotates neighbouring pairs of a head, Transformers its two halves.
        values = values.reshape(-1, 2, _head_size(config) // 2, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
    return values


def _quantise(values: NDArray[Any], quant: Quant, pool: Executor) -> NDArray[np.uint8]:
    values = np.atleast_2d(values)
    packed = np.empty(gguf.quant_shape_to_byte_shape(values.shape, quant), np.uint8)
    pointer, int64 = ctypes.c_void_p, ctypes.c_int64
    signature = ctypes.CFUNCTYPE(ctypes.c_size_t, ctypes.c_int, pointer, pointer, int64, int64, int64, pointer)
    quantize_chunk = signature(("ggml_quantize_chunk", libggml))

    def pack(start: int) -> None:
        rows = np.ascontiguousarray(values[start : start + ROWS_AT_ONCE], np.float32)
        quantize_chunk(quant, rows.ctypes.data, packed[start:].ctypes.data, 0, *rows.shape, None)

    list(pool.map(pack, range(0, len(values), ROWS_AT_ONCE)))
    return packed


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config.get("num_key_value_heads", config["num_attention_heads"]))
    writer.add_key_length(_head_size(config))
    writer.add_value_length(_head_size(config))
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _head_size(config: dict[str, Any]) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = _json(folder / "tokenizer.json")
    tokens = [f"[PAD{index}]" for index in range(config["vocab_size"])]
    types = [gguf.TokenType.UNUSED] * len(tokens)
    for text, index in tokenizer["model"]["vocab"].items():
        tokens[index], types[index] = text, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"]
        types[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_pre_tokenizer(tokenizer))
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(int(np.ravel(config["eos_token_id"])[-1]))
    writer.add_add_bos_token(False)  # the chat template writes it where the model wants one
    writer.add_chat_template(_chat_template(folder))


def _pre_tokenizer(tokenizer: dict[str, Any]) -> str:
    """llama.cpp's name for the way this tokenizer splits text. A near miss would make the model quietly worse."""
    match tokenizer.get("pre_tokenizer"):
        case {"pretokenizers": [{"pattern": {"Regex": words}}, {"type": "ByteLevel"}]} if words == LLAMA3_WORDS:
            return "llama-bpe" if tokenizer["model"].get("ignore_merges") else "smaug-bpe"
        case {"pretokenizers": [{"type": "Digits", "individual_digits": True}, {"type": "ByteLevel"}]}:
            return "smollm"
    raise SettingsError("embedded-other-tokenizer")


def _chat_template(folder: Path) -> str:
    if (file := folder / "chat_template.jinja").exists():
        return file.read_text(encoding="utf-8")
    template = _json(folder / "tokenizer_config.json").get("chat_template")
    if not isinstance(template, str):
        raise SettingsError("embedded-no-template")
    return template


def _json(file: Path) -> dict[str, Any]:
    if not file.exists():
        raise SettingsError("embedded-lacks-part", part=file.name)
    return dict(json.loads(file.read_bytes()))
