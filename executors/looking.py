"""The tool `look`, with which an agent runs a snippet to see the data."""

from agent_framework import FunctionTool

from executors import budget
from executors.seams import Seams
from workbench.text.cleaning import clean
from workbench.text.tokens import clip

_PARAMETERS = {"type": "object", "properties": {"code": {"type": "string"}}, "required": ["code"]}


def look_tool(seams: Seams, attempt: str) -> FunctionTool:
    """The model's client bounds how often it is called for one reply."""

    async def look(code: str) -> str:
        end, code = seams.start_event("look", "tool", attempt), clean(code)
        printed = await seams.once(attempt, str, lambda: seams.runner.look(seams.source, code))
        printed = clip(printed, budget.look_tokens(seams.model.profile))
        end(input={"code": code}, output={"printed": printed})
        return printed

    description = "Run Python and see what it prints (4,000 characters). Only for what you must know and were not told."
    return FunctionTool(name="look", description=description, func=look, input_model=_PARAMETERS)
