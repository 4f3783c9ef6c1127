"""smolagents' CodeAgent with its default prompt and steps, and the two aids that a small model needs with it."""

import openai.resources.chat  # noqa: F401  (the client imports it on first use, which would be timed)
from smolagents import CodeAgent, OpenAIModel

IMPORTS = ["pandas", "numpy", "scipy", "sklearn", "statsmodels"]
FINISH = "Compute the answer and pass it to final_answer(...) in the same code block."  # else it only prints


def answer(job):
    agent = CodeAgent(
        tools=[],
        code_block_tags="markdown",  # the model writes fences, whatever it is told
        model=OpenAIModel("embedded", api_base=job.url, api_key="none"),
        additional_authorized_imports=[name + ending for name in IMPORTS for ending in ("", ".*")],
    )
    run = agent.run(f"{job.prompt}\n{FINISH}", return_full_result=True)
    return run.output, run.state == "success"
