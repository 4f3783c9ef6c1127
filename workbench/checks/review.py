"""All the fixed checks of one execution, for a run and for a replay alike."""

import msgspec

from workbench.checks.asked import asks_for_order, asks_for_share
from workbench.checks.inputs import check_inputs
from workbench.checks.result import check_result
from workbench.lake.lake import Lake
from workbench.sandbox.parameters import written_out
from workbench.sandbox.script import Execution


def checked(query: str, code: str, execution: Execution, answer_format: str | None, lake: Lake) -> Execution:
    """The execution, with the findings on its inputs and its result added to those on its course."""
    if execution.error or execution.declined:
        return execution
    code = written_out(code, execution.parameters)
    findings = [
        *execution.findings,
        *check_inputs(lake, code, execution),
        *check_result(query, code, execution),
    ]
    asked = f"{query} {answer_format or ''}"
    return msgspec.structs.replace(
        execution, findings=findings, ranked=asks_for_order(asked), share=asks_for_share(asked)
    )
