"""The share of files whose reading raises a doubt, by folder. On clean data it should be next to none.

python benchmarks/reading_doubts.py FOLDER [--list]
"""

import argparse
import asyncio
import tempfile
from collections import defaultdict
from pathlib import Path, PurePosixPath

from workbench.catalog.catalog import READER_PRELOAD, Catalog
from workbench.catalog.schema import File
from workbench.limits import Limits
from workbench.sandbox.client import Sandbox


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--list", action="store_true", help="print each doubt")
    args = parser.parse_args()
    sandbox = Sandbox(READER_PRELOAD)
    with tempfile.TemporaryDirectory() as cache:
        try:
            files = asyncio.run(Catalog(Path(cache), sandbox, Limits()).read([args.folder]))
        finally:
            sandbox.close()
    by_folder: dict[str, list[File]] = defaultdict(list)
    for file in (file for file in files if file.tables):
        by_folder[(PurePosixPath(file.name).parent.parts or (".",))[0]].append(file)
        for note in (note for note in file.notes if note.doubt and args.list):
            print(f"{file.name}: {file.placed(note)}")
    print(f"{'folder':<16}{'with tables':>12}{'doubted':>9}{'share':>8}")
    for folder, read in by_folder.items():
        doubted = sum(any(note.doubt for note in file.notes) for file in read)
        print(f"{folder:<16}{len(read):>12}{doubted:>9}{doubted / len(read):>8.1%}")


if __name__ == "__main__":
    main()
