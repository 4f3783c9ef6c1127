import gzip
import io
import stat
import tarfile
import zipfile

import pytest

from workbench.errors import InputError

CSV = b"a,b\n1,2\n3,4\n"
ROWS = {None: [{"a": 1, "b": 2}, {"a": 3, "b": 4}]}


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_members_are_read_like_files(read_all, rows):
    tar = io.BytesIO()
    with tarfile.open(fileobj=tar, mode="w:gz") as archive:
        entry = tarfile.TarInfo("./t.csv")
        entry.size = len(CSV)
        archive.addfile(entry, io.BytesIO(CSV))
    given = {
        "a.zip": zipped({"x/b.csv": CSV, "in.zip": zipped({"c.csv.gz": gzip.compress(CSV)}), "__MACOSX/._b": "x"}),
        "d.csv.gz": gzip.compress(CSV),
        "e.tar.gz": tar.getvalue(),
    }
    expected = dict.fromkeys(["a.zip/x/b.csv", "a.zip/in.zip/c.csv", "d.csv", "e.tar.gz/t.csv"], ROWS)
    for _ in ("expanded", "cached"):
        assert {name: rows(file) for name, file in read_all(given).items()} == expected


def test_no_name_is_taken_twice_or_is_both_file_and_folder(read_all):
    files = read_all({"a.csv": CSV, "a.csv.gz": gzip.compress(CSV), "b.zip": zipped({"x": "1", "x/y.csv": CSV})})
    assert list(files) == ["a.csv", "a_2.csv", "b.zip/x_2", "b.zip/x/y.csv"]


def test_names_from_japanese_windows(read_all):
    name = "売上表/東京支店.csv".encode("cp932")  # the second byte of 表 is a backslash
    packed = zipped({"n" * len(name): CSV}).replace(b"n" * len(name), name)
    assert list(read_all({"a.zip": packed})) == ["a.zip/売上表/東京支店.csv"]


def test_paths_and_links_stay_inside(read_all, tmp_path):
    link = zipfile.ZipInfo("link.csv")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    members = {"ok.csv": CSV, "../../up.csv": CSV, "..\\back.csv": CSV, f"{tmp_path}/root.csv": CSV, link: "../x"}
    files = read_all({"a.zip": zipped(members)})
    assert list(files) == ["a.zip/ok.csv", f"a.zip{tmp_path}/root.csv"]
    assert all(name in files["a.zip/ok.csv"].notes[-1] for name in ("up.csv", "back.csv", "link.csv"))
    assert not [path for path in tmp_path.rglob("*") if path.is_symlink() or path.stem in ("up", "back", "root")]


def test_bombs_and_damage_fail_only_their_own_file(read_all, rows):
    nested = CSV
    for name in ("a.csv", "a.zip", "a.zip", "a.zip"):
        nested = zipped({name: nested})
    zeros = bytes(3_000_000)
    files = read_all(
        {
            "bomb.zip": zipped({"a.csv": zeros}),
            "bomb.csv.gz": gzip.compress(zeros),
            "shared.zip": zipped({f"{n}.zip": zipped({"a.csv": zeros[:900_000]}) for n in range(4)}),
            "deep.zip": nested,
            "cut.zip": zipped({"a.csv": CSV})[:-30],
            "cut.csv.gz": gzip.compress(CSV)[:-10],
            "mixed.zip": zipped({"bad.csv": b"x,y\n5,6\n", "good.csv": CSV}, zipfile.ZIP_STORED).replace(
                b"5,6", b"7,8"
            ),
        },
        max_archive_mb=2,
    )
    assert all("DSSTAR_MAX_ARCHIVE_MB" in files[name].error for name in ("bomb.zip", "bomb.csv.gz", "shared.zip"))
    assert "DSSTAR_MAX_ARCHIVE_DEPTH" in files["deep.zip"].error
    assert all("damaged" in files[name].error for name in ("cut.zip", "cut.csv", "mixed.zip/bad.csv"))
    assert rows(files["mixed.zip/good.csv"]) == ROWS


def test_a_small_file_may_not_expand_without_end(read):
    assert "over 64 MB" in read("a.csv.gz", gzip.compress(bytes(1_000_000)) * 100, max_archive_ratio=100).error


def test_members_count_as_files(read_all):
    three = zipped({f"{n}.csv": CSV for n in range(3)})
    assert "DSSTAR_MAX_FILES" in read_all({"a.zip": three}, max_files=2)["a.zip"].error
    with pytest.raises(InputError, match="DSSTAR_MAX_FILES"):
        read_all({"b.zip": three}, max_files=4)
