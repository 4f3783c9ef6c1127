"""smolagents' CodeAgent with its default prompt and steps."""

import openai.resources.chat  # noqa: F401  (the client imports it on first use, which would be timed)
from smolagents import CodeAgent, OpenAIModel

IMPORTS = ["pandas", "numpy", "scipy", "sklearn", "statsmodels"]


def answer(job):
    agent = CodeAgent(
        tools=[],
        model=OpenAIModel("embedded", api_base=job.url, api_key="none"),
        additional_authorized_imports=[name + ending for name in IMPORTS for ending in ("", ".*")],
    )
    run = agent.run(job.prompt, return_full_result=True)
    return run.output, run.state == "success"
