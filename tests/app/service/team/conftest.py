import os
from types import SimpleNamespace

import pytest

from tests.provider import CLIENT, Entra
from tests.servers import Server
from tests.standin import StandIn

NAMES = ("owner", "editor", "viewer", "outsider", "former", "stranger", "admin")
HIDDEN = "Zanzibar"  # a cell that is in no result
SALES = ("sales.csv", f"region,units,customer\nNorth,3,{HIDDEN}\nSouth,4,Quito\n")
SCRIPT = """print(df)
rows = df[df["region"] == param("region", "North")]
rows[["units"]].to_csv("out.csv")
result = rows[["region", "units"]]"""


@pytest.fixture(scope="package", params=["sqlite", "postgresql"])
def company_server(request, tmp_path_factory, no_settings_of_the_developer):
    """With keys, sign-in, administrators and prices."""
    folder, model, entra = tmp_path_factory.mktemp("company"), StandIn(), Entra()
    (folder / "data").mkdir()
    (folder / "data" / SALES[0]).write_text(SALES[1])
    settings = {
        "OPENAI_MODEL": "stand-in",
        "OPENAI_BASE_URL": model.url,
        "DSSTAR_HOME": str(folder / "home"),
        "DSSTAR_API_KEYS": ",".join(f"{name}:{name}-secret" for name in NAMES),
        "DSSTAR_OIDC_ISSUER": entra.issuer,
        "DSSTAR_OIDC_AUDIENCE": CLIENT,
        "DSSTAR_ADMINS": "admin,group:Admins",
        "DSSTAR_DATA_FOLDERS": f"all={folder}/data,owner/payroll={folder}/data",
        "DSSTAR_INPUT_PRICE": "1000",
        "DSSTAR_DAILY_TOKENS": "1000000",
    }
    if request.param == "postgresql":
        settings["DSSTAR_DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    server = Server({**os.environ, **settings}, folder)
    server.model, server.entra, server.database = model, entra, settings.get("DSSTAR_DATABASE_URL")
    yield server
    server.kill()
    model.close()
    entra.close()


@pytest.fixture
def company(company_server):
    company_server.model.script(SCRIPT)
    return company_server


@pytest.fixture(scope="package")
def keys(company_server):
    """A caller for each key, as an attribute."""
    callers = {name: company_server.caller(f"{name}-secret") for name in NAMES}
    yield SimpleNamespace(**callers)
    for caller in callers.values():
        caller.close()


def share(owner, thing, name, role="viewer"):
    response = owner.put(f"/v1/{thing}/members/{name}", json={"role": role})
    assert response.status_code == 200, response.text
    return response.json()


def made(response):
    assert response.is_success, response.text
    return response.json()["id"]


def answered(caller, dataset):
    """A run on the data set, saved as an analysis, on a board."""
    run = made(caller.ask("Which units did North sell?", dataset=dataset))
    analysis = made(caller.post("/v1/analyses", json={"run": run}))
    board = made(caller.post("/v1/boards", json={"name": "Sales"}))
    made(caller.post(f"/v1/boards/{board}/tiles", json={"analysis": analysis}))
    return run, analysis, board
