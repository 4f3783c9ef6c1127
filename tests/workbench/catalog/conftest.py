import asyncio
import itertools

import pyarrow as pa
import pytest

from tests.worded import worded
from workbench.catalog.catalog import Catalog
from workbench.catalog.schema import ReadOptions
from workbench.limits import Limits


@pytest.fixture
def read_paths(tmp_path, warm_workspaces):
    def read_paths(*paths, limits=None, **options):
        catalog = Catalog(tmp_path / "cache", warm_workspaces.readers, Limits(**limits or {}))
        return list(map(worded, asyncio.run(catalog.read(paths, ReadOptions(**options)))))

    return read_paths


@pytest.fixture
def read(tmp_path, read_paths):
    """Reads text, bytes, or what a function saves at a path."""
    numbers = itertools.count()

    def read(content, name="data.csv", **options):
        path = tmp_path / str(next(numbers)) / name
        path.parent.mkdir()
        if callable(content):
            content(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        [file] = read_paths(path, **options)
        return file

    return read


@pytest.fixture
def cells():
    """The stored columns of a table, or of a file's only table."""

    def cells(source):
        assert not getattr(source, "error", None)
        [table] = getattr(source, "tables", [source])
        return pa.ipc.open_file(table.path).read_all().to_pydict()

    return cells
