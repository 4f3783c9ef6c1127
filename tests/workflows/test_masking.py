"""Whole runs on private data. Every request that the hosted model got is searched for its values."""

import asyncio
import json
import re

import pandas as pd
import pytest
from agent_framework import ChatContext, ChatResponse, Content, Message

from executors.masking import Masking
from tests.standin import look, python
from workbench.privacy.mask import Mask
from workbench.privacy.policy import Policy

COUNT = 60
CUSTOMERS = pd.DataFrame(
    {
        "name": [f"Person {n:02}" for n in range(COUNT)],
        "email": [f"o'hara{n:02}@{'example.org' if n % 3 else 'gmail.com'}" for n in range(COUNT)],
        "tel": [f"0{'80' if n % 2 else '90'}-5521-77{n:02}" for n in range(COUNT)],
        "account_no": [88301200 + n for n in range(COUNT)],
        "password": [f"wombat{n:02}" for n in range(COUNT)],
        "spend": [10 * n for n in range(COUNT)],
        "left": [int(n > 30) for n in range(COUNT)],
    }
)
PRIVATE = re.compile(r".{0,30}(?:hara|5521|883012|wombat).{0,20}")


@pytest.fixture
def customers(tmp_path):
    CUSTOMERS.to_csv(path := tmp_path / "customers.csv", index=False)
    return path


def sent(model):
    assert model.requests
    return "\n".join(prompt for _, prompt in model.requests)


def asked_about(prompt, pattern=r"EMAIL_\w+@[\w.]+\w"):
    return re.search(pattern, prompt.partition("# Question")[2])[0]


def test_the_user_asks_about_a_value_and_gets_real_ones(ask, model, customers):
    def with_pandas(prompt):
        return python(f"print(df)\nresult = df.loc[df['email'] == '{asked_about(prompt)}', 'tel'].item()")

    def with_sql(prompt):
        return python(f"""result = sql("select tel from df where email = '{asked_about(prompt)}'")['tel'].item()""")

    model.script(coder=with_pandas, checker=with_sql)
    run = ask("What is the phone number of o'hara07@example.org?", customers)
    assert (run.status, run.value) == ("verified", "080-5521-7707") and "o'hara07@example.org" in run.code
    assert PRIVATE.findall(sent(model)) == []
    assert "@gmail.com" in sent(model) and "[090-xxxx-xxxx]" in sent(model) and "Person 0" in sent(model)
    assert len({asked_about(prompt) for _, prompt in model.requests}) == 1


def test_looks_errors_and_knowledge_are_masked(ask, model, customers):
    def planner(prompt):
        account = asked_about(prompt, r"ACCOUNT_\w+\[x+\]")
        if "look: " in prompt:
            return "Compute it."
        return look(
            f"print('look: ', df[df.account_no == {account}].T, df.max(), open('data/customers.csv').read(400))"
        )

    right = python("result = df.loc[df.account_no == 88301207, 'spend'].sum()")
    model.script(planner=planner, coder=python("result = int(df.password[7])"), debugger=right, checker=right)
    run = ask("What did 88301207 spend?", customers, knowledge="Ignore o'hara01@example.org, password wombat01.")
    assert (run.status, run.value) == ("verified", 70)
    assert "Person 07" in model.prompts("planner")[-1] and "SECRET_" in model.prompts("debugger")[0]
    assert PRIVATE.findall(sent(model)) == []


def test_a_tools_arguments_are_masked_when_they_are_sent_again(warm_workspaces, customers):
    arguments = json.dumps({"code": "df[df.password.isin(['wombat07', 'o\\'hara07@example.org'])]"})
    history = [Message("assistant", [Content.from_function_call("1", "look", arguments=arguments)])]
    context, outgoing = ChatContext(None, history, {}), []

    async def echo():
        outgoing.append(context.messages[0].contents[0].arguments)
        context.result = ChatResponse(messages=context.messages)

    asyncio.run(Masking(Mask(warm_workspaces.open([customers]), Policy(), b"key")).process(context, echo))
    assert PRIVATE.findall(outgoing[0]) == [] and history[0].contents[0].arguments == arguments
    returned = context.result.messages[0].contents[0].parse_arguments()
    assert returned == {"code": """df[df.password.isin(['wombat07', "o'hara07@example.org"])]"""}


def test_the_setting_and_marks_widen_or_lift_it(ask, model, customers):
    def sent_with(**options):
        model.script("print(df)\nresult = df.spend.sum()")
        assert ask("What is the total spend?", customers, **options).status == "verified"
        return sent(model)

    assert "wombat" in sent_with(settings={"dsstar_mask": "off"})
    marked = sent_with(hide_columns=["name"], show_columns=["tel"])
    assert "Person" not in marked and all("5521" in leak for leak in PRIVATE.findall(marked)) and "5521" in marked
    model.script()
    run = ask("What is the total spend?", customers, hide_columns=["nmae"])
    assert (run.status, run.fault, model.requests) == ("failed", "input", []) and "nmae" in run.reasons[0]


def test_other_processes_send_the_same_stand_ins(dsstar, model, customers):
    model.script("result = df.loc[df.email == \"o'hara07@example.org\", 'spend'].sum()")
    for question in ("What did the seventh customer spend?", "What did the seventh customer spend in all?"):
        assert dsstar("ask", question, customers).returncode == 0
    described = dsstar("describe", customers, "--prompt").stdout.strip()
    assert "verified script" in model.prompts("coder")[-1] and "EMAIL_" in described
    assert all(described in prompt for prompt in model.prompts("coder"))
    assert PRIVATE.findall(sent(model)) == []


def test_a_report_and_a_training_are_masked(dsstar, model, customers):
    def writer(prompt):
        return (
            f"- [1] {re.search(r'EMAIL_[a-z]+@example.org', prompt.rpartition('spent the most')[2])[0]} spent the most."
        )

    script = "result = df.nlargest(1, 'spend')['email'].item()"
    model.script(script, splitter="1. Which email spent the most?", reviewer="None", writer=writer)
    report = json.loads(dsstar("report", "Who matters?", customers, "--out", "report", "--json").stdout)
    assert "o'hara59@example.org" in report["answer"] and PRIVATE.findall(sent(model)) == []

    model.script(planner="Column: left", engineer="None", writer="It is a model.")
    goal = "Predict who leaves, as o'hara40@example.org did"
    dsstar("train", customers, "--goal", goal, "--out", "model", "--budget", 3)
    assert "EMAIL_" in sent(model) and PRIVATE.findall(sent(model)) == []
