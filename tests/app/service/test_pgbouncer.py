from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from tests.app.service.conftest import UNITS
from tests.pgbouncer import PgBouncer


def test_the_store_and_its_queue_work_behind_pgbouncer(postgres, environment, start, model, sales):
    """The processes start together on an empty database, so that they race to migrate it."""
    model.script(UNITS)
    with closing(PgBouncer(postgres)) as bouncer, ThreadPoolExecutor() as threads:
        environment["DSSTAR_DATABASE_URL"] = bouncer.new_database()
        server, worker = threads.map(lambda command: start(*command), [("serve", "--api-only"), ("worker",)])
        with server.caller() as caller:
            dataset = caller.upload(sales).json()["id"]
            runs = [caller.start(f"How many units were sold? ({number})", dataset=dataset) for number in range(8)]
            assert [caller.finished(run)["value"] for run in runs] == [25] * 8
            assert caller.delete(f"/v1/runs/{runs[0]}").status_code == 204
            assert len(caller.get("/v1/runs").json()["items"]) == 7
        assert [line for line in server.log() + worker.log() if line["level"] != "info"] == []
