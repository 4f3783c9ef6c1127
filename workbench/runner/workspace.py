"""Some data, and a place to run scripts on it."""

from dataclasses import dataclass

from workbench.runner.local import LocalRunner
from workbench.source.files import FileSource


@dataclass(frozen=True)
class Workspace:
    source: FileSource
    runner: LocalRunner
