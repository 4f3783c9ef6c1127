"""PandasAI through LiteLLM. It takes data frames, and describes their columns and first rows itself."""

import openai.resources.chat  # noqa: F401  (the client imports it on first use, which would be timed)
import pandasai
from pandasai.helpers.path import get_table_name_from_path
from pandasai_litellm.litellm import LiteLLM

from .worker import read_table


def answer(job):
    pandasai.config.set({"llm": LiteLLM("openai/model", api_base=job.url, api_key="none"), "verbose": True})
    frames = [
        pandasai.DataFrame(table, _table_name=get_table_name_from_path(str(path)))
        for path in job.paths
        if (table := read_table(path)) is not None
    ]
    response = pandasai.chat(job.question, *frames)
    return (None, False) if response.type == "error" else (response.value, True)
