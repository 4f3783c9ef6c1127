"""The shortcuts for wide and long tables give what the plain way gives."""

import io
import random

import pytest
from pyarrow import csv, parquet

from workbench.catalog.jobs import Job
from workbench.catalog.reader import read_file
from workbench.catalog.schema import ReadOptions
from workbench.catalog.values import alike
from workbench.limits import Limits

KINDS = [
    lambda chance: str(chance.randrange(-50, 50)),
    lambda chance: str(chance.randrange(10 ** chance.randrange(1, 16))),
    lambda chance: str(round(chance.gauss(10, 5), 3)),
    lambda chance: f"{chance.uniform(1, 999):.3f}",
    lambda chance: chance.choice(["1.230", "550", "-12.500", "1234"]),
    lambda chance: chance.choice(["1.1", "1.10", "1.9", "2.5e-07"]),
    lambda chance: chance.choice(["20240101", "20240229"]),
    lambda chance: chance.choice(["45000", "45321"]),
    lambda chance: chance.choice(["north", "south", "f", "9:05 AM"]),
    lambda chance: chance.choice(["Pending", "2024-01-05", "2024-02-06"]),
    lambda chance: chance.choice("tf"),
]
STRAYS = ["", "", "NA", "-", "007", "1e5", "-0", " 4", "n.a.", "word", "+3", "9007199254740993", "#N/A"]


def wide_csv(seed):
    chance = random.Random(seed)
    rows, kinds = chance.choice([3, 12, 40]), chance.sample(KINDS, chance.choice([2, 4, len(KINDS)]))
    columns = []
    for number in range(120):
        kind = chance.choice(kinds)
        cells = [kind(chance) for _ in range(rows)]
        for _ in range(chance.choice([0, 0, 1, 2])):
            cells[chance.randrange(rows)] = chance.choice(STRAYS)
        columns.append([f"probe{number} {chance.choice(['level', 'level', 'date', 'id', 'version'])}", *cells])
    delimiter = chance.choice(",;\t")
    return "".join(delimiter.join(row) + "\n" for row in zip(*columns, strict=True))


@pytest.mark.parametrize("seed", range(12))
def test_columns_that_are_surveyed_together_are_read_as_each_is_alone(seed, tmp_path, monkeypatch, cells):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "wide.csv").write_text(wide_csv(seed))
    job, options = Job("key", "wide.csv", "wide.csv", 0), ReadOptions(decimal=[None, None, ","][seed % 3])
    together = read_file(job, options, Limits())
    stored = cells(together)
    monkeypatch.setattr(alike, "_FEWEST_COLUMNS", 1_000)
    alone = read_file(job, options, Limits())
    assert stored == cells(alone)
    assert together.notes == alone.notes
    assert together.tables[0].columns == alone.tables[0].columns
    assert together.tables[0].recipe == alone.tables[0].recipe


def long_csv(inserted):
    chance = random.Random(0)
    lines = [f"item {number},{chance.choice(['east', 'west'])},{chance.randrange(5_000)}" for number in range(60_000)]
    lines[30_000:30_000] = ["item a,east,117", "item b,east,251", "item c,east,343", inserted]
    return "\n".join(["item,region,amount", *lines, ""])


@pytest.mark.parametrize(
    "row", ["Subtotal,east,711", "item d,小計,711", "Total East,,711", "SUB-TOTAL:,,711", "East Total,east,711"]
)
def test_a_small_subtotal_deep_in_a_file_of_any_size_is_set_aside_or_doubted(read, row):
    file = read(long_csv(row), limits={"max_searched_mb": 0})
    assert file.tables[0].rows == 60_003 or file.doubts


def test_a_subtotal_deep_among_records_is_doubted(read):
    table = csv.read_csv(io.BytesIO(long_csv("Subtotal,east,711").encode()))
    file = read(lambda path: parquet.write_table(table, path), "data.parquet")
    assert file.doubts


@pytest.mark.parametrize("name", ["Total Recall", "Colgate Total"])
def test_a_name_that_reads_like_a_total_stays_in_a_long_file(read, name):
    file = read(long_csv(f"{name},east,90"), limits={"max_searched_mb": 0})
    assert file.tables[0].rows == 60_004
    assert not file.doubts
