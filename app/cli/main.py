"""The `dsstar` command: its arguments, and the exit status of each kind of error."""

import argparse
import importlib
import io
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from workbench.errors import DSStarError, InputError, SettingsError

DONE, FAILED, BAD_INPUT, UNVERIFIED, INTERRUPTED = 0, 1, 2, 3, 130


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
    ask.add_argument("question", metavar="QUESTION")
    _add_inputs(ask)
    _add_effort(ask)
    ask.add_argument("--format", metavar="TEXT", help="the format that the answer must have")
    ask.add_argument("--knowledge", metavar="FILE", type=Path, help="a text file of your terms and rules")
    ask.add_argument("--out", metavar="DIR", type=Path, help="write the run, its script and its files here")
    ask.add_argument("--save", metavar="FILE", type=Path, help="save the analysis, for `dsstar replay`")
    ask.add_argument("--server", metavar="URL", help="send the files to this server; DSSTAR_API_KEY holds your key")
    ask.add_argument("--no-memory", action="store_true", help="neither use nor add to what is remembered of the files")

    describe = command("describe", "show what was read from files, and how")
    _add_inputs(describe)
    describe.add_argument("--export", metavar="DIR", type=Path, help="write each clean table here, as Parquet")
    describe.add_argument("--prompt", action="store_true", help="show what a model would be told")
    describe.add_argument("--question", default="", help="with --prompt: the question that chooses among many files")

    _add_replay(command("replay", "run a saved analysis on data, with no model"))
    _add_memory(command("memory", "list, add or delete what is remembered of some files"))

    serve = command("serve", "serve the HTTP API")
    serve.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    serve.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    serve.add_argument("--api-only", action="store_true", help="leave all runs to `dsstar worker` processes")

    command("worker", "do runs from the queue in PostgreSQL")

    _add_evaluation(command("eval", "score the product on a task suite, or compare two results"))
    _add_json(command("doctor", "check the model, the sandbox, the store and the fonts"))
    return root


def _add_inputs(command: argparse.ArgumentParser) -> None:
    command.add_argument("paths", metavar="PATH", type=Path, nargs="+", help="a file or a folder")
    _add_json(command)
    reading = command.add_argument_group("where a file is ambiguous")
    reading.add_argument("--encoding", help="the encoding of text files, such as cp932")
    reading.add_argument("--date-order", choices=["dmy", "mdy", "ymd"], help="how to read 03/04/05")
    reading.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")


def _add_evaluation(command: argparse.ArgumentParser) -> None:
    command.add_argument("suite", metavar="SUITE", type=Path, nargs="?", help="a file of tasks, or its folder")
    _add_json(command)
    _add_effort(command)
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


def _add_replay(command: argparse.ArgumentParser) -> None:
    command.add_argument("analysis", metavar="FILE", type=Path, help="written by `dsstar ask --save`")
    _add_inputs(command)
    condition = "a Python condition on `value`; if it is false, the exit status is 1. May be repeated"
    command.add_argument("--expect", metavar="EXPR", action="append", default=[], help=condition)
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
        action.add_argument("paths", metavar="PATH", type=Path, nargs="+", help="as you give them to `dsstar ask`")
        _add_json(action)


def _add_effort(command: argparse.ArgumentParser) -> None:
    meaning = "fast: one script; standard (default): a second must agree; thorough: several must"
    command.add_argument("--effort", choices=["fast", "standard", "thorough"], default="standard", help=meaning)


def _add_json(command: argparse.ArgumentParser) -> None:
    command.add_argument("--json", action="store_true", help="print one JSON document and nothing else")


def main(arguments: Sequence[str] | None = None) -> int:
    args = parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # answers hold Japanese, whatever the locale of a CI job
    try:
        from app.settings import read_settings

        status: int = importlib.import_module(f"app.cli.{args.command}").main(args, read_settings())
        sys.stdout.flush()
    except BrokenPipeError:  # as in `dsstar describe … | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except (DSStarError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}."
        print(f"dsstar: {message}", file=sys.stderr)
        if getattr(args, "json", False):
            print(json.dumps({"error": message}))
        return BAD_INPUT if isinstance(error, InputError | SettingsError | OSError) else FAILED
    except KeyboardInterrupt:
        return INTERRUPTED
    return status


if __name__ == "__main__":
    sys.exit(main())
