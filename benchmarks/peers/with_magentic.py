"""Agent Framework's Magentic, with Magentic-One's pair of a coder and a terminal.

The terminal runs the coder's fenced code, so the model needs no tool calling.
"""

import asyncio
import io
import re
import traceback
from contextlib import redirect_stdout

import openai.resources.chat  # the client imports it on first use, which would be timed
from agent_framework import Agent, BaseChatClient, ChatResponse, Message
from agent_framework_openai import OpenAIChatCompletionClient
from agent_framework_orchestrations import MagenticBuilder

CODER = (
    "You write Python that answers questions about data files, with pandas, numpy, scipy, sklearn or statsmodels. "
    "Reply with one short, complete script in a ```python block. It reads the real file and prints the answer."
)
FINAL = "The task was:\n\n{task}\n\nFrom the conversation above, give the final answer, in the form that the task asks."
OUTPUT_CHARS, SMALL_OUTPUT_CHARS = 20_000, 2_000


class Terminal(BaseChatClient):
    """In place of a model: runs the latest Python block of the conversation, and replies with what it printed."""

    def __init__(self, chars):
        super().__init__()
        self.chars = chars
        self.variables = {"__name__": "__main__"}

    async def _inner_get_response(self, *, messages, **options):
        blocks = [block for message in messages for block in re.findall(r"(?s)```py\w*\n(.*?)```", message.text)]
        text = self.execute(blocks[-1]) if blocks else "There is no Python block to run. Ask the coder for one."
        print(f"[terminal] {text}")
        return ChatResponse(messages=[Message("assistant", [text])])

    def execute(self, code):
        with redirect_stdout(io.StringIO()) as printed:
            try:
                exec(code, self.variables)
            except (Exception, SystemExit) as error:
                print("".join(traceback.format_exception_only(error)))
        return f"The script printed:\n{printed.getvalue()[-self.chars :]}"


class Logged(OpenAIChatCompletionClient):
    async def _inner_get_response(self, **arguments):
        response = await super()._inner_get_response(**arguments)
        print(f"[model] {response.text}")
        return response


def answer(job):
    client = Logged(model="model", async_client=openai.AsyncOpenAI(base_url=job.url, api_key="none", timeout=None))
    terminal = Terminal(SMALL_OUTPUT_CHARS if job.small else OUTPUT_CHARS)
    workflow = MagenticBuilder(
        participants=[
            Agent(client, CODER, name="coder", description="Writes Python to analyse the files, but cannot run it."),
            Agent(terminal, name="terminal", description="Runs the coder's latest script and gives its output."),
        ],
        manager_agent=Agent(client, "You coordinate a team to complete tasks efficiently.", name="manager"),
        final_answer_prompt=FINAL,
        max_round_count=10,
        max_stall_count=3,
        max_reset_count=2,
    ).build()

    async def run():
        return (await workflow.run(job.prompt)).get_outputs()[-1].text.strip()

    text = asyncio.run(run())
    return text, not text.startswith("Workflow terminated")
