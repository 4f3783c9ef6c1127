"""The analyzer reads the layouts that fixed code doubts."""

import json

import pytest

TWICE = "group,a,b\nTotal,911,467\nMen,402,251\nWomen,509,216\nYoung,333,108\nOld,578,359\n"
NEXT_MONTH = (
    "group,a,b\nTotal,1030,512\nMen,421,260\nWomen,559,219\nOther,50,33\nYoung,200,100\nMid,151,58\nOld,679,354\n"
)
BY_SEX = json.dumps({"rows": [{"role": "memo", "labels": ["Young", "Mid", "Old"]}]})
SUM = "result = df['a'].sum()"


@pytest.fixture
def people(tmp_path):
    def people(text=TWICE, name="people_01.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return people


def test_an_accepted_recipe_settles_the_doubt_and_serves_next_month(ask, model, people):
    model.script(SUM, analyzer=f"```json\n{BY_SEX}\n```")
    run = ask("What is the sum of a?", people())
    assert (run.status, run.value, model.calls["analyzer"]) == ("verified", 911, 1)
    assert '6 data ["Old","578","359"]' in model.prompts("analyzer")[0]
    model.script(SUM)
    run = ask("What is the sum of a?", people(NEXT_MONTH, "people_02.csv"))
    assert (run.status, run.value, model.calls["analyzer"]) == ("verified", 1030, 0)


@pytest.mark.parametrize(
    "refused",
    [
        {"totals_differ": True},
        {"rows": [{"role": "note", "labels": ["Young", "Old"]}]},
        {"rows": [{"role": "memo", "labels": ["Young"]}]},
        {"rows": [{"role": "memo", "labels": ["Total"]}]},
        {"first_row": 5},
        {"rows": [{"role": "data", "labels": ["Total"]}]},
        {"rows": [{"role": "memo", "labels": ["Young", "Old"]}], "fill_down": ["a"]},
    ],
)
def test_a_recipe_that_the_figures_do_not_bear_out_is_refused_and_not_asked_for_again(ask, model, people, refused):
    for calls in (2, 0):
        model.script(SUM, analyzer=json.dumps(refused))
        run = ask("What is the sum of a?", people())
        assert (run.status != "verified", model.calls["analyzer"]) == (True, calls)


RATES = "area,a\nAsk,3.5\nBy,5.5\nCam,4\nDee,3\nExe,5\nFal,3\nBoth\u00a0areas,4.5\n"
BLOCKS = "x,a,b\nBus,311,208\nRail,452,377\nVan,61,43\nNet total,824,628\nDay,703,519\nEve,121,109\nNet total,824,628\n"


@pytest.mark.parametrize(
    ("text", "memos", "value"),
    [(RATES, ["Both areas"], 24), (RATES, ["Both areas", "Cam"], None), (BLOCKS, ["Day", "Eve"], 824)],
)
def test_only_memo_rows_that_the_file_shows_to_be_such_are_accepted(ask, model, people, text, memos, value):
    model.script(SUM, analyzer=json.dumps({"rows": [{"role": "memo", "labels": memos}]}))
    run = ask("What is the sum of a?", people(text))
    assert (run.value if run.status == "verified" else None) == value


def test_a_second_try_is_told_why_the_first_was_refused(ask, model, people):
    model.script(SUM, analyzer=['{"rows": [{"role": "memo", "at": [5, 6]}]}', BY_SEX])
    assert ask("What is the sum of a?", people()).status == "verified"
    assert "by their labels" in model.prompts("analyzer")[1]


def test_no_call_for_a_clean_file_or_where_values_are_not_shown(ask, model, people):
    model.script(SUM)
    assert ask("What is the sum of a?", people("group,a\nMen,402\nWomen,509\nTotal,911\n")).value == 911
    run = ask("What is the sum of a?", people(), settings={"dsstar_show_values": False})
    assert (run.status != "verified", model.calls["analyzer"]) == (True, 0)
    assert "--recipe" in " ".join(run.reasons)


def test_a_failed_call_leaves_the_doubt_standing(ask, model, people):
    model.script(SUM, analyzer=400)
    run = ask("What is the sum of a?", people())
    assert (run.status != "verified", run.value) == (True, 1822)


@pytest.mark.parametrize("code", [SUM, "result = df[df['group'] == 'Total']['a'].sum()"])
def test_a_plain_sum_and_a_script_that_asks_for_the_total_are_both_right(ask, model, people, code):
    model.script(code)
    run = ask("What is the sum of a?", people("group,a\nMen,402\nWomen,509\nTotal,911\n"))
    assert (run.status, run.value) == ("verified", 911)
