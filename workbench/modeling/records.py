"""What passes between the steps of a training. It is all JSON, and importing it loads no library."""

from typing import Any, Literal

from msgspec import Struct

from workbench.errors import InputError
from workbench.messages.language import Language, language_of
from workbench.messages.message import Message, message

Task = Literal["binary", "multiclass", "regression"]
Metric = Literal["roc_auc", "pr_auc", "log_loss", "f1_macro", "f1_weighted", "accuracy", "rmse", "mae", "r2"]
Split = Literal["random", "stratified", "time", "group"]
Kind = Literal["number", "mixed", "date", "category"]  # `mixed` is text that mostly holds numbers

REGRESSION_METRICS: tuple[Metric, ...] = ("rmse", "mae", "r2")
CLASS_METRICS: tuple[Metric, ...] = ("roc_auc", "pr_auc", "log_loss", "f1_macro", "f1_weighted", "accuracy")
LOWER_IS_BETTER: tuple[Metric, ...] = ("log_loss", "rmse", "mae")
MODEL_VERSION = 1
MODEL_FILE, REPORT_FILE, PREDICTIONS_FILE = "model.json", "report.html", "predictions"


def positive_of(first: float, second: float) -> int:
    """Of two classes with these sizes: the last by name, unless it is much the commoner."""
    return int(second <= first * 1.5)


class Costs(Struct):
    """Of the two mistakes about the positive class, in any one unit."""

    miss: float
    false_alarm: float

    @classmethod
    def of(cls, miss: float | None, false_alarm: float | None) -> "Costs | None":
        if miss is None and false_alarm is None:
            return None
        if miss is None or false_alarm is None or not (0 < miss < 1e30 and 0 < false_alarm < 1e30):
            raise InputError("modeling-costs")
        return cls(miss, false_alarm)

    @property
    def threshold(self) -> float:
        """The probability above which flagging a row is the cheaper risk."""
        return self.false_alarm / (self.false_alarm + self.miss)


class TrainingOptions(Struct):
    """The user's word. What it leaves open, the plan decides."""

    target: str | None = None
    goal: str | None = None
    table: str | None = None
    task: Literal["classification", "regression"] | None = None
    metric: Metric | None = None
    split: Literal["random"] | None = None
    time: str | None = None
    group: str | None = None
    keep: list[str] = []
    drop: list[str] = []
    test_share: float = 0.25
    seed: int = 0
    budget: float = 60
    llm: bool = True
    language: Language | None = None
    miss_cost: float | None = None
    false_alarm_cost: float | None = None

    @property
    def costs(self) -> Costs | None:
        return Costs.of(self.miss_cost, self.false_alarm_cost)

    @property
    def report_language(self) -> Language:
        return self.language or language_of(self.goal or self.target or "")


class TableFile(Struct):
    """An Arrow file of the catalog: a table, or one part of it."""

    path: str
    renames: dict[str, str] = {}  # the table's name for each column that this part spells otherwise


class Building(Struct):
    """How a script makes the table from raw ones: a row for each entity at a cut-off date."""

    script: str
    entity: str  # the column that names it
    horizon_days: int
    tables: dict[str, list[str]]  # the raw ones, with the columns that the script names
    date_orders: dict[str, str] = {}  # of their columns


class TrainingTable(Struct):
    """A table as the catalog stored it."""

    name: str
    parts: list[TableFile]
    kinds: dict[str, Kind | None]  # None for what no model can use, such as lists
    date_orders: dict[str, str] = {}  # that its reading settled, by column
    building: Building | None = None


class Plan(Struct):
    target: str
    task: Task
    metric: Metric
    split: Split
    by: str | None  # the column of times or groups
    reasons: dict[str, Message]  # for `target`, `task`, `metric` and `split`
    classes: list[str]
    positive: int  # the class that a binary curve is about
    test_share: float
    seed: int
    folds: int = 0
    rows: int = 0  # that have a target
    dropped_rows: int = 0
    test_rows: int = 0
    twins: int | None = None  # rows that were dropped as copies of others


class LeftOut(Struct):
    column: str
    why: Literal["leak", "id", "text", "constant", "type", "group", "user"]
    detail: Message


class Survey(Struct):
    """The plan, and what the training rows show."""

    plan: Plan
    inputs: dict[str, Kind]
    left_out: list[LeftOut]
    notes: list[Message]
    profile: list[str]  # a line for each input, which a language model may be told


class Feature(Struct):
    expression: str
    kept: bool = False
    detail: Message = message("training-not-tried")


class Candidate(Struct):
    name: str
    family: str  # a module of `learners`
    view: Literal["native", "encoded", "dense", "curves"]  # how it wants its inputs
    settings: dict[str, Any] = {}
    seed: int = 0  # added to the plan's
    log: bool = False  # it learns the target's logarithm


class Member(Struct):
    candidate: Candidate
    weight: float
    rounds: int | None  # None has it stop early again
    seconds: float  # that its last two fits are expected to take, on one core


class Recipe(Struct):
    """The chosen model, not yet fitted."""

    members: list[Member]
    sharpness: float = 1  # a power that calibrates the probabilities
    tilt: float = 0  # how far a decision favours rare classes, for F1


class Entry(Struct):
    """A line of the leaderboard."""

    name: str
    score: float | None
    error: float | None  # half of a 95% interval
    seconds: float
    weight: float = 0  # in the chosen model


class Search(Struct):
    recipe: Recipe
    chosen: str
    leaderboard: list[Entry]
    rows: int  # fewer than the training rows, where the budget demands a sample
    untried: list[str]
    trials: int
    promising: bool  # whether it gains on the baseline in cross-validation, by a standard error


class Interval(Struct):
    value: float
    low: float
    high: float


class Importance(Struct):
    column: str
    loss: float  # of the metric, when the column is shuffled


class Effect(Struct):
    column: str
    shape: str  # rises, falls, peak, trough, or for a category, levels
    points: list[tuple[str, float]]  # the two values that show it, each with the mean output there
    output: int  # the class that it is about


class Decisions(Struct):
    """On the test rows, at the threshold for the user's costs. Costs are for each 100 rows."""

    threshold: float
    flagged: float
    caught: float
    cost: float
    cost_at_half: float
    cost_of_none: float
    cost_of_all: float


class Test(Struct):
    scores: dict[Metric, Interval]
    baseline: float | None
    beats_baseline: bool
    importance: list[Importance]
    importance_rows: int
    curves: dict[str, list[tuple[float, float]]]  # roc, pr and calibration; or fit and residuals
    confusion: list[list[int]]
    fitted: bool = True  # whether its outputs vary as much as the outcomes that go with them
    decides: bool = True  # whether the classes that it names are clearly better than a guess
    refitted: bool = True  # else the fit on all rows was worse, and the tested model is the one that is saved
    lift: list[float] = []  # the share of the outcome in the top tenth of the rows, the top two tenths, and so on
    effects: list[Effect] = []
    decisions: Decisions | None = None


class ModelHeader(Struct):
    """The start of `model.json`: enough to read a file for the model."""

    version: int  # of the format
    target: str
    classes: list[str]
    inputs: dict[str, Kind]
    japanese: bool  # as version 1 stores the language


class ModelReading(ModelHeader):
    """With what the first models lack."""

    date_orders: dict[str, str] = {}
    building: Building | None = None


class Settled(Struct):
    """A step's input: all that the steps before it settled."""

    source: TrainingTable
    options: TrainingOptions
    target_reason: Message = message("training-chosen")
    survey: Survey | None = None
    features: list[Feature] = []
    search: Search | None = None


class Wanted(Struct):
    """The form of some predictions."""

    format: Literal["csv", "json"]
    reasons: bool = False
    costs: Costs | None = None  # in place of those of the training


class PredictionJob(Struct):
    files: dict[str, str]  # the path of each file of the model's folder, by name
    typed: list[TableFile]  # the table, with its columns typed
    written: list[TableFile]  # the same table, with its cells as they were written
    names: list[str]  # the table's name for each of the model's inputs; empty for one that it may lack
    gaps: list[int]  # for each row of empty cells, which the catalog leaves out, how many rows come before it
    wanted: Wanted
