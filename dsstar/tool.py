"""A checked analyst, as a tool of Microsoft Agent Framework."""

import json
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from dsstar.data import Data
from dsstar.errors import DSStarError, InputError, SettingsError
from dsstar.records import AskOptions
from dsstar.summary import ADVICE, Recent, summary_of
from dsstar.words import say

if TYPE_CHECKING:
    from agent_framework import FunctionTool

    from dsstar.session import Session

DESCRIPTION = (
    "Answers a question about the user's data by writing, running and checking Python on all of its rows. "
    f"Ask in plain words, one question at a time. {ADVICE}"
)


def analyst_tool(session: "Session", data: Data | None, name: str, about: str, options: AskOptions) -> "FunctionTool":
    try:
        from agent_framework import tool
    except ModuleNotFoundError:
        raise SettingsError(say("python-needs-framework")) from None
    recent, options = Recent(), {"progress": False, **options}

    async def ask(
        question: Annotated[str, Field(description="The whole question, in the user's language")],
        follows: Annotated[str | None, Field(description="The `id` of an earlier answer that this refines")] = None,
    ) -> str:
        # The framework hides an exception's words from the agent, which could then neither mend nor explain it.
        try:
            if follows and follows not in recent:
                raise InputError(say("python-unknown-run"))
            result = await session.ask_async(question, data, parent=recent.get(follows or ""), **options)
        except DSStarError as error:
            return json.dumps({"status": "failed", "reasons": [str(error)]}, ensure_ascii=False)
        return summary_of(recent.keep(result)).model_dump_json()

    return tool(ask, name=name, description=f"{about}\n\n{DESCRIPTION}".strip())
