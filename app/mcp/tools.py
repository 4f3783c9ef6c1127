"""The tools. Their descriptions are what an agent reads to choose one."""

import asyncio
import contextlib
import itertools
from collections.abc import AsyncIterator, Callable
from importlib.metadata import version
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

import dsstar
from app.mcp.descriptions import Described, described
from app.mcp.reach import Listing, Reach
from dsstar.progress import early_answer, step_of
from dsstar.records import Event, Listener
from dsstar.summary import ADVICE, TEXT_CHARS, Summary, cut, summary_of
from dsstar.words import Voice, say, speaking
from workbench.errors import DSStarError
from workbench.messages import voice

QUIET_SECONDS = 15  # clients give up on a call that has long shown no progress
INSTRUCTIONS = (
    "dsstar answers questions about data by writing, running and checking Python on all of its rows. Use `list_data` "
    f"to see what there is. If a saved analysis answers the question, `replay` it; otherwise `ask`. {ADVICE}"
)
# None changes the data or reaches beyond it.
HINTS = ToolAnnotations(read_only_hint=True, open_world_hint=False)

Call = Context[Any, Any]
Data = Annotated[str | None, Field(description="A `data` of `list_data`. Leave it out to use the default")]
Question = Annotated[str, Field(description="In plain words and the user's language. One question at a time")]


class _Strict(MCPServer[Any]):
    async def call_tool(self, name: str, arguments: dict[str, Any], context: Call | None = None) -> Any:
        """The SDK ignores an unknown argument, so that `region="North"` would pass for a filter."""
        for tool in await self.list_tools():
            known = tool.input_schema["properties"].keys()
            if tool.name == name and (unknown := arguments.keys() - known):
                raise ToolError(say("python-unknown-option", name=cut(min(unknown)), known=", ".join(known)))
        return await super().call_tool(name, arguments, context)


def mcp_server(reach_of: Callable[[Call], Reach]) -> MCPServer[Any]:
    server = _Strict("dsstar", instructions=INSTRUCTIONS, version=version("dsstar"), log_level=None)

    @server.tool(annotations=HINTS)
    async def list_data(call: Call) -> Listing:
        """List the data that can be asked about, and the saved analyses with their parameters."""
        async with _answering(call):
            return await reach_of(call).listing()

    @server.tool(annotations=HINTS)
    async def describe_data(call: Call, data: Data = None) -> Described:
        """Show the tables of some data, their columns and types, and any doubts about how it was read."""
        async with _answering(call):
            reach = reach_of(call)
            return described(await reach.session.describe_async(**await reach.data(data)))

    @server.tool(annotations=HINTS, description=f"Answer a question about data, and check the answer. {ADVICE}")
    async def ask(
        call: Call,
        question: Question,
        data: Data = None,
        effort: Annotated[
            Literal["fast", "standard", "thorough"],
            Field(description="fast: one script; standard: a second must agree; thorough: several must"),
        ] = "standard",
    ) -> Summary:
        async with _answering(call, question) as progress:
            reach = reach_of(call)
            result = await reach.session.ask_async(question, effort=effort, progress=progress, **await reach.data(data))
            return await _told(reach, result)

    @server.tool(annotations=HINTS)
    async def follow_up(
        call: Call, id: Annotated[str, Field(description="Of the earlier answer")], question: Question
    ) -> Summary:
        """Refine an earlier answer on the same data, as in "only for 2024" or "now by month"."""
        async with _answering(call, question) as progress:
            reach = reach_of(call)
            result = await reach.session.ask_async(question, parent=reach.parent(id), progress=progress)
            return await _told(reach, result)

    @server.tool(annotations=HINTS)
    async def replay(
        call: Call,
        analysis: Annotated[str, Field(description="An `analysis` of `list_data`")],
        parameters: Annotated[dict[str, Any] | None, Field(description="By name; a date is 2024-03-01")] = None,
        data: Data = None,
    ) -> Summary:
        """Run a saved analysis on the present data, with other parameters if wanted. It is quick, and uses no model."""
        async with _answering(call):
            reach = reach_of(call)
            saved, on = await reach.replayed(analysis, data)
            return await _told(reach, await reach.session.replay_async(saved, parameters=parameters, **on))

    @server.tool(annotations=HINTS)
    async def forecast(
        call: Call,
        time: Annotated[str, Field(description="The column of dates")],
        target: Annotated[str, Field(description="The column to forecast")],
        horizon: Annotated[int, Field(description="How many steps ahead")],
        by: Annotated[list[str] | None, Field(description="Columns whose groups are forecast apart")] = None,
        every: Literal["hour", "day", "business_day", "week", "month", "quarter", "year"] | None = None,
        data: Data = None,
    ) -> Summary:
        """Forecast a column over time, with an 80% interval, by the method that did best on its past."""
        async with _answering(call) as progress:
            reach = reach_of(call)
            options = {"by": by, "every": every, "progress": progress, **await reach.data(data)}
            result = await reach.session.forecast_async(time=time, target=target, horizon=horizon, **options)
            return await _told(reach, result)

    return server


async def _told(reach: Reach, result: dsstar.Result) -> Summary:
    reach.keep(result)
    return await asyncio.to_thread(summary_of, result)  # a result may have half a million rows


@contextlib.asynccontextmanager
async def _answering(call: Call, question: str = "") -> AsyncIterator[Listener]:
    """Reports progress meanwhile, and gives an error's own words to the agent."""
    steps: asyncio.Queue[str] = asyncio.Queue()
    caller = voice.Voice.of(question, "http")

    def listen(event: Event) -> None:
        steps.put_nowait(cut(early_answer(event) or step_of(event)))

    async def report() -> None:
        step = None
        for number in itertools.count(1):
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(QUIET_SECONDS):
                    step = await steps.get()
            await call.report_progress(number, message=step)

    reporting = asyncio.create_task(report())
    try:
        with speaking(Voice(caller.language)):
            yield listen
    except DSStarError as error:
        raise ToolError(caller.say(error.message)) from None
    except dsstar.DSStarError as error:
        raise ToolError(cut(str(error), TEXT_CHARS)) from None
    finally:
        reporting.cancel()
