import time
from types import SimpleNamespace

import msgspec
import pandas as pd
import pyarrow as pa
import pytest

from workbench.errors import InputError
from workbench.modeling import jobs
from workbench.modeling.problem import seal
from workbench.modeling.records import Settled, TableFile, TrainingOptions, TrainingTable


def kind_of(column):
    if pd.api.types.is_datetime64_any_dtype(column):
        return "date"
    return "number" if pd.api.types.is_numeric_dtype(column) else "category"


@pytest.fixture
def survey(tmp_path):
    """Plan and seal a frame in this process. The outcome has the survey and the sealed problem."""

    def survey(frame, target, **options):
        table, path = pa.Table.from_pandas(frame, preserve_index=False), tmp_path / f"{time.monotonic_ns()}.arrow"
        with pa.ipc.new_file(path, table.schema) as writer:
            writer.write_table(table)
        source = TrainingTable("t", [TableFile(str(path))], {name: kind_of(frame[name]) for name in frame})
        settled = Settled(source, TrainingOptions(target, **options))
        outcome = jobs.survey(msgspec.to_builtins((settled, 60)))
        if "refused" in outcome:
            raise InputError(outcome["refused"])
        found, _ = outcome["value"]
        left_out = {each.column: each.why for each in found.left_out}
        return SimpleNamespace(
            plan=found.plan,
            inputs=found.inputs,
            notes=list(map(str, found.notes)),
            left_out=left_out,
            problem=seal(settled, found.plan),
        )

    return survey
