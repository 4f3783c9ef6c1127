"""The MCP tools through the SDK's own client: over standard streams, and at `/mcp`."""

import asyncio
import contextlib
import os
import sys

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.app.service.conftest import KEYS, UNITS
from tests.conftest import SALES
from tests.servers import until

QUESTION = "How many units were sold?"
OF_REGION = "result = int(df.loc[df['region'] == param('region', 'East'), 'units'].sum())"
SAVED = f"""\
version: 2
question: How many units did the region sell?
status: verified
plan: [Sum them.]
script: |-
  {OF_REGION}
inputs: [{{use: table, table: sales, file: sales.csv, kind: csv, columns: {{region: text, units: number}}}}]
"""


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error, result.content
    return result.content[0].text


async def converse(client, model, hold, **data):
    """Ask with progress, follow up, and cancel a question while the model writes."""
    steps = []

    async def note(progress, total, message):
        steps.append(message)

    model.script(f"assume('Returns count.', otherwise=20)\n{UNITS}")
    first = (await client.call_tool("ask", {"question": QUESTION, **data}, progress_callback=note)).structured_content
    assert (first["status"], first["value"], first["reasons"]) == ("verified", 25, [])
    assert first["assumptions"] == [{"text": "Returns count.", "otherwise": 20}]
    assert any("being checked: 25" in step for step in steps)
    model.script("result = df.merge(df, how='cross').merge(df, how='cross')")
    later = await call(client, "follow_up", id=first["id"], question="List every triple.")
    assert QUESTION in model.prompts("planner")[0]
    [table] = later["tables"]
    assert (later["truncated"], later["value"], len(table["rows"]), table["total_rows"]) == (True, None, 50, 125)

    model.script(UNITS, planner=(planner := hold("Compute it.")))
    asking = asyncio.create_task(call(client, "ask", question="Count them again.", effort="fast", **data))
    await asyncio.to_thread(planner.wait)
    asking.cancel()
    await asyncio.wait([asking])
    return first, planner


def test_over_standard_streams_it_reaches_only_what_it_was_given(hosted, hold, tmp_path):
    (folder := tmp_path / "shop").mkdir()
    (tmp_path / "shop-private").mkdir()
    for path in ("shop/sales.csv", "shop/.hidden.csv", "shop-private/sales.csv"):
        (tmp_path / path).write_text(SALES)
    (tmp_path / "units.yaml").write_text(SAVED)
    (tmp_path / "other.yaml").write_text(SAVED)
    (folder / "link.csv").symlink_to(tmp_path / "shop-private/sales.csv")
    (folder / "door").symlink_to(tmp_path / "shop-private")
    arguments = ["-m", "dsstar", "mcp", "shop", "units.yaml"]
    command = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ), cwd=tmp_path)

    async def use():
        async with Client(command) as client:
            assert all(tool.description and tool.output_schema for tool in (await client.list_tools()).tools)
            listing = await call(client, "list_data")
            assert [item["data"] for item in listing["data"]] == ["shop", "shop/sales.csv"]
            assert [(a["analysis"], a["parameters"][0]["name"]) for a in listing["analyses"]] == [
                ("units.yaml", "region")
            ]
            [file] = (await call(client, "describe_data"))["files"]
            assert file["tables"][0]["columns"]["units"] == "number"
            outside = ["..", "shop/../shop-private", "link.csv", "shop/door/sales.csv", "shop/door/..", ".hidden.csv"]
            for name in [*outside, str(tmp_path / "shop-private/sales.csv"), "s3://bucket/x", "\0", "absent.csv"]:
                assert "no data of that name" in await refusal(client, "describe_data", data=name)
            assert "no saved analysis" in await refusal(client, "replay", analysis="../other.yaml")
            assert "no option `region`" in await refusal(client, "replay", analysis="units.yaml", region="West")
            assert "no recent answer" in await refusal(client, "follow_up", id="1", question=QUESTION)

            _, planner = await converse(client, hosted, hold, data=str(folder / "sales.csv"))
            replayed = await call(client, "replay", analysis="units.yaml", parameters={"region": "West"})
            assert (replayed["value"], replayed["parameters"]) == (5, {"region": "West"})
            planner.released.set()
            assert "regoin" in await refusal(client, "replay", analysis="units.yaml", parameters={"regoin": "West"})
            await call(client, "replay", analysis="units.yaml")
            assert hosted.calls["coder"] == 0

    asyncio.run(use())


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_over_http_it_reaches_what_the_key_does(team, alice, hold, mode):
    @contextlib.asynccontextmanager
    async def signed_in(name):
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {KEYS[name]}"}, timeout=60) as http,
            Client(streamable_http_client(f"{team.url}/mcp", http_client=http), mode=mode) as client,
        ):
            yield client

    async def use():
        async with signed_in("alice") as client, signed_in("bob") as other:
            assert "Say in `data`" in await refusal(client, "ask", question=QUESTION)
            first, _ = await converse(client, team.model, hold, data="private")
            await asyncio.to_thread(until, lambda: alice.get("/v1/runs").json()["items"][0]["status"] == "cancelled")
            assert saved in [item["analysis"] for item in (await call(client, "list_data"))["analyses"]]
            assert (await call(client, "replay", analysis=saved, parameters={"region": "West"}))["value"] == 5

            assert "Say in `data`" in await refusal(client, "replay", analysis=loose)

            assert "private" not in [item["data"] for item in (await call(other, "list_data"))["data"]]
            assert "no such data set" in await refusal(other, "describe_data", data="private")
            assert "no such run" in await refusal(other, "follow_up", id=first["id"], question=QUESTION)
            assert "no such saved analysis" in await refusal(other, "replay", analysis=saved)
            alice.put(f"/v1/analyses/{saved}/members/bob", json={"role": "viewer"}).raise_for_status()
            assert saved not in [item["analysis"] for item in (await call(other, "list_data"))["analyses"]]

    saved = alice.upload(("units.yaml", SAVED), to="/v1/analyses", dataset="private").json()["id"]
    loose = alice.upload(("loose.yaml", SAVED.replace("East", "North")), to="/v1/analyses").json()["id"]
    asyncio.run(use())
    alice.delete(f"/v1/analyses/{loose}")
    token = alice.post(f"/v1/analyses/{saved}/tokens", json={"name": "Wall"}).json()["token"]
    assert httpx2.post(f"{team.url}/mcp", json={}, headers={"Authorization": f"Bearer {token}"}).status_code == 403
    alice.delete(f"/v1/analyses/{saved}")
    refused = httpx2.post(f"{team.url}/mcp", json={}, headers={"Authorization": "Bearer wrong"})
    assert (refused.status_code, refused.headers["WWW-Authenticate"][:6]) == (401, "Bearer")
