"""Paths, names, the cache and files that fail."""

import asyncio
import gzip
import os
import subprocess
import sys
import time
from pathlib import Path

import openpyxl
import pytest

from workbench.catalog.catalog import Catalog
from workbench.errors import InputError
from workbench.limits import Limits


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def test_files_and_tables_get_names_of_their_own(tmp_path, read_paths):
    write(tmp_path, {"a/x.csv": "n\n1\n", "b/x.csv": "n\n2\n", "b/deep/売上.csv": "n\n1\n", "b/x.tsv": "n\n4\n"})
    files = read_paths(tmp_path / "a" / "x.csv", tmp_path / "b", tmp_path / "a")
    assert [(file.name, file.tables[0].name, file.tables[0].sample) for file in files] == [
        ("x.csv", "x.csv", [["1"]]),
        ("deep/売上.csv", "売上", [["1"]]),
        ("b/x.csv", "b/x", [["2"]]),
        ("x.tsv", "x.tsv", [["4"]]),
    ]


def test_clutter_and_links_out_of_a_folder_are_skipped_with_a_note(tmp_path, read_paths):
    write(tmp_path, {"in/a.csv": "n\n1\n", "in/.hidden.csv": "n\n", "in/~$lock.xlsx": "x", "outside.csv": "n\n9\n"})
    (tmp_path / "in" / "out.csv").symlink_to(tmp_path / "outside.csv")
    (tmp_path / "in" / "same.csv").symlink_to(tmp_path / "in" / "a.csv")
    (tmp_path / "in" / "loop").symlink_to(tmp_path / "in")
    files = read_paths(tmp_path / "in")
    assert [file.name for file in files] == ["a.csv", "same.csv"]
    assert files[0].notes[0].endswith(".hidden.csv, loop, out.csv, ~$lock.xlsx.")


def test_bad_requests_name_their_cause(tmp_path, read_paths):
    folder = write(tmp_path / "in", {"a.csv": "n\n1\n", "b.csv": "n\n2\n"})
    (tmp_path / "empty").mkdir()
    for path, keywords, cause in [
        (tmp_path / "absent.csv", {}, "does not exist"),
        (tmp_path / "empty", {}, "is empty"),
        (folder, {"limits": {"max_files": 1}}, "more than 1 files"),
        (folder, {"encoding": "klingon"}, "not a known encoding"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_paths(path, **keywords)


def test_a_broken_file_never_fails_the_rest(tmp_path, read_paths):
    broken = {
        "binary.csv": (bytes(range(256)), "binary data"),
        "blank.csv": ("\n \n", "only blank"),
        "commas.csv": (",,\n,,\n", "no data"),
        "cut.parquet": (b"PAR1\x15", "not a whole Parquet"),
        "cut.xlsx": (b"PK\x03\x04 cut", "not a whole workbook"),
        "empty.csv": ("", "is empty"),
    }
    folder = write(tmp_path / "in", {name: content for name, (content, _) in broken.items()} | {"ok.csv": "n\n1\n"})
    *failed, ok = read_paths(folder)
    assert [cause in file.error for file, (_, cause) in zip(failed, broken.values(), strict=True)] == [True] * 6
    assert (ok.error, ok.tables[0].rows) == (None, 1)


def test_a_file_that_kills_its_reader_is_singled_out(tmp_path, read_paths):
    folder = write(tmp_path / "in", {f"{n}.csv": f"n\n{n}\n" for n in range(6)})
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(folder / "vast.xlsx")
    files = read_paths(folder, limits={"read_memory_mb": 600})
    assert [file.name for file in files if file.error] == ["vast.xlsx"]


def test_a_file_past_the_size_limit_is_refused(read):
    assert "DSSTAR_MAX_FILE_MB" in read("n\n1\n", limits={"max_file_mb": 0}).error


def test_content_is_parsed_once_under_any_name(tmp_path, read_paths):
    write(tmp_path, {"a.csv": "n\n1\n", "b.csv": "n\n1\n"})
    [first] = read_paths(tmp_path / "a.csv")
    [second] = asyncio.run(Catalog(tmp_path / "cache", None, Limits()).read([tmp_path / "b.csv"]))
    assert (second.name, second.tables[0].name, second.tables[0].path) == ("b.csv", "b", first.tables[0].path)


@pytest.mark.parametrize("rows", [1, 50_000])
def test_a_changed_file_is_read_again(tmp_path, read_paths, rows):
    for digit in (1, 2):
        write(tmp_path, {"a.csv": "n\n" + f"{digit}\n" * rows})
        time.sleep(0.03)
        assert read_paths(tmp_path / "a.csv")[0].tables[0].columns[0].max == digit


def cut_short(path):
    os.truncate(path, path.stat().st_size // 2)


def overwrite(path):
    """Keeps the size and the time of modification."""
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"12345", b"54321").replace((12345).to_bytes(2, "little"), b"\1\1"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("damage", [os.unlink, cut_short, overwrite])
@pytest.mark.parametrize("kept", ["*.arrow", "*.txt", "*.json", "archive-*.csv"])
def test_a_damaged_cache_mends_itself(tmp_path, read_paths, cells, damage, kept):
    folder = write(tmp_path / "in", {"a.csv.gz": gzip.compress(b"n\n12345\n"), "b.md": "12345"})
    read_paths(folder)
    time.sleep(0.02)  # a tick of the file system's clock
    for path in list((tmp_path / "cache").glob(kept)):
        damage(path)
    table, text = read_paths(folder)
    assert (cells(table), table.tables[0].columns[0].max) == ({"n": [12345]}, 12345)
    assert (Path(table.path).read_text(), Path(text.text_path).read_text()) == ("n\n12345\n", "12345")


def test_a_damaged_whole_copy_is_made_again(tmp_path, read_paths, warm_workspaces, monkeypatch):
    monkeypatch.setattr("workbench.catalog.catalog._JOINED_BYTES", 0)
    [file] = read_paths(write(tmp_path / "in", {"a.csv": "n\n1\n"}))
    catalog = Catalog(tmp_path / "cache", warm_workspaces.readers, Limits())
    whole = Path(asyncio.run(catalog.contiguous(file.tables[0])))
    sound = whole.read_bytes()
    cut_short(whole)
    assert Path(asyncio.run(catalog.contiguous(file.tables[0]))).read_bytes() == sound


def test_only_skipped_entries_that_may_be_data_are_doubts(tmp_path, read_paths):
    clutter = dict.fromkeys([".DS_Store", "._a.csv", ".git/x.csv", ".settings.json", "~$b.xlsx"], "x")
    folder = write(tmp_path / "in", {"a.csv": "n\n1\n", "b.json": "[1]"} | clutter)
    assert [file.doubts for file in read_paths(folder)] == [[], []]
    (folder / "c.csv").symlink_to(write(tmp_path, {"outside.csv": "n\n9\n"}) / "outside.csv")
    table, other = read_paths(folder)
    assert ("c.csv" in table.doubts[0], other.doubts) == (True, [])


def test_concurrent_reads_agree(tmp_path, warm_workspaces, cells):
    folder = write(tmp_path / "in", {f"{n}.csv": f"n\n{n}\n" for n in range(5)})
    catalog = Catalog(tmp_path / "cache", warm_workspaces.readers, Limits())

    async def together():
        return await asyncio.gather(*(catalog.read([folder]) for _ in range(4)))

    results = asyncio.run(together())
    assert results == [results[0]] * 4
    assert [cells(file) for file in results[0]] == [{"n": [n]} for n in range(5)]


def test_the_main_process_imports_no_parser():
    code = "import sys, workbench.catalog.catalog; print({'pyarrow', 'pandas', 'numpy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
