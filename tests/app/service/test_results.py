"""Follow-ups, edited scripts, and what can be taken from a run."""

import io

import openpyxl

from app.runs.exports import Brief, brief_json
from app.store import documents
from executors.record import Event, Run
from tests.app.service.conftest import UNITS
from tests.standin import python
from workbench.text.spreadsheets import as_rows

EAST = "result = int(df.loc[df['region'] == 'East', 'units'].sum())"


def test_a_follow_up_starts_from_its_parent_and_is_checked_afresh(team, alice, bob, sales):
    parent = alice.ask("How many units were sold?", sales, knowledge="Units are boxes.").json()
    team.model.script(EAST, planner="Keep only East.")
    run = alice.ask("now only East", parent=parent["id"]).json()
    assert (run["status"], run["value"], run["plan"]) == ("verified", 13, ["Compute it.", "Keep only East."])
    assert (run["query"], run["parent"], run["earlier"]) == ("now only East", parent["id"], [parent["query"]])
    [coder], [checker], [planner] = (team.model.prompts(role) for role in ("coder", "checker", "planner"))
    assert UNITS in coder and "\n25\n" in planner
    assert (
        "Units are boxes." in checker
        and UNITS not in checker
        and "How many units were sold? Follow-up: now only East" in checker
    )
    assert "sold? Follow-up: now only East" in alice.get(f"/v1/runs/{run['id']}/analysis").text
    assert bob.ask("now only East", parent=parent["id"]).status_code == 404

    alice.delete(f"/v1/runs/{parent['id']}")
    assert alice.ask("again", parent=run["id"]).json()["value"] == 13  # the files stay while either run does


def test_an_edited_script_is_run_as_it_is_and_checked(team, alice, sales):
    parent = alice.ask("How many units were sold?", sales).json()
    team.model.script(UNITS, examiner="B is right.\nVerdict: B")
    same = alice.ask(parent["query"], parent=parent["id"], script="result = sum(df['units'])").json()
    other = alice.ask(parent["query"], parent=parent["id"], script=EAST).json()
    broken = alice.ask(parent["query"], parent=parent["id"], script="result = df['Units'].sum()").json()
    assert (same["status"], same["value"], same["earlier"]) == ("verified", 25, [])
    assert (other["status"], other["value"], other["code"]) == ("unverified", 13, EAST) and "25" in other["reasons"][0]
    assert broken["status"] == "failed" and "KeyError" in broken["reasons"][0]
    assert not {"coder", "planner", "debugger"} & set(team.model.calls)


def test_a_large_result_comes_a_page_at_a_time(team, alice, sales):
    team.model.script("result = pd.DataFrame({'n': np.arange(100_000) + len(df), 'odd': np.arange(100_000) % 2})")
    run_id = alice.ask("List the numbers.", sales, effort="fast").json()["id"]
    brief = alice.get(f"/v1/runs/{run_id}?brief=true")
    [sheet] = brief.json()["sheets"]
    assert len(brief.content) < 30_000 and (sheet["total"], len(sheet["rows"]), brief.json()["value"]) == (
        100_000,
        100,
        None,
    )
    page = alice.get(f"/v1/runs/{run_id}/tables/0?sort=0&descending=true&offset=1&limit=2").json()
    assert page["rows"] == [[100_003, 0], [100_002, 1]] and alice.get(f"/v1/runs/{run_id}/tables/1").status_code == 404


def test_text_never_becomes_a_formula(team, alice):
    team.model.script(coder=python("result = df.groupby('=who')['n'].sum()"))
    run_id = alice.ask("Sum n by who.", ("t.csv", "=who,n\n=1+1,-2\n@東京,3\n".encode()), effort="fast").json()["id"]
    address = f"/v1/runs/{run_id}/tables/0?format="
    assert alice.get(f"{address}csv").content.decode() == "\ufeff'=who,n\r\n'=1+1,-2\r\n'@東京,3\r\n"
    cells = [
        cell for row in openpyxl.load_workbook(io.BytesIO(alice.get(f"{address}xlsx").content)).active for cell in row
    ]
    assert [(cell.value, cell.data_type) for cell in cells[::2]] == [("=who", "s"), ("=1+1", "s"), ("@東京", "s")]
    assert (cells[3].value, cells[3].data_type) == (-2, "n")


def test_a_report_is_a_durable_run(team, alice, bob, sales):
    team.model.script(
        UNITS, splitter="1. How many units were sold?", reviewer="None", writer="- [1] 25 units were sold."
    )
    run = alice.upload(sales, to="/v1/reports", query="How is business?").json()
    assert (run["kind"], run["status"], run["answer"]) == ("report", "verified", "25 units were sold. [1]")
    assert "25 units were sold." in alice.get(f"/v1/reports/{run['id']}?format=html").text
    assert alice.get(f"/v1/runs/{run['id']}/artifacts/runs/1/run.json").json()["value"] == 25
    assert bob.get(f"/v1/reports/{run['id']}").status_code == alice.get(f"/v1/models/{run['id']}").status_code == 404


def test_tables_sort_numbers_before_text_and_empty_cells_last(team, alice, sales):
    team.model.script("result = {'a': [len(df)], 'b': [{'x': x} for x in ('b', None, 10, 'C', 9, 'a\\nb')]}")
    address = f"/v1/runs/{alice.ask('List them.', sales, effort='fast').json()['id']}/tables"

    def column(query):
        return [cell for [cell] in alice.get(f"{address}/1?{query}").json()["rows"]]

    assert column("sort=0") == [9, 10, "a\nb", "b", "C", None]
    assert column("sort=0&descending=true") == [10, 9, "C", "b", "a\nb", None]
    assert (column("offset=4"), column("offset=9")) == ([9, "a\nb"], [])
    assert [alice.get(f"{address}/{wrong}").status_code for wrong in ("2", "-1", "0?sort=1")] == [404] * 3


def test_a_record_is_stored_whatever_it_holds():
    deep = 1
    for _ in range(250):
        deep = [deep]
    event = Event(node="a", kind="agent", attempt="main", started=0, seconds=1, output={"\ud83d": "x\udc00\0"})
    for fields in ({"value": deep}, {"answer": "\ud83d", "trace": [event]}):
        run = Run(query="?", status="unverified").model_copy(update=fields)
        stored = Brief.model_validate_json(brief_json(documents.json_of(run)))
    assert (stored.answer, stored.trace[0].output) == ("\ufffd", {"\ufffd": "x\ufffd\0"})
    assert documents.json_of(stored) == stored.model_dump_json()


def test_records_that_share_no_names_do_not_become_a_square():
    assert as_rows([{"a": 1}, {"b": 2}]) == [["a", "b"], [1, None], [None, 2]]
    assert as_rows([{str(n): n} for n in range(2_000)])[:2] == [["value"], [{"0": 0}]]
