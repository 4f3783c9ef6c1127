"""One caller's backlog holds up no other."""

import asyncio
import random
from collections import Counter

from tests.app.service.conftest import KEYS, UNITS
from tests.servers import until
from tests.standin import python
from workbench.limits import cores
from workbench.runner.turns import Turns


def test_places_go_round_the_callers():
    async def order(callers):
        turns, served = Turns(1, newcomers=False), []

        async def work(caller):
            async with turns.of(caller):
                served.append(caller)
                await asyncio.sleep(0)

        await asyncio.gather(*map(work, callers))
        return "".join(served)

    assert asyncio.run(order("aaaabbc")) == "abcabaa"


def test_no_place_is_lost_or_doubled_however_tasks_are_cancelled():
    async def play(chance):
        turns, inside = Turns(3), Counter()

        async def work(caller):
            async with turns.of(caller):
                assert not inside[caller] or inside.total() < 3 + len(+inside) - 1
                inside[caller] += 1
                try:
                    for _ in range(chance.randrange(4)):
                        await asyncio.sleep(0)
                finally:
                    inside[caller] -= 1

        tasks = [asyncio.create_task(work(chance.choice("aaabc"))) for _ in range(40)]
        for task in chance.sample(tasks, 20):
            await asyncio.sleep(0)
            task.cancel()
        await asyncio.wait(tasks, timeout=30)
        assert all(task.cancelled() or task.result() is None for task in tasks)
        await asyncio.wait_for(asyncio.gather(*(turns.take("a") for _ in range(3))), 30)

    for seed in range(50):
        asyncio.run(play(random.Random(seed)))


def test_one_keys_slow_scripts_hold_up_neither_another_key_nor_a_preview(start, model, environment, sales, tmp_path):
    places = 2 * cores()
    (scratch := tmp_path / "scratch").mkdir()
    environment |= {
        "DSSTAR_API_KEYS": ",".join(f"{name}:{key}" for name, key in KEYS.items()),
        "DSSTAR_MAX_RUNNING_RUNS": str(places + 1),
        "TMPDIR": str(scratch),
    }
    slow = "import time\nopen('began', 'w').close()\ntime.sleep(600)"
    model.script(UNITS, coder=lambda prompt: python(slow if "slowly" in prompt else UNITS))
    server = start("serve")
    alice, bob = (server.caller(key) for key in KEYS.values())
    hers, his = (caller.upload(sales).json()["id"] for caller in (alice, bob))
    for _ in range(places + 3):
        alice.start("Count slowly.", dataset=hers, effort="fast")
    until(lambda: len(list(scratch.glob("*/work/began"))) == places)

    assert bob.ask(dataset=his).json()["value"] == 25
    for caller, dataset in ((alice, hers), (bob, his)):
        assert caller.get(f"/v1/datasets/{dataset}/rows").status_code == 200
    assert Counter(run["status"] for run in alice.get("/v1/runs").json()["items"]) == {
        "running": places + 1,
        "queued": 2,
    }
    assert len(list(scratch.glob("*/work/began"))) == places
