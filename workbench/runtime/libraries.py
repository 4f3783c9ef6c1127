"""What the Python that runs scripts has installed. This runs in the sandbox."""

import importlib.metadata
import platform
import re
import sys
from pathlib import Path
from typing import Any

MOST_NAMED = 60
_USUAL = ("pandas", "numpy", "scipy", "scikit-learn", "statsmodels", "matplotlib", "openpyxl", "duckdb")
_TOOLS = ("pip", "setuptools", "wheel", "uv", "dsstar", "msgspec", "pyseccomp")


def installed(payload: Any) -> dict[str, str]:
    """Versions by name: Python's, the usual libraries', then the others', those that nothing needs first."""
    found: dict[str, importlib.metadata.Distribution] = {}
    for each in importlib.metadata.distributions():
        found.setdefault(_plain(each.name or ""), each)
    own = {name: each for name, each in found.items() if Path(str(each.locate_file(""))).is_relative_to(sys.prefix)}
    needed = {_plain(line) for each in own.values() for line in each.requires or [] if "extra ==" not in line}
    chosen = sorted(own.keys() - needed - {*_TOOLS, *_USUAL, ""}) + sorted(own.keys() & needed - {*_TOOLS, *_USUAL})
    names = [name for name in _USUAL if name in found] + chosen[:MOST_NAMED]
    return {"python": platform.python_version()} | {name: found[name].version for name in names}


def _plain(requirement: str) -> str:
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()
