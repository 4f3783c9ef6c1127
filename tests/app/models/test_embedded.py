"""The real engine, on a model that is small enough for tests."""

import asyncio
import sys
import time

import pytest

from app.models.embedded import EmbeddedModel
from app.models.llama import Llama
from app.models.request import ModelRequest, Turn
from executors.record import Question
from executors.seams import Seams
from workbench.errors import ModelError, SettingsError
from workbench.limits import Limits
from workflows.ahead import read_ahead
from workflows.run import run_analysis

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"
RULES = "You are a careful assistant. Answer every question in one short sentence, and add nothing else."
FACTS = "Facts: the shop sells apples, pears and plums. It opens at nine and closes at five.\n"


def request(question, system=RULES, **options):
    messages = [Turn(role="system", content=system), Turn(role="user", content=question)]
    return ModelRequest(messages=messages, **{"max_tokens": 12, **options})


FRANCE, JAPAN = (request(f"{FACTS}What is the capital of {country}?") for country in ("France", "Japan"))
ENDLESS = request("Count on forever.", prefill=", ".join(map(str, range(1, 30))), max_tokens=1500)


def together(model, *requests):
    async def run():
        return await asyncio.gather(*map(model.complete, requests))

    return asyncio.run(run())


def ask(model, request):
    return together(model, request)[0]


@pytest.fixture
def build(tmp_path):
    models = []

    def build(context_tokens=2048, **limits):
        models.append(EmbeddedModel(TINY, Limits(**limits), cache=tmp_path, context_tokens=context_tokens, threads=1))
        return models[-1]

    yield build
    for model in models:
        model.close()


@pytest.fixture
def batches(monkeypatch):
    """Every batch that the model is run on."""
    seen, decode = [], Llama.decode
    monkeypatch.setattr(Llama, "decode", lambda llama, entries: (seen.append(entries), decode(llama, entries)))
    return seen


def test_it_answers_and_prints_nothing(build, capfd):
    asyncio.run(build().load())  # the first load ever shows progress bars
    capfd.readouterr()
    model = build()
    reply = ask(model, request("What is the capital of France?", max_tokens=50))
    model.close()
    assert "Paris" in reply.text
    assert not reply.truncated
    assert model.ready()
    assert capfd.readouterr() == ("", "")


def test_a_reply_includes_its_prefill_and_its_stop(build):
    model = build()
    assert ask(model, request("Count.", prefill="1, 2, 3, 4, ", stop=["1,", "7"])).text == "1, 2, 3, 4, 5, 6, 7"
    assert ask(model, JAPAN.model_copy(update={"prefill": "The capital of Japan is ", "stop": ["ky"]})).text == (
        "The capital of Japan is Toky"
    )
    short = ask(model, ENDLESS.model_copy(update={"max_tokens": 5}))
    assert (short.truncated, short.output_tokens) == (True, 5)


def test_a_text_that_could_have_been_otherwise_has_more_doubt(build):
    model = build()
    counted = ask(model, request("Count.", prefill="Counting:\n1, 2, 3, 4, 5,", stop=["7"]))
    invented = ask(model, request("Invent a name.", prefill="A name:\nHer name is", max_tokens=5))
    assert "".join(piece for piece, _ in counted.surprises) == counted.text
    assert 0 < sum(doubt for _, doubt in counted.surprises) < sum(doubt for _, doubt in invented.surprises)


def test_sampling_follows_the_seed(build):
    model = build()
    ask(model, request("Invent a story.", max_tokens=1))
    texts = [
        ask(model, request("Invent a story.", temperature=1.5, seed=seed, max_tokens=6)).text for seed in (1, 1, 2)
    ]
    assert texts[0] == texts[1] != texts[2]


def test_a_prefix_is_reused_after_other_prompts_until_it_is_forgotten(build):
    model = build()
    first = ask(model, FRANCE)
    ask(model, request("Say hello.", system="Be brief."))
    other, again = ask(model, JAPAN), ask(model, FRANCE)
    assert "Tokyo" in other.text
    assert other.input_tokens - other.cached_tokens < 12
    assert (again.text, again.cached_tokens) == (first.text, first.input_tokens - 1)
    asyncio.run(model.forget())
    assert ask(model, FRANCE).cached_tokens == first.cached_tokens == 0


def test_the_prefix_unused_for_longest_is_dropped(build):
    model = build(prefix_memory_mb=3, prefix_disk_mb=0)  # room for two of these three
    a, b, c = (request("Hi.", system=f"{name}. {FACTS} {RULES}", max_tokens=1) for name in "ABC")
    cached = [ask(model, prompt).cached_tokens > 20 for prompt in (a, b, a, c, a, b)]
    assert cached == [False, False, True, False, True, False]


def test_simultaneous_requests_share_their_prefix_and_their_batches(build, batches):
    france, japan = together(build(), FRANCE, JAPAN)
    assert ("Paris" in france.text, "Tokyo" in japan.text) == (True, True)
    assert japan.input_tokens - japan.cached_tokens < 12
    assert any(len({entry.sequence for entry in batch}) == 2 for batch in batches)


def test_more_requests_than_the_context_holds_take_turns(build):
    replies = together(build(context_tokens=200), *[FRANCE, JAPAN] * 4)
    assert ["Paris" in reply.text for reply in replies] == [True, False] * 4


def test_a_new_process_finds_the_system_message_on_disk_and_nothing_of_the_user(build, tmp_path):
    first = ask(build(), FRANCE)
    second = ask(build(), FRANCE)
    [file] = tmp_path.iterdir()
    saved = file.read_bytes()
    assert second.text == first.text
    assert 20 < second.cached_tokens == ask(build(), request("Something else.")).cached_tokens

    file.write_bytes(saved[:100_000])
    assert ask(build(), FRANCE) == first
    assert file.stat().st_size == len(saved)


def test_saved_system_messages_are_bounded(build, tmp_path):
    model = build(prefix_disk_mb=1)
    for name in "ABC":
        ask(model, request("Hi.", system=f"{name}. {RULES}", max_tokens=1))
    assert len(list(tmp_path.iterdir())) == 1


def test_a_prompt_beyond_the_context_is_refused(build):
    model = build(context_tokens=256)
    with pytest.raises(ModelError, match=r"holds 256.*DSSTAR_CONTEXT_TOKENS"):
        ask(model, request("word " * 300))
    assert ask(model, request("word " * 200, prefill="word " * 10, max_tokens=500)).truncated


def test_the_time_out_stops_generation_and_spares_those_in_the_queue(build, batches):
    model = build(model_timeout=4)
    ask(model, ENDLESS.model_copy(update={"max_tokens": 1}))
    quick = request("Hi.", max_tokens=1)

    async def run():  # two endless replies do not fit the context together, so the last request waits for a second
        return await asyncio.gather(*map(model.complete, [ENDLESS, ENDLESS, quick]), return_exceptions=True)

    *endless, queued = asyncio.run(run())
    assert all("DSSTAR_MODEL_TIMEOUT" in str(error) for error in endless)
    assert queued.output_tokens == 1
    count = len(batches)
    time.sleep(0.2)
    assert len(batches) == count


def test_cancelling_stops_generation(build, batches):
    model = build()

    async def run():
        task = asyncio.create_task(model.complete(ENDLESS))
        while len(batches) < 3:  # this loop runs only if the event loop is free
            await asyncio.sleep(0.01)
        task.cancel()
        await asyncio.wait([task])
        count = len(batches)
        await model.complete(request("Hi.", max_tokens=1))
        return len(batches) - count

    assert asyncio.run(run()) <= 2


def test_closing_ends_unfinished_requests(build, batches):
    model = build()

    async def run():
        task = asyncio.create_task(model.complete(ENDLESS))
        while not batches:
            await asyncio.sleep(0.01)
        model.close()
        await task

    with pytest.raises(ModelError, match="closed"):
        asyncio.run(run())


def test_a_missing_or_damaged_file_is_explained(tmp_path):
    model = EmbeddedModel(str(tmp_path / "model.gguf"), Limits(), cache=tmp_path)
    assert not model.ready()
    with pytest.raises(SettingsError, match="no model file"):
        asyncio.run(model.load())
    (tmp_path / "model.gguf").write_bytes(b"GGUF, not")
    with pytest.raises(SettingsError, match="damaged"):
        asyncio.run(model.load())


def test_a_missing_extra_is_explained(build, monkeypatch):
    monkeypatch.setitem(sys.modules, "llama_cpp", None)
    with pytest.raises(SettingsError, match=r"dsstar\[local\]"):
        asyncio.run(build().load())


def test_a_description_that_was_read_ahead_is_not_read_again(build, warm_workspaces, sales):
    model = build(context_tokens=8192)
    workspace = warm_workspaces.open([sales])
    earlier, later = Seams(model, workspace), Seams(model, workspace)
    asyncio.run(read_ahead(earlier, "en"))
    asyncio.run(run_analysis(Question(query="What is the highest price?", effort="fast"), later))
    read, asked = (next(event for event in seams.trace if event.node == "coder") for seams in (earlier, later))
    assert (read.cached_tokens, read.output_tokens) == (0, 1)
    assert read.input_tokens - asked.cached_tokens < 40
