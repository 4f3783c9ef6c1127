"""What one caller of the tools can reach, and the forms in which they are told of it."""

from pathlib import Path
from typing import Any, Protocol

from pydantic import BaseModel, Field

from dsstar.result import Result
from dsstar.session import Session

MOST_LISTED = 100


class DataItem(BaseModel):
    data: str = Field(description="What the other tools take as `data`")
    name: str
    kind: str


class AnalysisItem(BaseModel):
    analysis: str = Field(description="What `replay` takes as `analysis`")
    question: str
    parameters: list[dict[str, Any]] = Field(description="The `name`, `type` and `default` of each")


class Listing(BaseModel):
    data: list[DataItem]
    analyses: list[AnalysisItem] = Field(description="Saved ones, which `replay` runs at once with no model")
    truncated: bool = Field(description="Whether there are more than these")


class Reach(Protocol):
    """Each method raises `InputError` for a name that is out of reach."""

    @property
    def session(self) -> Session: ...

    async def listing(self) -> Listing: ...

    async def data(self, name: str | None) -> dict[str, Any]:
        """The keyword arguments that give this data to a call of the session."""

    async def replayed(self, analysis: str, data: str | None) -> tuple[Path | str, dict[str, Any]]:
        """The analysis, and the keyword arguments for its data."""

    def parent(self, run_id: str) -> Result | str: ...

    def keep(self, result: Result) -> None:
        """For a follow-up."""
