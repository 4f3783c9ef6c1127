"""Writes the example suite in ScienceAgentBench's layout. Usage: python examples/science/build.py FOLDER

Beside `benchmark` and the task table, it writes `wrong_programs`, each of which has one mistake.
"""

import contextlib
import json
import shutil
import sys
from pathlib import Path
from typing import Any

import matplotlib
import pandas as pd
import yaml
from datasets import tables

HERE = Path(__file__).absolute().parent
PROGRAM = """\
import json
from pathlib import Path

import numpy as np
import pandas as pd

OUT = "{output}"


def read(name):
    return pd.read_csv(f"benchmark/datasets/{folder}/{{name}}")


{code}"""
SCORING = """\
from compare import {check}


def eval():
    return {check}("{output}", "{gold}")
"""
JUDGING = """\
from gpt4_visual_judge import encode_image, score_figure


def eval():
    replies, score = score_figure(encode_image("{output}"), encode_image("{gold}"))
    return int(score >= 60), replies[0]
"""


def write(path: str, text: str) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, "utf-8")


def lay_out(task: dict[str, Any]) -> dict[str, str]:
    """Writes one task's files in the current folder, and returns its row of the table."""
    name, folder, output = task["name"], task["folder"], f"pred_results/{task['output']}"
    gold = f"benchmark/eval_programs/gold_results/{task['output']}"
    write(f"benchmark/gold_programs/{name}.py", PROGRAM.format(output=output, folder=folder, code=task["gold"]))
    wrong = task["gold"].replace(*task["wrong"])
    write(f"wrong_programs/pred_{name}.py", PROGRAM.format(output=output, folder=folder, code=wrong))
    exec(PROGRAM.format(output=gold, folder=folder, code=task["gold"]), {})
    check = task["check"].replace("set", "members")
    scoring = JUDGING if check == "figure" else SCORING
    write(f"benchmark/eval_programs/eval_{name}.py", scoring.format(check=check, output=output, gold=gold))

    files = sorted(Path("benchmark/datasets", folder).iterdir())
    stages = {
        "data_loading": (f"Reads {' and '.join(file.name for file in files)}", 10),
        "data_processing": (task["steps"][0], 30),
        "modeling_or_analysis_or_visualization": (task["steps"][1], 40),
        "output_formatting": ("Labels the output as the task says", 10),
        "output_saving": (f"Saves {output}", 10),
    }
    rubric = {
        stage: [{"name": stage, "description": text, "points": points}] for stage, (text, points) in stages.items()
    }
    write(f"benchmark/scoring_rubrics/{name}_rubric.json", json.dumps(rubric | {"total_points": 100}, indent=1))
    return {
        "instance_id": name,
        "domain": task["domain"],
        "task_inst": task["task"].format(output=output),
        "domain_knowledge": task["knowledge"],
        "dataset_folder_tree": "\n".join([f"|-- {folder}/", *(f"|---- {file.name}" for file in files)]),
        "dataset_preview": "\n".join(
            line for file in files for line in (file.name, *file.read_text().splitlines()[:4])
        ),
        "output_fname": output,
        "gold_program_name": f"{name}.py",
        "eval_script_name": f"eval_{name}.py",
    }


def main(folder: Path) -> None:
    matplotlib.use("Agg")
    (folder / "benchmark/eval_programs/gold_results").mkdir(parents=True, exist_ok=True)
    with contextlib.chdir(folder):
        for name, table in tables(seed=7):
            write(f"benchmark/datasets/{name}", table.to_csv(index=False, float_format="%.6g"))
        shutil.copyfile(HERE / "compare.py", "benchmark/eval_programs/compare.py")
        rows = [lay_out(task) for task in yaml.safe_load((HERE / "tasks.yaml").read_text("utf-8"))]
        pd.DataFrame(rows).to_csv("tasks.csv", index=False)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    main(Path(sys.argv[1]))
