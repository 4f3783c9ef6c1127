"""A request and its run, as callers see them: the same over HTTP and from `--json`."""

from datetime import datetime
from typing import Annotated, Any, Literal

import msgspec
from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, PlainValidator, WithJsonSchema

from workbench.catalog.recipe import Recipe, parse_recipe
from workbench.messages.language import Language, language_of
from workbench.messages.voice import Voice, Way

Effort = Literal["fast", "standard", "thorough"]
Status = Literal["queued", "running", "verified", "unverified", "failed", "cancelled"]
RunKind = Literal["analysis", "model", "report"]
EventKind = Literal["executor", "agent", "tool"]
Fault = Literal["input", "settings", "model", "script", "limit", "environment"]
DefinitionKind = Literal["term", "rule", "column", "fiscal_year", "analysis"]


class Definition(BaseModel):
    """One of a data set's definitions, as it read at the time of a run."""

    id: str
    kind: DefinitionKind
    text: str = Field(description="For an approved analysis, its question")


class Remembered(BaseModel):
    """An earlier question on the same data, with its verified script."""

    query: str
    code: str


class Parent(BaseModel):
    """The run that a follow-up starts from."""

    id: str
    queries: list[str]  # its own question, after those that it followed
    plan: list[str]
    code: str
    version: int | None = None  # of the data set, where the follow-up is on the same one

    @classmethod
    def of(cls, run: "Run") -> "Parent":
        return cls(id=run.id, queries=[*run.earlier, run.query], plan=run.plan, code=run.code, version=run.version)


def as_one(queries: list[str]) -> str:
    """A question and its follow-ups, as the one question that models and checks read."""
    first, *later = (query.strip() for query in queries)
    if not later:
        return queries[0]
    voice = Voice(language_of(" ".join(later)))
    return f" {voice('request-follow-up')} ".join([first, *later])


def _recipe_from(given: object) -> Recipe:
    """From its JSON text, as a form has it, or from the document itself."""
    return parse_recipe(given if isinstance(given, str | bytes) else msgspec.json.encode(given))


RecipeField = Annotated[
    Recipe,
    PlainValidator(_recipe_from),
    PlainSerializer(lambda recipe: msgspec.to_builtins(recipe), when_used="json"),
    WithJsonSchema({"type": "object"}),
]


class Reading(BaseModel):
    """The user's word on what a file leaves ambiguous."""

    model_config = ConfigDict(extra="forbid")

    encoding: str | None = Field(default=None, max_length=40, description="Of text files, such as cp932")
    date_order: Literal["dmy", "mdy", "ymd"] | None = Field(default=None, description="How to read 03/04/05")
    decimal: Literal[".", ","] | None = Field(default=None, description="The decimal mark")
    recipe: RecipeField | None = Field(default=None, description="Header rows, the roles of rows, and columns' types")

    def over(self, other: "Reading") -> "Reading":
        """This word, and the other's wherever this has none."""
        return Reading(**{name: getattr(self, name) or getattr(other, name) for name in Reading.model_fields})


class Question(BaseModel):
    """What a graph is given."""

    query: str
    effort: Effort = "standard"
    format: str | None = None
    knowledge: str | None = None
    remembered: list[Remembered] = []
    definitions: list[Definition] = Field(default=[], exclude_if=lambda definitions: not definitions)
    parent: Parent | None = None
    script: str | None = None  # the user's own, in place of the coder's
    memory: bool = True  # whether the run may use and keep what is learnt about the data
    way: Way = "cli"  # by which it came, so that a message's next step fits

    @property
    def voice(self) -> Voice:
        return Voice.of(self.asked, self.way)

    @property
    def earlier(self) -> list[str]:
        """The questions that this one follows. An edited script may ask its parent's question again."""
        queries = self.parent.queries if self.parent else []
        return queries[:-1] if queries[-1:] == [self.query] else queries

    @property
    def asked(self) -> str:
        return as_one([*self.earlier, self.query])


class Request(Question):
    """All that a caller asked for. Asking again, following up, saving and recovering start from it."""

    kind: RunKind = "analysis"
    files: list[str] = Field(default=[], description="The paths or uploads that were given")
    dataset: str | None = None
    version: int | None = Field(default=None, description="Of the data set")
    pinned: bool = Field(default=False, description="Whether the caller named that version, or took the newest")
    reading: Reading = Field(default=Reading(), description="The caller's own word")
    dataset_reading: Reading = Field(default=Reading(), description="The data set's, where the caller has none")
    hide_columns: list[str] = []  # from a hosted model, beside those that the data set marks
    show_columns: list[str] = []
    max_seconds: float | None = None
    max_tokens: int | None = None
    max_cost: float | None = None
    training: dict[str, Any] = Field(default={}, description="For a prediction model: its target, budget and plan")
    forecast: dict[str, Any] = Field(default={}, description="For a forecast by fixed code: its columns and horizon")

    @property
    def whole_reading(self) -> Reading:
        return self.reading.over(self.dataset_reading)

    @property
    def voice(self) -> Voice:
        language: Language | None = (self.training or self.forecast).get("language")
        return Voice(language, self.way) if language else super().voice


class Event(BaseModel):
    """One visit to one node, or one call of a tool. It serves the trace, the live stream and the progress display."""

    node: str
    kind: EventKind
    attempt: str = Field(description="`main`, a parallel branch such as `check1`, or `panel`, which compares them")
    started: datetime
    seconds: float
    input: dict[str, Any] = {}
    output: dict[str, Any] = {}
    model: str = Field(default="", description="The model that answered, where the node is an agent")
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0


class Check(BaseModel):
    name: str
    passed: bool
    detail: str = ""


class Artifact(BaseModel):
    name: str
    digest: str = Field(description="SHA-256 of the content")
    size: int


class Assumption(BaseModel):
    text: str = Field(description="A reading that the question or the data left open")
    otherwise: Any = Field(default=None, description="The result under the other reading")


class Usage(BaseModel):
    calls: int = 0
    input_tokens: int = Field(default=0, description="Cached ones included")
    output_tokens: int = 0
    cached_tokens: int = 0
    seconds: float = 0
    cost: float | None = Field(default=None, description="Where prices are set")


class Run(BaseModel):
    id: str = ""
    kind: RunKind = "analysis"
    query: str
    status: Status
    dataset: str | None = Field(default=None, description="The data set that it ran on, if it named one")
    version: int | None = Field(default=None, description="Of that data set")
    parent: str | None = Field(default=None, description="The run that this one follows up")
    earlier: list[str] = Field(default=[], description="The questions that `query` follows up, the first first")
    knowledge: str | None = Field(default=None, description="As it was given; a follow-up has it too")
    effort: Effort = "standard"
    model: str = ""
    answer: str = Field(default="", description="Text for a person, in the language of the question")
    explanation: str = Field(
        default="", description="The model's words, with which `answer` opens where it was asked why"
    )
    value: Any = Field(default=None, description="The script's result: a table is a list of records")
    corrections: list[str] = Field(default=[], description="What the question wrongly presumes; `answer` opens with it")
    assumptions: list[Assumption] = []
    parameters: dict[str, Any] = Field(default={}, description="The values that the script's parameters had, by name")
    definitions: list[Definition] = Field(default=[], description="Those of the data set that the answer rests on")
    as_of: datetime | None = Field(default=None, description="When the data was taken from its source")
    headings: dict[str, list[str]] = Field(default={}, description="What a labelled series' labels and figures are")
    types: dict[str, list[dict[str, Any]]] = Field(
        default={}, description="For each table in `value`: the `name` and pandas `type` of each column"
    )
    plan: list[str] = Field(default=[], description="The steps that stand")
    code: str = Field(default="", description="The script that gave `value`")
    execution_path: list[str] = Field(default=[], description="The main attempt's processing nodes, in order")
    checks: list[Check] = []
    reasons: list[str] = Field(default=[], description="Why it is not verified")
    fault: Fault | None = Field(default=None, description="What stopped the run, and so who can fix it")
    notes: list[str] = Field(default=[], description="What was assumed about the data")
    files: list[str] = Field(default=[], description="The inputs that the script read")
    tables: list[str] = Field(default=[], description="The tables that the script loaded")
    artifacts: list[Artifact] = []
    charts: list[dict[str, Any]] = Field(default=[], description="The data behind each figure")
    forecasts: list[dict[str, Any]] = Field(default=[], description="What each forecast is of, and how it tested")
    usage: Usage = Usage()
    trace: list[Event] = []
    request: Request | None = Field(default=None, description="Null in a replay, and in runs of earlier releases")

    def name_request(self, request: Request) -> None:
        """Say what was asked, however far the run got."""
        self.request, self.kind, self.effort = request, request.kind, request.effort
        if request.kind == "model" and self.forecasts:  # its goal led to a forecast, which is saved like any answer
            self.kind = "analysis"
        self.dataset, self.version, self.knowledge = request.dataset, request.version, request.knowledge
        self.parent, self.earlier = request.parent.id if request.parent else None, request.earlier

    @property
    def voice(self) -> Voice:
        return self.request.voice if self.request else Voice.of(self.asked, "cli")

    @property
    def asked(self) -> str:
        return as_one([*self.earlier, self.query])
