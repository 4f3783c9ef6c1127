"""What one definition says, and how a model is told of it."""

import calendar
import hashlib
import unicodedata
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from app.replay.saved import Saved
from executors.record import DefinitionKind

Label = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500, pattern=r"^[^\x00-\x1f]*$")
]
Text = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^\x00]*$")]

# For each kind, the fields that it must have and those that it may.
_FIELDS: dict[DefinitionKind, tuple[set[str], set[str]]] = {
    "analysis": ({"analysis"}, {"approved_under"}),
    "fiscal_year": ({"fiscal_year_starts"}, {"named_by"}),
    "column": ({"column", "text"}, {"table"}),
    "term": ({"term", "text"}, set()),
    "rule": ({"text"}, set()),
}


class Wording(BaseModel):
    """The fields that are given tell the kind: `text` alone is a rule."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    term: Label | None = Field(default=None, description="The word that `text` defines")
    table: Label | None = Field(default=None, description="Of the column; by default any")
    column: Label | None = Field(default=None, description="The column that `text` is about")
    text: Text = Field(default="", description="The rule, or what the term or column means")
    fiscal_year_starts: int | None = Field(default=None, ge=1, le=12, description="Its first month")
    named_by: Literal["start", "end"] | None = Field(
        default=None, description="Whether a fiscal year has the number of the year in which it starts (the default)"
    )


class Content(Wording):
    analysis: Saved | None = Field(default=None, description="An approved analysis")
    approved_under: Label | None = Field(default=None, description="Tells which other definitions held at the time")

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        given = {name for name in Content.model_fields if getattr(self, name)}
        needed, allowed = _FIELDS[self.kind]
        if missing := needed - given:
            raise ValueError(f"a {self.kind} needs {', '.join(sorted(missing))}")
        if extra := given - needed - allowed:
            raise ValueError(f"a {self.kind} has no {', '.join(sorted(extra))}")
        return self

    @property
    def kind(self) -> DefinitionKind:
        if self.analysis:
            return "analysis"
        if self.fiscal_year_starts or self.named_by:
            return "fiscal_year"
        return "column" if self.column or self.table else "term" if self.term else "rule"

    @property
    def subject(self) -> str:
        """What it is about. A data set has one definition for each, so that two cannot contradict each other."""
        about = {
            "analysis": self.analysis.question if self.analysis else "",
            "fiscal_year": "",
            "column": f"{self.table or ''}\t{self.column}",
            "term": self.term or "",
            "rule": self.text,
        }[self.kind]
        return digest([self.kind, plainly(about)])

    @property
    def statement(self) -> str:
        if self.analysis:
            return self.analysis.question
        if self.fiscal_year_starts:
            return _fiscal_year(self.fiscal_year_starts, self.named_by == "end")
        if self.column:
            return f"`{'.'.join(filter(None, [self.table, self.column]))}`: {self.text}"
        return f"{self.term}: {self.text}" if self.term else self.text

    def document(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


def plainly(text: str) -> str:
    """The same for texts that differ only in case, width, spacing or the closing mark."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(" ?.!。")


def digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


def standing(contents: Iterable[Content]) -> str:
    """Changes whenever a definition in words does, since an analysis that was approved before may then be wrong."""
    return "v1-" + digest(sorted(each.statement for each in contents if not each.analysis))


def _fiscal_year(first: int, named_by_end: bool) -> str:
    """With a worked example, since models slip on the months after New Year."""
    last, third = (first - 2) % 12 + 1, (first + 1) % 12 + 1
    start = 2020 - (named_by_end and first > 1)
    months = calendar.month_name
    return (
        f"The fiscal year (FY, 年度) starts in {months[first]}: FY2020 is {months[first]} {start} to {months[last]}"
        f" {start + (first > 1)}, and its Q1 is {months[first]} to {months[third]}."
    )
