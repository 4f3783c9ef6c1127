"""smolagents' CodeAgent with its default prompt and steps, and for a small model the two aids that it needs."""

import openai.resources.chat  # noqa: F401  (the client imports it on first use, which would be timed)
from smolagents import CodeAgent, OpenAIModel

IMPORTS = ["pandas", "numpy", "scipy", "sklearn", "statsmodels"]
FOR_FILES = ["os", "posixpath", "glob", "pathlib", "io", "csv", "json", "openpyxl", "lxml"]
FINISH = "Compute the answer and pass it to final_answer(...) in the same code block."  # else it only prints


def answer(job):
    agent = CodeAgent(
        tools=[],
        code_block_tags="markdown" if job.small else None,  # that model writes fences, whatever it is told
        model=OpenAIModel("model", api_base=job.url, api_key="none", client_kwargs={"timeout": None}),
        additional_authorized_imports=[name + ending for name in IMPORTS + FOR_FILES for ending in ("", ".*")],
        executor_kwargs={"additional_functions": {"open": open}, "timeout_seconds": None},
    )
    run = agent.run(f"{job.prompt}\n{FINISH}" if job.small else job.prompt, return_full_result=True)
    return run.output, run.state == "success"
