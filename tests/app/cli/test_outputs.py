"""No command replaces one of its inputs."""

import json
import shutil

import pytest

from app.cli.outputs import Outputs
from app.settings import Settings
from tests.conftest import SALES
from tests.standin import python
from workbench.errors import InputError

SUMMARY = "df = load('sales')\nresult = int(df['units'].sum())\ndf.head(2).to_csv('summary.csv')"


@pytest.fixture
def data(tmp_path):
    (folder := tmp_path / "data").mkdir()
    (folder / "sales.csv").write_text(SALES)
    return folder


@pytest.fixture
def outputs(tmp_path):
    return lambda *inputs: Outputs(Settings(_env_file=None, dsstar_home=tmp_path / "home"), *inputs)


@pytest.mark.parametrize("way", ["named", "link", "second name", "link in the folder", "linked folder"])
def test_an_input_is_known_however_it_is_reached(outputs, data, tmp_path, way):
    (out := tmp_path / "out").mkdir()
    target, given = out / "result.csv", data
    if way == "link":
        target.symlink_to(data / "sales.csv")
    elif way == "second name":
        target.hardlink_to(data / "sales.csv")
    else:
        target.write_text(SALES)
    if way == "named":
        given = target
    elif way == "link in the folder":
        (data / "link.csv").symlink_to(target)
    elif way == "linked folder":
        (given := tmp_path / "link").symlink_to(out)
    with pytest.raises(InputError, match="one of the inputs"):
        outputs(given).check(target)
    assert outputs(given).write(target, "new").name == "result.new.csv"
    assert target.read_text() == SALES


def test_our_own_file_in_a_folder_is_replaced_unless_it_was_changed_named_or_read(outputs, data):
    target = data / "out" / "result.csv"
    assert [outputs(data).write(target, text) for text in ("one", "two")] == [target, target]
    assert outputs(data, target).is_input(target)
    reading = outputs(data)
    reading.protect([target])
    assert reading.is_input(target)
    target.write_text("edited")
    assert outputs(data).write(target, "three").name == "result.new.csv"
    assert target.read_text() == "edited"


def test_asking_into_the_folder_of_the_data_loses_nothing_and_can_be_repeated(dsstar, model, data):
    mine = {"summary.csv": "a,b\n1,2\n", "run.json": '{"a": 1}', "script.py": "# mine", "program.py": "# mine too"}
    for name, text in mine.items():
        (data / name).write_text(text)
    model.script(SUMMARY, analyzer=python("print(1)"))
    listings = []
    for _ in range(2):
        run = json.loads(dsstar("ask", "How many units?", data, "--out", data, "--json").stdout)
        assert run["value"] == 25
        assert "summary.csv is an input, so the new file was written as summary.new.csv." in run["notes"]
        assert json.loads((data / "run.new.json").read_text()) == run
        listings.append(sorted(data.iterdir()))
    assert {name: (data / name).read_text() for name in mine} == mine
    assert listings[0] == listings[1]
    refused = dsstar("ask", "How many units?", data, "--save", data / "run.json")
    assert (refused.returncode, (data / "run.json").read_text()) == (2, mine["run.json"])


def test_a_follow_up_in_place_keeps_its_parent_and_its_script(dsstar, model, sales, tmp_path):
    model.script("result = int(df['units'].sum())")
    out = tmp_path / "out"
    dsstar("ask", "How many units?", sales, "--out", out)
    shutil.copytree(out, before := tmp_path / "before")
    edited = dsstar("ask", "How many units?", sales, "--parent", out, "--script", out / "script.py", "--out", out)
    assert edited.returncode == 0
    for name in ("run.json", "script.py"):
        assert (out / name).read_text() == (before / name).read_text()
    third = json.loads(dsstar("ask", "and again", sales, "--parent", out, "--json").stdout)
    assert third["parent"] == json.loads((out / "run.new.json").read_text())["id"]


@pytest.mark.parametrize(
    ("command", "name"),
    [(["report", "Why?"], "report.md"), (["train", "--target", "units"], "member-1.txt")],
)
def test_files_that_need_their_names_are_refused_before_any_work(dsstar, model, data, command, name):
    (data / name).write_text("mine")
    done = dsstar(*command, data, "--out", data)
    assert (done.returncode, model.requests, (data / name).read_text()) == (2, [], "mine")
    assert "one of the inputs" in done.stderr
