"""Schedules on two servers that share a database, and their alerts at a webhook of the test's own."""

import json
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psycopg
import pytest
from standardwebhooks import Webhook

from app.service.schedules.alerts import payload
from app.service.schedules.records import Notice, Plan
from tests.conftest import SALES
from tests.servers import until

SECRET = "whsec_" + "c2VjcmV0" * 4
UNITS = """\
param("offset", pd.Timestamp.now().to_pydatetime().astimezone().strftime("%z"))
result = int(df[df["region"] == param("region", "East")]["units"].sum())"""


@pytest.fixture
def webhook():
    """It refuses its first call, and keeps what it takes."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            message = Webhook(SECRET).verify(self.rfile.read(int(self.headers["Content-Length"])), dict(self.headers))
            server.ids.append(self.headers["webhook-id"])
            if len(server.ids) > 1:
                server.taken.append(message)
            self.send_response(202 if len(server.ids) > 1 else 503)
            self.end_headers()

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.ids, server.taken = [], []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_each_firing_happens_once_and_only_news_is_sent(start, environment, postgres, model, webhook, tmp_path):
    environment |= {
        "DSSTAR_DATABASE_URL": (database := postgres.new_database()),
        "DSSTAR_ALERT_TARGETS": f"ops=http://127.0.0.1:{webhook.server_port}/hook?sig=a,b-private",
        "DSSTAR_ALERT_SECRET": SECRET,
        "DSSTAR_ALERT_RETRY_WAIT": "0.01",
        "DSSTAR_WATCH_INTERVAL": "0.1",
    }
    first, second = start("serve"), start("serve")
    caller = second.caller()
    model.script(UNITS)
    dataset = caller.upload(("sales.csv", SALES)).json()["id"]
    run = caller.ask("How many units in East?", dataset=dataset).json()
    schedules = (
        caller.post("/v1/analyses", json={"run": run["id"], "name": "<!here> units"}).headers["Location"] + "/schedules"
    )
    for wrong, cause in [
        ({}, "never fire"),
        ({"cron": "0 9 30 2 *"}, "not a cron"),
        ({"cron": "0 9 * * *", "timezone": "JST"}, "Asia/Tokyo"),
        ({"on_change": True, "targets": ["http://example.invalid"]}, "Choose among ops"),
        ({"on_change": True, "expect": ["value >"]}, "not a Python condition"),
        ({"on_change": True, "parameters": {"town": "x"}}, "no parameter"),
    ]:
        assert cause in caller.post(schedules, json=wrong).json()["detail"]
    plan = {"cron": "0 9 1 1 *", "timezone": "Asia/Tokyo", "on_change": True, "parameters": {"region": "West"}}
    made = caller.post(schedules, json=plan | {"expect": ["value < 10"], "targets": ["ops"]})
    schedule = made.headers["Location"]
    assert made.json()["next"].endswith("-01-01T00:00:00Z")

    def history(count):
        def ended():
            items = caller.get(f"{schedule}/firings").json()["items"]
            return len(items) >= count and items[0]["status"] != "queued" and items

        items = until(ended)
        assert len(items) == count
        return items[0]

    def told(count):
        return until(lambda: webhook.taken[count - 1 :])[0]

    with psycopg.connect(database) as connection:  # as if its time had come, long ago
        connection.execute("UPDATE schedules SET due = 1000")
    fired = history(1)
    assert (fired["trigger"], fired["status"], fired["value"], fired["version"]) == ("cron", "verified", 5, 1)
    assert fired["as_of"] and not fired["alerts"]
    assert fired["parameters"]["offset"] == "+0900"  # so that "last month" is Tokyo's

    caller.upload(("sales.csv", SALES + "West,Pad,20,3.0\n"), to=f"/v1/datasets/{dataset}/versions")
    assert history(2)["problems"] == ["expect value < 10"]
    alert = told(1)
    assert alert["text"].startswith(
        "Alert: &lt;!here&gt; units\nThe expectation value &lt; 10 is false. The value is 25."
    )
    assert alert["attachments"][0]["content"]["type"] == "AdaptiveCard" and webhook.ids[0] == webhook.ids[1]
    assert until(
        lambda: history(2)["alerts"] == [{"target": "ops", "status": "delivered", "tries": 2, "outcome": "202"}]
    )

    first.kill()
    caller.post(f"{schedule}/firings")
    assert history(3)["alerts"] == []  # it is still broken, which is no news
    caller.upload(("sales.csv", SALES), to=f"/v1/datasets/{dataset}/versions")
    assert told(2)["dsstar"]["event"] == "recovery"

    (secret := tmp_path / "secret.txt").write_text("x")
    caller.patch(schedule, json={"stale_after_hours": 1e-6, "expect": [f"open({str(secret)!r}).read()"]})
    assert told(3)["dsstar"]["problems"][-1] == "stale" and "PermissionError" in history(5)["reasons"][1]

    caller.delete(f"/v1/datasets/{dataset}")
    assert told(4)["dsstar"]["problems"][0] == "failed" and caller.get(schedule).json()["paused"]
    assert history(1)["value"] is None  # the results went with their data
    assert len(webhook.taken) == 4 and "private" not in json.dumps(first.log() + second.log())


@pytest.mark.parametrize(
    ("cron", "after", "due"),
    [
        ("30 2 * * *", "2025-03-09T05:00", ["2025-03-09T07:00", "2025-03-10T06:30"]),  # 02:30 is skipped
        ("30 1 * * *", "2025-11-02T04:00", ["2025-11-02T05:30", "2025-11-03T06:30"]),  # 01:30 comes twice
        ("30 1 * * *", "2025-11-02T06:10", ["2025-11-03T06:30"]),
        ("30 * * * *", "2025-11-02T05:00", ["2025-11-02T05:30", "2025-11-02T06:30", "2025-11-02T07:30"]),
    ],
)
def test_summer_time_neither_loses_nor_doubles_a_firing(cron, after, due):
    plan, now = Plan(cron=cron, timezone="America/New_York"), datetime.fromisoformat(f"{after}Z").timestamp()
    for time in due:
        now = plan.due_after(now)
        assert datetime.fromtimestamp(now, UTC) == datetime.fromisoformat(f"{time}Z")


def test_slack_gets_plain_text_alone():
    names = dict.fromkeys(("analysis", "schedule", "firing"), "1")
    notice = Notice(
        event="alert", title="a & b", lines=["<!channel>"], status="failed", problems=[], as_of=None, **names
    )
    sent = payload(notice, "https://hooks.slack.com/services/T/B/x")
    assert (sent["text"], sent["mrkdwn"], "attachments" in sent) == ("a &amp; b\n&lt;!channel&gt;", False, False)
