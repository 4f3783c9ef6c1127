"""Boards over HTTP: their tiles, filters and results, and who may see them."""

import csv
import io
import json
import re
from pathlib import Path

import pytest
import sqlalchemy as sa
import yaml

from app.store import boards, ids
from app.store.schema import MIGRATIONS
from tests.app.service.conftest import UNITS
from tests.app.service.test_versions import made
from tests.conftest import SALES

IN_REGION = "result = int(df.loc[df['region'] == param('region', 'East'), 'units'].sum())"
BY_PRODUCT = """\
chosen = df[df['region'].isin(param('region', ['East', 'West'])) & (df['units'] >= param('least', 1))]
result = chosen.groupby('product', as_index=False)['units'].sum()
"""


def saved(caller, dataset, question, script):
    run = made(caller.ask(question, dataset=dataset, script=script, effort="fast"))
    return made(caller.post("/v1/analyses", json={"run": run["id"]}))["id"]


def board_of(caller, dataset, **scripts):
    """Its path, and those of its tiles."""
    board = f"/v1/boards/{made(caller.post('/v1/boards', json={'name': 'Sales'}))['id']}"
    analyses = [saved(caller, dataset, name.replace("_", " "), script) for name, script in scripts.items()]
    tiles = [made(caller.post(f"{board}/tiles", json={"analysis": analysis})) for analysis in analyses]
    return board, *(f"{board}/tiles/{tile['id']}" for tile in tiles)


def recipes(language, server, analysis, token):
    """The manual's blocks in this language, for a real server."""
    manual = Path(__file__).parents[3].joinpath("docs/boards.md").read_text("utf-8")
    manual = manual.replace("https://dsstar.example.com", server.url).replace("ANALYSIS", analysis)
    return re.findall(f"```{language}\n(.*?)```", manual.replace("TOKEN", token), re.DOTALL)


@pytest.fixture
def dataset(alice):
    return made(alice.upload(("sales.csv", SALES), name="Shop"))["id"]


def test_tiles_are_arranged_and_filtered(alice, dataset):
    board, total, region, products = board_of(alice, dataset, Units=UNITS, Region=IN_REGION, Products=BY_PRODUCT)

    def tiles():
        return made(alice.get(board))["tiles"]

    def values(**query):
        given = {f"param.{name}": value for name, value in query.items()}
        return [made(alice.get(f"{tile}/replay", params=given))["value"] for tile in (total, region, products)]

    again = alice.post(f"{board}/tiles", json={"analysis": tiles()[0]["id"]})
    assert (again.status_code, len(tiles())) == (200, 3)
    made(alice.patch(products, json={"place": 0, "name": "By product", "width": 2}))
    made(alice.patch(products, json={"height": 3}))
    made(alice.patch(total, json={"place": 99}))
    layout = [(tile["name"], tile["width"], tile["height"], tile["dataset_name"]) for tile in tiles()]
    assert layout == [("By product", 2, 3, "Shop"), ("Region", 1, 1, "Shop"), ("Units", 1, 1, "Shop")]
    assert "By%20product" in alice.get(f"{products}/replay?format=csv").headers["Content-Disposition"]
    assert made(alice.patch(products, json={"name": None}))["name"] == "Products"
    assert alice.patch(products, json={"width": 4}).status_code == 422

    first, least = made(alice.get(f"{board}/filters"))["items"]
    assert (first["name"], first["choices"], first["many"]) == ("region", ["East", "North", "West"], False)
    assert (first["mixed"], len(first["tiles"]), least["default"], least["type"]) == (True, 2, 1, "integer")
    assert values(region="North") == [25, 7, [{"product": "Pad", "units": 7}]]
    made(alice.patch(board, json={"filters": {"region": "West"}}))
    assert values(least=2) == [25, 5, [{"product": "Pen", "units": 4}]]
    assert values(region="East")[1] == 13
    assert "Its filters are region, least" in alice.get(f"{total}/replay?param.town=A").json()["detail"]
    for wrong in ({"town": "A"}, {"least": "many"}, {"region": ["East", "West"]}):
        assert alice.patch(board, json={"filters": wrong}).status_code == 422

    tag = {"If-None-Match": alice.get(f"{total}/replay").headers["ETag"]}
    assert alice.get(f"{total}/replay?param.region=North", headers=tag).status_code == 304
    made(alice.upload(("sales.csv", f"{SALES}West,Pad,5,3.0\n"), to=f"/v1/datasets/{dataset}/versions"))
    assert made(alice.get(f"{total}/replay", headers=tag))["value"] == 30

    # A tile goes with its analysis, but an analysis outlives its tile and its board.
    by_product, by_region, units = (f"/v1/analyses/{tile['id']}" for tile in tiles())
    assert [alice.delete(path).status_code for path in (by_product, region, region)] == [204, 204, 404]
    left = made(alice.patch(board, json={"name": "Units only"}))
    assert (left["name"], left["filters"], len(left["tiles"])) == ("Units only", {}, 1)
    alice.delete(f"/v1/datasets/{dataset}")
    assert "has been deleted" in tiles()[0]["problem"]
    assert alice.get(f"{total}/replay").status_code == 409
    assert alice.post(f"{board}/tiles", json={"analysis": by_region.rpartition("/")[2]}).status_code == 409
    assert alice.delete(board).status_code == 204
    assert [alice.get(path).status_code for path in (board, by_region, units)] == [404, 200, 200]


def test_a_shared_board_shows_only_what_its_viewer_may_see(alice, bob, dataset):
    board, tile = board_of(alice, dataset, Secret_region=IN_REGION)
    analysis = made(alice.patch(board, json={"filters": {"region": "West"}}))["tiles"][0]["id"]
    assert [bob.get(path).status_code for path in (board, f"{board}/filters", f"{tile}/replay")] == [404] * 3
    his = f"/v1/boards/{made(bob.post('/v1/boards', json={'name': 'His'}))['id']}"
    assert bob.post(f"{his}/tiles", json={"analysis": analysis}).status_code == 404
    assert bob.get(f"{his}/tiles/{tile.rpartition('/')[2]}/replay").status_code == 404

    made(alice.put(f"{board}/members/bob", json={"role": "viewer"}))
    assert board.rpartition("/")[2] in bob.get("/v1/boards").text
    seen = bob.get(board).text + bob.get(f"{board}/filters").text
    assert [word for word in ("Secret", "West", "Shop", dataset) if word in seen] == []
    assert bob.get(f"{tile}/replay").status_code == 403
    made(alice.put(f"{board}/members/bob", json={"role": "editor"}))
    assert made(bob.patch(board, json={"filters": {}}))["filters"] == {}
    assert made(alice.get(board))["filters"] == {"region": "West"}
    made(alice.put(f"{board}/members/bob", json={"role": "viewer"}))

    made(alice.put(f"/v1/datasets/{dataset}/members/bob", json={"role": "viewer"}))
    assert made(bob.get(f"{tile}/replay"))["value"] == 5
    [shown] = made(bob.get(board))["tiles"]
    assert (shown["name"], shown["run"], shown["problem"]) == ("Secret region", None, None)
    changes = [bob.patch(board, json={}), bob.patch(tile, json={}), bob.delete(tile), bob.delete(board)]
    assert [response.status_code for response in changes] == [403] * 4
    alice.delete(f"/v1/datasets/{dataset}/members/bob")
    assert bob.get(f"{tile}/replay").status_code == 403


def test_the_requests_of_the_recipes_for_power_query_and_grafana(team, alice, dataset):
    analysis = saved(alice, dataset, "Products", BY_PRODUCT)
    token = made(alice.post(f"/v1/analyses/{analysis}/tokens", json={"name": "Recipes"}))
    [power_query], [source], [panel] = (
        recipes(language, team, analysis, token["token"]) for language in ("powerquery", "yaml", "json")
    )
    [source], panel = yaml.safe_load(source)["datasources"], json.loads(panel)
    assert panel["url"].startswith(source["jsonData"]["allowedHosts"][0])

    def both(program):
        fields = dict(re.findall(r'([\w.]+)"? = "(\w+)"', re.search(r"Query = \[(.*?)\]", power_query)[1]))
        variables = {each["key"]: each["value"] for each in panel["url_options"]["params"]}
        return (
            program.get(re.search(r'"(http.*?)"', power_query)[1], params=fields, auth=("anyone", token["token"])),
            program.get(
                panel["url"],
                params={name: value.replace("${region:csv}", "North,West") for name, value in variables.items()},
                headers={"Accept": "text/csv; charset=utf-8"},  # as Infinity's source has it for this type
                auth=(source["basicAuthUser"], source["secureJsonData"]["basicAuthPassword"]),
            ),
        )

    with team.caller() as program:
        excel, grafana = (list(csv.reader(io.StringIO(response.content.decode()))) for response in both(program))
        assert excel == [["product", "units"], ["Ink", "1"], ["Pen", "4"]]
        assert grafana == [["product", "units"], ["Ink", "1"], ["Pad", "7"], ["Pen", "4"]]
        made(alice.upload(("sales.csv", "town,people\nA,1\n"), to=f"/v1/datasets/{dataset}/versions"))
        assert [response.status_code for response in both(program)] == [422, 422]
        alice.delete(f"/v1/analyses/{analysis}/tokens/{token['id']}")
        assert [response.status_code for response in both(program)] == [401, 401]


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_an_upgrade_puts_each_owners_saved_analyses_on_a_board(kind, request):
    url = "sqlite://" if kind == "sqlite" else request.getfixturevalue("postgres").new_database()
    engine = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    older, his, newer = ids.new_id(), ids.new_id(), ids.new_id()
    with engine.begin() as connection:
        for number, statements in enumerate(MIGRATIONS, 1):
            for analysis, owner in ((older, "alice"), (his, "bob"), (newer, "alice")) if number == 4 else ():
                connection.exec_driver_sql(f"INSERT INTO analyses VALUES ('{analysis}', '{owner}', 'A', NULL, '')")
            for statement in statements:
                connection.exec_driver_sql(statement)

        def analyses_of(owner):
            [board] = boards.page(connection, owner, None, 10)
            return [tile.analysis for tile in boards.tiles(connection, boards.find(connection, board.id).id)]

        assert (analyses_of("alice"), analyses_of("bob")) == ([newer, older], [his])
        [board] = boards.page(connection, "alice", None, 10)
        boards.change(connection, board.id, None, "{}")
        boards.add_tile(connection, boards.Tile(board.id, his), None, most=3)
        boards.change_tile(connection, board.id, his, {"width": 2}, 1)
        assert analyses_of("alice") == [newer, his, older]
    engine.dispose()
