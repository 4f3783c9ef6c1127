"""A fitted model, and its folder: `model.json`, and one file for each member. None of them is a pickle."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
from msgspec import Struct, field

from workbench.errors import InputError
from workbench.limits import cores
from workbench.messages.message import Message, message
from workbench.modeling import learners
from workbench.modeling.drift import Outline, differences
from workbench.modeling.encoding import Encoder
from workbench.modeling.expressions import derive
from workbench.modeling.fitting import Fitted, Scale
from workbench.modeling.frames import Floats, empty
from workbench.modeling.metrics import sharpened
from workbench.modeling.records import MODEL_FILE, Building, ModelHeader, positive_of

BLOCK_ROWS = 20_000  # encoded at once, so that memory does not grow with the table


class Part(Struct):
    name: str
    family: str
    view: str
    weight: float
    scale: Scale
    file: str = ""
    sha256: str = ""


class Card(ModelHeader):
    """All of `model.json`."""

    features: list[str]
    encoder: Encoder
    parts: list[Part]
    sharpness: float
    favour: list[float]
    limits: tuple[float, float] | None  # of a predicted number
    outlines: dict[str, Outline]
    libraries: dict[str, str]
    shares: list[float] = field(default_factory=list)  # of the classes
    # Inputs that were hardly ever empty, so that the members never learnt what that means
    filled: list[str] = field(default_factory=list)
    leading: list[str] = field(default_factory=list)  # the inputs that mattered most on the test rows
    date_orders: dict[str, str] = field(default_factory=dict)
    building: Building | None = None
    positive_class: int | None = None

    @property
    def positive(self) -> int:
        """Of two classes, the one that a threshold and a reason are about."""
        if self.positive_class is not None:
            return self.positive_class
        return positive_of(*self.shares) if len(self.shares) == 2 else int(len(self.classes) == 2)


@dataclass
class Model:
    card: Card
    members: list[Fitted]

    def predict(self, frame: pd.DataFrame) -> Floats:
        """Each row's output depends on that row alone."""
        size = min(BLOCK_ROWS, max(500, -(-len(frame) // cores())))
        with ThreadPoolExecutor(cores()) as pool:
            blocks = pool.map(self._predict, (frame.iloc[at : at + size] for at in range(0, len(frame), size)))
            return np.vstack(list(blocks))

    def warnings(self, frame: pd.DataFrame) -> list[Message]:
        card = self.card
        known = {category.column: category.levels for category in card.encoder.categories}
        return [
            note
            for place, (name, kind) in enumerate(card.inputs.items())
            for note in differences(name, kind, frame[name], card.outlines[name], known.get(place, []))
        ]

    def save(self, folder: Path) -> None:
        for number, (part, member) in enumerate(zip(self.card.parts, self.members, strict=True), 1):
            content = member.learnt.dump()
            part.file = f"member-{number}.{learners.FAMILIES[part.family]}"
            part.sha256 = hashlib.sha256(content).hexdigest()
            (folder / part.file).write_bytes(content)
        (folder / MODEL_FILE).write_bytes(msgspec.json.encode(self.card))

    @classmethod
    def load(cls, files: dict[str, str]) -> "Model":
        """`files` has the path of each file of its folder, by name."""
        try:
            card, members = msgspec.json.decode(Path(files[MODEL_FILE]).read_bytes(), type=Card), []
            for part in card.parts:
                if part.file not in files:
                    raise InputError("prediction-damaged", cause=message("prediction-file-missing", name=part.file))
                content = Path(files[part.file]).read_bytes()
                if hashlib.sha256(content).hexdigest() != part.sha256:
                    raise InputError("prediction-damaged", cause=message("prediction-file-changed", name=part.file))
                members.append(Fitted(learners.load(part.family, content, len(card.classes)), part.scale))
        except (KeyError, ValueError, TypeError) as error:
            raise InputError("prediction-damaged", cause=str(error)) from None
        return cls(card, members)

    def _predict(self, frame: pd.DataFrame) -> Floats:
        card = self.card
        derived = derive(frame, card.inputs, card.features)
        matrices = {view: card.encoder.matrix(derived, view) for view in {part.view for part in card.parts}}
        pairs = zip(card.parts, self.members, strict=True)
        output = np.sum([part.weight * member.predict(matrices[part.view]) for part, member in pairs], axis=0)
        if card.limits:
            return np.asarray(np.clip(output, *card.limits))
        output = sharpened(output, card.sharpness)
        if card.filled:  # the members take an empty cell for a usual value, and would be as sure as ever
            lacking = np.square(empty(frame[card.filled]).sum(axis=1, keepdims=True) / len(card.inputs))
            output += lacking * (card.shares - output)
        return output
