import asyncio

import pyarrow as pa
import pytest

from tests.worded import worded
from workbench.catalog.catalog import READER_PRELOAD, Catalog
from workbench.limits import Limits
from workbench.sandbox.client import Sandbox


@pytest.fixture(scope="session")
def reader_sandbox():
    sandbox = Sandbox(READER_PRELOAD)
    yield sandbox
    sandbox.close()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


@pytest.fixture
def read_all(folder, tmp_path, reader_sandbox):
    """Writes the files, reads their folder in the sandbox, and returns each `File` by name."""

    def read_all(files=None, ocr=None, **limits):
        for name, content in (files or {}).items():
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        catalog = Catalog(tmp_path / "cache", reader_sandbox, Limits(**limits), ocr)
        return {file.name: worded(file) for file in asyncio.run(catalog.read([folder]))}

    return read_all


@pytest.fixture
def read(read_all):
    return lambda name, content, **settings: read_all({name: content}, **settings)[name]


@pytest.fixture
def rows():
    """The records of each table of a file, by sheet."""

    def rows(file):
        assert file.error is None
        return {table.sheet: pa.ipc.open_file(table.path).read_all().to_pylist() for table in file.tables}

    return rows


@pytest.fixture
def pdf():
    """Builds a PDF. A page is a list of blocks: a line of text, a table's rows, or None for a picture."""

    def draw(blocks, ruled):
        commands, y = [], 800
        for block in blocks:
            if block is None:
                commands.append("q 500 0 0 700 40 40 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q")
                continue
            for row in [[block]] if isinstance(block, str) else block:
                for place, cell in enumerate(row):
                    commands.append(f"BT /F1 10 Tf {55 + 120 * place} {y} Td ({cell}) Tj ET")
                    if ruled and not isinstance(block, str):
                        commands.append(f"{50 + 120 * place} {y - 5} 120 18 re S")
                y -= 18
            y -= 12
        return "\n".join(commands)

    def pdf(*pages, ruled=True):
        kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
        objects = [
            "<< /Type /Catalog /Pages 2 0 R >>",
            f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 595 842] >>",
            "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        ]
        for page in pages:
            content, resources = draw(page, ruled), "/Resources << /Font << /F1 3 0 R >> >>"
            objects.append(f"<< /Type /Page /Parent 2 0 R {resources} /Contents {len(objects) + 2} 0 R >>")
            objects.append(f"<< /Length {len(content)} >>\nstream\n{content}\nendstream")
        body, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
        for number, entry in enumerate(objects, 1):
            index += f"{len(body):010} 00000 n \n"
            body += f"{number} 0 obj\n{entry}\nendobj\n"
        return f"{body}{index}trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF"

    return pdf
