"""A stored run as one caller may see it: whole, or only its result."""

import asyncio
import re

import msgspec

from app.service.permissions import Permit
from workbench.messages.voice import Voice

FINDING = re.compile(r"runs/\d+/run\.json")  # a report has the run of each finding among its files
# A list of what is shown, so that a field which is added to runs stays hidden until it is put here.
_RESULT = {"id", "kind", "query", "status", "dataset", "version", "parent", "effort", "model", "as_of", "usage"}
_RESULT |= {"answer", "explanation", "value", "sheets", "headings", "charts", "artifacts"}
_RESULT |= {"corrections", "assumptions", "parameters", "execution_path", "fault"}


async def shown(permit: Permit, run: str) -> str:
    return await asyncio.to_thread(result_of, run) if permit.result_only else run


def result_of(run: str | bytes, withheld: str | None = None) -> str:
    """Without the trace, script, notes and reasons, any of which may quote cells that are not in the result.

    `withheld` says so in their place; by default, in the language of the question.
    """
    stored = msgspec.json.decode(run, type=dict[str, msgspec.Raw])
    fields: dict[str, object] = {name: value for name, value in stored.items() if name in _RESULT}
    status, query = (msgspec.json.decode(stored[name]) for name in ("status", "query"))
    withheld = withheld or Voice.of(query, "http")("sharing-result-only")
    artifacts = msgspec.json.decode(stored["artifacts"])
    fields["artifacts"] = [each for each in artifacts if not FINDING.fullmatch(each["name"])]
    fields |= {name: [] for name in ("earlier", "plan", "checks", "files", "tables", "trace")}
    fields |= {"code": "", "notes": [withheld], "reasons": [] if status == "verified" else [withheld]}
    if status == "failed":  # it has no result, only an error
        fields["answer"] = withheld
    return msgspec.json.encode(fields).decode()
