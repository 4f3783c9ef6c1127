import errno
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from huggingface_hub import constants

from app.models import convert, weights
from workbench.errors import SettingsError

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def assets(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path))
    return tmp_path / "dsstar"


def fetch_from(hub, source, **variables):
    """Fetches in a new process, since the hub's client reads its address on import."""
    code = "import sys; from app.models import weights; print(weights.fetch(sys.argv[1]))"
    environment = {**os.environ, "HF_ENDPOINT": hub, **variables}
    return subprocess.run([sys.executable, "-c", code, source], env=environment, capture_output=True, text=True)


def test_a_converted_model_needs_no_network(closed_url):
    file = weights.fetch(TINY)
    assert fetch_from(closed_url, TINY).stdout.strip() == str(file)


def test_no_network_is_explained(closed_url, tmp_path):
    assert "Connect to the network" in fetch_from(closed_url, TINY, HF_HOME=str(tmp_path)).stderr


def test_an_unknown_repository_is_explained(wire, tmp_path):
    wire.script = [(404, {}, {"X-Error-Code": "RepoNotFound"})]
    assert "has no model some/thing" in fetch_from(wire.url, "some/thing", HF_HOME=str(tmp_path)).stderr


def test_a_gguf_file_of_a_repository_is_downloaded_once(wire, closed_url, tmp_path):
    wire.script = [(200, b"weights", {"ETag": '"abc"', "X-Repo-Commit": "a" * 40, "Connection": "close"})]
    first = fetch_from(wire.url, "some/thing:q4.gguf", HF_HOME=str(tmp_path))
    assert Path(first.stdout.strip()).read_bytes() == b"weights"
    assert wire.received[-1].path == "/some/thing/resolve/main/q4.gguf"
    assert fetch_from(closed_url, "some/thing:q4.gguf", HF_HOME=str(tmp_path)).stdout == first.stdout


def test_a_full_disk_leaves_no_half_written_model(assets, monkeypatch):
    def fill(*args):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(convert.gguf.GGUFWriter, "write_tensor_data", fill)
    with pytest.raises(SettingsError, match="Free some disk space"):
        weights.fetch(TINY)
    assert [file for file in assets.iterdir() if file.suffix != ".lock"] == []


def test_simultaneous_first_runs_convert_once(assets, monkeypatch):
    conversions = []

    def slowly(folder, target):
        conversions.append(target.write_bytes(b"half"))
        time.sleep(0.2)
        target.write_bytes(b"whole")

    monkeypatch.setattr(convert, "convert", slowly)
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda source: weights.fetch(source).read_bytes(), [TINY] * 2)) == [b"whole"] * 2
    assert len(conversions) == 1


def test_an_unsupported_architecture_is_refused_without_its_weights(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "bert"}))
    with pytest.raises(SettingsError, match=r"not bert.*GGUF"):
        convert.check_supported(tmp_path)


@pytest.mark.parametrize(
    ("files", "chosen"),
    [
        (["m-f16.gguf", "m-Q8_0.gguf", "m-Q4_K_M.gguf"], "m-Q4_K_M.gguf"),
        (["mmproj-q8_0.gguf", "m.gguf"], "m.gguf"),
        (["config.json", "model.safetensors"], ""),
    ],
)
def test_a_repositorys_file_is_chosen(files, chosen):
    assert weights.choose_gguf("some/thing", files) == chosen


def test_an_unclear_choice_is_left_to_the_operator():
    with pytest.raises(SettingsError, match=r"some/thing:FILE, with one of a\.gguf, b\.gguf"):
        weights.choose_gguf("some/thing", ["a.gguf", "b.gguf"])
