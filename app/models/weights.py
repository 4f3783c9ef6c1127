"""Finds the GGUF file that a model's source names, downloading and converting it on first use."""

import errno
from pathlib import Path
from urllib.parse import quote

import httpx2
from filelock import FileLock
from huggingface_hub import constants, errors, hf_hub_download, model_info, snapshot_download

from workbench.errors import SettingsError

CONVERSION = 1  # raise it when `convert` writes a different file, so that stored ones are made again
SMALL_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"]
PREFERRED = ["q4_k_m", "q4_k_s", "q4_0", "q8_0"]  # of a repository's GGUF files


def location(source: str) -> Path:
    """Where the GGUF file of `source` is, or will be. Uses no network and writes nothing."""
    if _is_path(source):
        return Path(source).expanduser()
    return Path(
        constants.HF_ASSETS_CACHE, "dsstar", f"{quote(source, safe='').replace('%2F', '--')}.v{CONVERSION}.gguf"
    )


def fetch(source: str) -> Path:
    """The GGUF file of `source`. Uses the network only while that file is missing; processes take turns."""
    target = location(source)
    if target.is_file():
        return target
    if _is_path(source):
        raise SettingsError("embedded-no-file", file=str(target))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if not target.is_file():
                _download(source, target)
    except (errors.RepositoryNotFoundError, errors.RemoteEntryNotFoundError, errors.HFValidationError) as error:
        raise SettingsError("embedded-no-repository", model=source) from error
    except (httpx2.HTTPError, errors.LocalEntryNotFoundError, ConnectionError) as error:
        raise SettingsError("embedded-not-downloaded", model=source, cause=str(error)) from error
    except OSError as error:
        full = "yes" if error.errno in (errno.ENOSPC, errno.EDQUOT, None) else "no"
        raise SettingsError(
            "embedded-not-stored", model=source, folder=constants.HF_HOME, cause=str(error), full=full
        ) from error
    return target


def _is_path(source: str) -> bool:
    return source.startswith(("/", ".", "~")) or (source.endswith(".gguf") and ":" not in source)


def _download(source: str, target: Path) -> None:
    repository, _, file = source.partition(":")
    partial = target.with_suffix(".partial")
    partial.unlink(missing_ok=True)
    try:
        if file := file or choose_gguf(repository, _files(repository)):
            partial.symlink_to(Path(hf_hub_download(repository, file)).absolute())
        else:
            _convert(repository, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _files(repository: str) -> list[str]:
    # Not `list_repo_files`, which retries for 23 seconds where there is no network.
    return [file.rfilename for file in model_info(repository).siblings or []]


def choose_gguf(repository: str, files: list[str]) -> str:
    """The GGUF file to take of a repository's `files`, or "" where its safetensors are to be converted."""
    ggufs = [file for file in files if file.endswith(".gguf") and "mmproj" not in file and "-of-0" not in file]
    preferred = [file for quant in PREFERRED for file in ggufs if quant in file.lower()]
    if preferred or len(ggufs) == 1:
        return (preferred or ggufs)[0]
    if any(file.startswith("model") and file.endswith(".safetensors") for file in files):
        return ""
    if ggufs:
        raise SettingsError("embedded-choose-file", model=repository, files=tuple(ggufs))
    raise SettingsError("embedded-no-weights", model=repository)


def _convert(repository: str, target: Path) -> None:
    from app.models import convert  # only the first run needs its libraries

    convert.check_supported(Path(snapshot_download(repository, allow_patterns=SMALL_FILES)))
    convert.convert(Path(snapshot_download(repository, allow_patterns=[*SMALL_FILES, "model*.safetensors"])), target)
