"""The `dsstar` command: its arguments, and the exit status of each kind of error."""

import argparse
import errno
import importlib
import io
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from app.cli.terminal import complain, printable, voice_of
from workbench.address import place
from workbench.errors import DSStarError, InputError, SettingsError
from workbench.messages.message import Message, message, verbatim

DONE, FAILED, BAD_INPUT, UNVERIFIED, INTERRUPTED = 0, 1, 2, 3, 130
_FILE_ERRORS: dict[int | None, str] = {
    errno.ENOENT: "cli-no-file",
    errno.EACCES: "cli-no-permission",
    errno.EEXIST: "cli-not-a-folder",
    errno.ENOTDIR: "cli-not-a-folder",
    errno.EISDIR: "cli-not-a-file",
}


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog="dsstar",
        description="Ask a question about data files; get a checked answer and its execution path.",
        epilog="Exit status: 0 verified or done, 1 failed, 2 bad input or settings, 3 unverified.",
    )
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")

    ask = command("ask", "answer a question about files")
    _add_question(ask)
    ask.add_argument("--format", metavar="TEXT", help="the format that the answer must have")
    ask.add_argument("--parent", metavar="RUN", type=Path, help="follow up this run: its --out folder or its JSON")
    ask.add_argument("--script", metavar="FILE", type=Path, help="run and check this script, in place of the model's")
    ask.add_argument("--out", metavar="DIR", type=Path, help="write the run, its files, a program and a notebook here")
    ask.add_argument("--save", metavar="FILE", type=Path, help="save the analysis, for `dsstar replay`")
    ask.add_argument("--server", metavar="URL", help="send the files to this server; DSSTAR_API_KEY holds your key")

    report = command("report", "write a cited report on an open question")
    _add_question(report)
    report.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="for report.html, report.md and the runs"
    )

    describe = command("describe", "show what was read from files, and how")
    _add_inputs(describe)
    _add_marks(describe)
    describe.add_argument("--export", metavar="DIR", type=Path, help="write each clean table here, as Parquet")
    meaning = "print how the files were read, as a document to correct and pass to --recipe"
    describe.add_argument("--show-recipe", action="store_true", help=meaning)
    describe.add_argument("--prompt", action="store_true", help="show what a model would be told")
    describe.add_argument("--question", default="", help="with --prompt: the question that chooses among many files")

    _add_training(command("train", "build a prediction model from a table"))
    predict = command("predict", "predict each row of a file with a model")
    predict.add_argument("model", metavar="DIR", type=Path, help="written by `dsstar train`")
    _add_inputs(predict)
    predict.add_argument("--out", metavar="FILE", type=Path, required=True, help="a CSV file, with a row for each row")
    predict.add_argument("--table", help="which one, where the file holds several")
    predict.add_argument("--reasons", action="store_true", help="add the three cells that move each prediction most")
    _add_costs(predict)

    _add_forecast(command("forecast", "forecast a series in time, or thousands, with no language model"))
    _add_replay(command("replay", "run a saved analysis on data, with no model"))
    _add_memory(command("memory", "list, add or delete what is remembered of some files"))

    serve = command("serve", "serve the dashboard and the HTTP API")
    serve.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    serve.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    serve.add_argument("--api-only", action="store_true", help="leave all runs to `dsstar worker` processes")

    mcp = command("mcp", "offer some data to an agent, as MCP tools over standard streams")
    mcp.add_argument(
        "paths", metavar="PATH", type=place, nargs="+", help="data, or a saved analysis; it reaches no other"
    )

    command("worker", "do runs from the queue in PostgreSQL")

    backup = command("backup", "save the whole store as one file, while servers run")
    restore = command("restore", "put a backup in place of the store")
    restore.add_argument("--replace", action="store_true", help="lose what the store holds now")
    for each in (backup, restore):
        each.add_argument("file", metavar="FILE", type=Path, help="the backup, a ZIP file")
        _add_json(each)

    _add_evaluation(command("eval", "score the product on a task suite, or compare two results"))
    doctor = command("doctor", "check the model, the sandbox, the store, the fonts and the server's data")
    doctor.add_argument("paths", metavar="PATH", type=place, nargs="*", help="a folder or an address to try as well")
    _add_json(doctor)
    return root


def _add_question(command: argparse.ArgumentParser) -> None:
    command.add_argument("question", metavar="QUESTION")
    _add_inputs(command)
    _add_marks(command)
    _add_effort(command, None)  # a follow-up has its parent's
    command.add_argument("--knowledge", metavar="FILE", type=Path, help="a text file of your terms and rules")
    command.add_argument("--definitions", metavar="FILE", type=Path, help="a YAML file of the team's definitions")
    meaning = "neither use nor add to what is remembered of the files"
    command.add_argument("--no-memory", dest="memory", action="store_false", default=None, help=meaning)


def _add_marks(command: argparse.ArgumentParser) -> None:
    for mark, meaning in (
        ("hide", "give a hosted model stand-ins for the values of this column"),
        ("show", "send the values of this column as they are"),
    ):
        command.add_argument(
            f"--{mark}-column", dest=f"{mark}_columns", metavar="NAME", action="append", default=[], help=meaning
        )


def _add_inputs(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "paths", metavar="PATH", type=place, nargs="+", help="a file, a folder, or the address of a database or bucket"
    )
    _add_json(command)
    reading = command.add_argument_group("where a file is ambiguous")
    reading.add_argument("--encoding", help="the encoding of text files, such as cp932")
    reading.add_argument("--date-order", choices=["dmy", "mdy", "ymd"], help="how to read 03/04/05")
    reading.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    reading.add_argument("--recipe", metavar="FILE", type=Path, help="header rows, the roles of rows, columns' types")


def _add_evaluation(command: argparse.ArgumentParser) -> None:
    command.add_argument("suite", metavar="SUITE", type=Path, nargs="?", help="a file of tasks, or its folder")
    _add_json(command)
    _add_effort(command, "standard")
    modes = "dsstar (default), or a baseline: direct is one call; self-debug also feeds errors back"
    command.add_argument("--mode", choices=["dsstar", "direct", "self-debug"], default="dsstar", help=modes)
    command.add_argument("--out", metavar="FILE", type=Path, help="keep the results here, and resume from them")
    command.add_argument("--sample", metavar="N", type=int, help="only a seeded sample of the tasks")
    command.add_argument("--seed", type=int, default=0, help="of the sample; default: %(default)s")
    command.add_argument("--files", metavar="NAME", nargs="+", help="only the tasks on these files")
    command.add_argument("--seconds", type=float, help="the time allowed for one task")
    command.add_argument("--jobs", type=int, default=1, help="tasks at once; default: %(default)s")
    command.add_argument("--memory", action="store_true", help="let tasks use notes and earlier verified scripts")
    command.add_argument("--scorer", metavar="FILE", type=Path, help="a Python file with is_right(task, value)")
    command.add_argument("--compare", metavar=("BEFORE", "AFTER"), type=Path, nargs=2, help="two result files")
    command.add_argument("--report", metavar="FILE", type=Path, help="write the outcome as one HTML file")
    science = command.add_argument_group("for a suite in ScienceAgentBench's layout")
    science.add_argument("--knowledge", action="store_true", help="give each task's expert knowledge")
    science.add_argument("--best-of", metavar="N", type=int, help="attempts at each task, of which the best counts")
    science.add_argument(
        "--pred-programs", metavar="DIR", type=Path, default="pred_programs", help="default: %(default)s"
    )
    science.add_argument("--programs", metavar="DIR", type=Path, help="score these programs, and write none")
    science.add_argument("--rubric", action="store_true", help="have a model give partial credit by each rubric")
    science.add_argument("--encoder", metavar="NAME", help="compute CodeBERTScore, as with neulab/codebert-python")


def _add_costs(command: argparse.ArgumentParser) -> None:
    costs = command.add_argument_group("to choose the threshold between two classes")
    costs.add_argument("--miss-cost", metavar="COST", type=float, help="of a positive row that is not flagged")
    costs.add_argument("--false-alarm-cost", metavar="COST", type=float, help="of a negative row that is")


def _add_training(command: argparse.ArgumentParser) -> None:
    _add_inputs(command)
    _add_marks(command)
    command.add_argument("--target", metavar="COL", help="the column to predict")
    command.add_argument("--goal", metavar="TEXT", help="what to predict, in words; it can stand in for --target")
    command.add_argument("--out", metavar="DIR", type=Path, required=True, help="for the model and its report")
    command.add_argument("--budget", metavar="SECONDS", type=float, default=60, help="default: %(default)s")
    command.add_argument("--no-llm", dest="llm", action="store_false", help="call no language model")
    command.add_argument("--table", help="which one, where the file holds several")
    command.add_argument("--language", choices=["en", "ja"], help="of the report; default: that of the goal")
    _add_costs(command)
    plan = command.add_argument_group("to override the plan")
    plan.add_argument("--task", choices=["classification", "regression"])
    metrics = "roc_auc pr_auc log_loss f1_macro f1_weighted accuracy rmse mae r2"
    plan.add_argument("--metric", metavar="M", choices=metrics.split(), help=metrics.replace(" ", ", "))
    plan.add_argument("--time", metavar="COL", help="test on the latest rows by this column")
    plan.add_argument("--group", metavar="COL", help="test on values of this column that were not learnt from")
    plan.add_argument("--split", choices=["random"], help="neither, whatever columns there are")
    plan.add_argument(
        "--keep", metavar="COL", action="append", default=[], help="use it, though it looks like an ID or a leak"
    )
    plan.add_argument("--drop", metavar="COL", action="append", default=[], help="leave it out")
    plan.add_argument("--test-share", metavar="SHARE", type=float, default=0.25, help="default: %(default)s")
    plan.add_argument("--seed", type=int, default=0, help="default: %(default)s")


def _add_forecast(command: argparse.ArgumentParser) -> None:
    _add_inputs(command)
    command.add_argument("--time", metavar="COL", required=True, help="the column of dates or periods")
    command.add_argument("--target", metavar="COL", required=True, help="the column to forecast")
    command.add_argument("--horizon", metavar="N", type=int, required=True, help="how many periods ahead")
    command.add_argument("--by", metavar="COL", action="append", default=[], help="a series for each; may be repeated")
    meaning = "a CSV file; the chart is written beside it, as a PNG file of the same name"
    command.add_argument("--out", metavar="FILE", type=Path, required=True, help=meaning)
    command.add_argument("--save", metavar="FILE", type=Path, help="save the forecast, for `dsstar replay`")
    command.add_argument("--table", help="which one, where the file holds several")
    command.add_argument("--language", choices=["en", "ja"], help="default: that of the target or the locale")
    rows = command.add_argument_group("to override what is found in the rows")
    periods = ["hour", "day", "business_day", "week", "month", "quarter", "year"]
    rows.add_argument("--every", metavar="PERIOD", choices=periods, help=", ".join(periods))
    meaning = "how the rows of one period are combined; default: %(default)s"
    rows.add_argument("--how", choices=["sum", "mean", "last", "count"], default="sum", help=meaning)
    rows.add_argument("--gaps", choices=["zero", "missing"], help="what a period with no row is")
    rows.add_argument("--until", metavar="DATE", help="leave out the rows after this day, month or year")


def _add_replay(command: argparse.ArgumentParser) -> None:
    command.add_argument("analysis", metavar="FILE", type=Path, help="written by `ask --save`; or a folder of them")
    _add_inputs(command)
    setting = "set a parameter of the script. May be repeated"
    command.add_argument("--param", metavar="NAME=VALUE", action="append", default=[], help=setting)
    condition = "a Python condition on `value`; if it is false, the exit status is 1. May be repeated"
    command.add_argument("--expect", metavar="EXPR", action="append", default=[], help=condition)
    command.add_argument("--baseline", metavar="FILE", type=Path, help="say what has changed since these results")
    command.add_argument("--update-baseline", action="store_true", help="then write today's results to that file")
    command.add_argument("--fail-on-change", action="store_true", help="exit with 1 if a result has changed")
    command.add_argument("--junit", metavar="FILE", type=Path, help="write the checks as JUnit XML")
    command.add_argument("--markdown", metavar="FILE", type=Path, help="write a summary as Markdown")
    command.add_argument("--out", metavar="DIR", type=Path, help="write the run, its script and its files here")


def _add_memory(command: argparse.ArgumentParser) -> None:
    actions = command.add_subparsers(dest="action", required=True, metavar="ACTION")
    for name, summary, subject in (
        ("list", "show the notes and the verified scripts", None),
        ("add", "add a note: a term or a rule for every later question", "TEXT"),
        ("delete", "delete a note or a script", "ID"),
        ("clear", "delete all of them", None),
    ):
        action = actions.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        if subject:
            action.add_argument("subject", metavar=subject)
        action.add_argument("paths", metavar="PATH", type=place, nargs="+", help="as you give them to `dsstar ask`")
        _add_json(action)


def _add_effort(command: argparse.ArgumentParser, default: str | None) -> None:
    meaning = "fast: one script; standard (default): a second must agree; thorough: several must"
    command.add_argument("--effort", choices=["fast", "standard", "thorough"], default=default, help=meaning)


def _add_json(command: argparse.ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print one JSON document and nothing else")


def main(arguments: Sequence[str] | None = None) -> int:
    args = parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # answers hold Japanese, whatever the locale of a CI job
    try:
        if sys.platform != "linux" and not getattr(args, "server", None):  # the engine's libraries are not installed
            raise SettingsError("python-needs-linux")
        from app.settings import read_settings

        status: int = importlib.import_module(f"app.cli.{args.command}").main(args, read_settings())
        sys.stdout.flush()
    except BrokenPipeError:  # as in `dsstar describe … | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except (DSStarError, OSError) as error:
        text = printable(voice_of(args).say(_message_of(error)))
        complain(text)
        if getattr(args, "json", False):
            print(json.dumps({"error": text}))
        return BAD_INPUT if isinstance(error, InputError | SettingsError | OSError) else FAILED
    except KeyboardInterrupt:
        return INTERRUPTED
    return status


def _message_of(error: DSStarError | OSError) -> Message:
    if isinstance(error, DSStarError):
        return error.message
    if error.filename and error.errno in _FILE_ERRORS:
        return message(_FILE_ERRORS[error.errno], path=str(error.filename))
    if error.filename:
        return message("common-about", subject=str(error.filename), text=f"{error.strerror}.")
    return verbatim(str(error))


if __name__ == "__main__":
    sys.exit(main())
