"""Some data, and a place to run scripts on it."""

from dataclasses import dataclass

from workbench.runner.local import LocalRunner
from workbench.source.source import Source


@dataclass(frozen=True)
class Workspace:
    source: Source
    runner: LocalRunner
