"""Questions that can be read in two ways, or that presume something false."""

import pytest

from tests.standin import python

BY_UNITS = "df.groupby('region').units.sum().idxmin()"
BY_MONEY = "(df.units * df.price).groupby(df.region).sum().idxmax()"
QUESTION = "Which region stands out?"


def assumptions(run):
    return [(each.text, each.otherwise) for each in run.assumptions]


def test_an_assumption_reaches_the_answer_with_the_other_value(ask, model, sales):
    model.script(f"result = {BY_UNITS}\nassume('By units, not by money.', otherwise={BY_MONEY})")
    run = ask(QUESTION, sales)
    assert (run.status, assumptions(run)) == ("verified", [("By units, not by money.", "East")])
    assert run.answer == "West\n\nAssumed: By units, not by money.\nUnder the other reading: East"
    formatted = ask(QUESTION, sales, format="one word")
    assert (formatted.answer, assumptions(formatted)) == ("West", assumptions(run))


def test_a_reading_that_changes_nothing_is_left_out(ask, model, sales):
    model.script("result = df.units.sum()\nassume('With repeats.', otherwise=df.drop_duplicates().units.sum())")
    assert ask("How many units?", sales).answer == "25"


def test_a_checker_that_took_the_other_stated_reading_confirms(ask, model, sales):
    model.script(
        f"result = {BY_UNITS}\nassume('By units.', otherwise={BY_MONEY})", checker=python(f"result = {BY_MONEY}")
    )
    run = ask(QUESTION, sales)
    assert (run.status, run.value, model.calls["examiner"]) == ("verified", "West", 0)


def test_a_reading_that_only_the_checker_saw_reaches_the_answer(ask, model, sales):
    model.script(
        f"result = {BY_UNITS}", checker=python(f"result = {BY_MONEY}\nassume('By money.', otherwise={BY_UNITS})")
    )
    run = ask(QUESTION, sales)
    assert (run.status, assumptions(run)) == ("verified", [("This reading was not taken: By money.", "East")])


def test_two_sound_scripts_give_both_readings_in_words(ask, model, sales):
    examiner = "They rank by different things.\nVerdict: both\nA reads: the fewest units.\nB reads: the most money."
    for later, status in ((BY_UNITS, "verified"), (BY_MONEY, "unverified")):
        checker = [python(f"result = {BY_MONEY}"), python(f"result = {later}")]
        model.script(f"result = {BY_UNITS}", checker=checker, examiner=examiner)
        run = ask(QUESTION, sales)
        assert (run.status, assumptions(run)) == (
            status,
            [("the fewest units. The other reading: the most money.", "East")],
        )
        assert "the fewest units" in model.prompts("checker")[1]
        assert run.answer.count("East") == 1


def test_a_dissent_that_is_not_examined_keeps_its_own_words(ask, model, sales):
    model.script(f"result = {BY_UNITS}", checker=python(f"result = {BY_MONEY}\nassume('By money.')"))
    assert ask(QUESTION, sales).answer == "West\n\nAnother script gave a different answer:\nEast\nAssumed: By money."


def test_a_false_premise_is_corrected_first(ask, model, sales):
    code = "result = df.groupby('region').units.sum()"
    code += "\nif result.idxmax() != 'West':\n    correct_premise('West does not lead.')"
    model.script(code, finalizer="East sold 13.")
    run = ask("Why does West lead?", sales)
    assert run.status == "verified" and run.answer.startswith("West does not lead.\n\nEast sold 13.")
    assert any("judgement" in note for note in run.notes)


def test_money_is_shown_as_money(ask, model, sales):
    model.script("result = {'revenue': df.price.sum() * 25087.19730, 'ratio': df.price.sum() / 7}")
    assert ask("Give both figures.", sales).answer == "revenue: 551,918.34\nratio: 3.1429"


def test_a_chinese_question_is_not_answered_in_japanese(ask, model, sales):
    model.script("result = bool(df.units.sum() > 3)")
    assert ask("总销量是否超过3？", sales).answer == "Yes" and "Japanese" not in model.prompts("planner")[0]


MONTHS = "month,revenue\n2024-01,90\n2024-02,120\n2024-03,70\n2024-04,60\n"
SERIES = "result = df.groupby(df.month.astype(str).str[:7]).revenue.sum()"
FORECAST = "\nresult = {'history': result, 'forecast': result.tail(2).mean()}"


@pytest.mark.parametrize(
    ("question", "main", "check", "status"),
    [
        ("Why did revenue fall in March?", "[:3]", "", "verified"),
        ("Why did revenue fall in March?", "", "[:3]", "verified"),
        ("What caused the fall in March?", "", "[:3]", "verified"),
        ("3月に売上が減った原因は？", "", "[:3]", "verified"),
        ("Forecast revenue.", f"[1:]{FORECAST}", FORECAST, "verified"),
        ("Forecast revenue.", f"[:3]{FORECAST}", FORECAST, "unverified"),
        ("Show the trend of revenue.", "[:3]", "", "verified"),
        ("Show the trend of revenue.", "", "[:3]", "unverified"),
        ("Which months had revenue over 65?", "[:3]", "", "unverified"),
        ("Why did revenue fall in March?", "[:3]", " * 2", "unverified"),
    ],
)
def test_scripts_that_show_more_or_fewer_months(ask, model, tmp_path, question, main, check, status):
    (path := tmp_path / "months.csv").write_text(MONTHS)
    model.script(SERIES + main, checker=python(SERIES + check), finalizer="It fell to 70.")
    assert ask(question, path).status == status
