"""How the example suite's scoring scripts compare an output with the gold one. Each returns 1 or 0, and a log."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

TOLERANCE = 0.005  # relative


def numbers(made: str, gold: str) -> tuple[int, str]:
    ours, theirs = (json.loads(Path(path).read_text()) for path in (made, gold))
    same = all(np.isclose(float(ours[key]), theirs[key], rtol=TOLERANCE, atol=0) for key in theirs)
    return int(same), f"{ours} against {theirs}"


def table(made: str, gold: str) -> tuple[int, str]:
    theirs = pd.read_csv(gold, index_col=0).sort_index()
    ours = pd.read_csv(made).set_index(theirs.index.name)[theirs.columns].sort_index()
    same = ours.index.equals(theirs.index) and np.allclose(ours, theirs, rtol=TOLERANCE, atol=0)
    return int(same), f"{ours.head(3).to_dict()} against {theirs.head(3).to_dict()}"


def members(made: str, gold: str) -> tuple[int, str]:
    theirs = pd.read_csv(gold).iloc[:, 0]
    ours = set(pd.read_csv(made)[theirs.name])
    return int(ours == set(theirs)), f"{len(ours - set(theirs))} too many, {len(set(theirs) - ours)} missing"
