"""Finds the task table and the `benchmark` folder of a user's copy."""

import csv
import re
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from workbench.errors import InputError

DATASETS = "benchmark/datasets"
TABLES = (".csv", ".parquet")


class ScienceTask(BaseModel):
    """Only the instruction, the output's name, the data and, if asked for, the knowledge reach the product."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str = Field(alias="instance_id")
    domain: str | None = None
    task_inst: str
    domain_knowledge: str | None = None
    dataset_folder_tree: str
    output_fname: str
    gold_program_name: str
    eval_script_name: str

    @field_validator("output_fname", "gold_program_name", "eval_script_name")
    @classmethod
    def _stays_in_its_folder(cls, name: str) -> str:
        path = PurePosixPath(name.strip())
        if not path.parts or path.is_absolute() or ".." in path.parts or path.parts[0] == "benchmark":
            raise ValueError("it must be a plain relative path")
        return str(path)

    @property
    def files(self) -> list[str]:
        """Its folder of data, which the first line of the tree names."""
        return [re.sub(r"^[|\s-]*", "", self.dataset_folder_tree.strip().splitlines()[0]).strip().strip("/")]


def find_table(suite: Path) -> Path | None:
    """The task table, if `suite` is one or is a folder in this layout."""
    if suite.suffix in TABLES:
        return suite
    if not (suite / DATASETS).is_dir():
        return None
    tables = [
        path for folder in (suite, suite / "benchmark") for path in sorted(folder.iterdir()) if path.suffix in TABLES
    ]
    if len(tables) != 1:
        raise InputError("eval-one-table", path=str(suite), count=len(tables))
    return tables[0]


def root_of(table: Path) -> Path:
    for folder in table.absolute().parents[:2]:
        if (folder / DATASETS).is_dir():
            return folder
    raise InputError("eval-no-datasets", path=str(table))


def read_tasks(table: Path) -> list[ScienceTask]:
    tasks, root = [], root_of(table)
    for number, row in enumerate(_rows(table), 1):
        try:
            task = ScienceTask.model_validate({"instance_id": number} | row)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(
                "eval-bad-row", path=str(table), row=str(number), problem=f"{first['loc'][0]}: {first['msg']}"
            ) from None
        if not task.dataset_folder_tree.strip() or {"", ".", ".."} & set(task.files[0].split("/")):
            raise InputError("eval-bad-tree", path=str(table), row=str(number))
        if not (root / "benchmark/eval_programs" / task.eval_script_name).is_file():
            raise InputError("eval-no-scoring-script", name=task.eval_script_name)
        tasks.append(task)
    if not tasks or len({task.id for task in tasks}) < len(tasks):
        raise InputError("eval-no-row", path=str(table))
    return tasks


def _rows(table: Path) -> list[dict[str, Any]]:
    from pyarrow import parquet

    try:
        if table.suffix == ".parquet":
            return list(parquet.read_table(table).to_pylist())
        csv.field_size_limit(2**30)  # a preview of the data may be long
        with table.open(encoding="utf-8-sig", newline="") as file:
            return [{name: cell for name, cell in row.items() if name} for row in csv.DictReader(file)]
    except (ValueError, csv.Error) as error:
        raise InputError("eval-bad-table", path=str(table), problem=str(error)) from None
