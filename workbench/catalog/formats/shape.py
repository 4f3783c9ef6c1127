"""The shape of nested records: which fields they have, and what those hold."""

from collections.abc import Iterable
from typing import Any

from workbench.errors import InputError
from workbench.limits import Limits

_KINDS = {str: "text", int: "integer", float: "number", bool: "boolean"}
_MOST_FIELDS = 20_000  # an object with more is a map from names to values, not a record
_SPARSE_FROM = 100  # so is one with this many, where each occurrence has few of them
_EXACT_IN_FLOAT = 2**53
_FIELDS_IN_OUTLINE = 60


class Shape:
    """All values seen at one path. A list adds its items, so one value and a list of them have the same shape."""

    def __init__(self) -> None:
        self.kinds: set[str] = set()  # of the plain values
        self.fields: dict[str, Shape] = {}
        self.objects = 0
        self.repeated = False  # some value is a list
        self._entries = 0  # of all objects together
        self._irregular = False

    @classmethod
    def of(cls, values: Iterable[Any], limits: Limits) -> "Shape":
        shape = cls()
        try:
            for value in values:
                shape._add(value, limits.max_nesting)
        except RecursionError:
            raise too_deep(limits) from None
        return shape

    def _add(self, value: Any, levels: int) -> None:
        if kind := _KINDS.get(type(value)):
            if kind == "integer" and abs(value) > _EXACT_IN_FLOAT:
                kind = "long integer" if abs(value) < 2**63 else "huge integer"
            self.kinds.add(kind)
        elif value is None:
            return
        elif levels <= 0:
            raise RecursionError
        elif isinstance(value, dict):
            self.objects += 1
            self._entries += len(value)
            for name, inner in value.items():
                if name not in self.fields:
                    if len(self.fields) == _MOST_FIELDS:
                        self._irregular = True
                        return
                    self.fields[name] = Shape()
                self.fields[name]._add(inner, levels - 1)
        else:
            self.repeated = True
            for item in value:
                self._irregular |= isinstance(item, list)
                self._add(item, levels - 1)

    @property
    def irregular(self) -> bool:
        """Whether the values have no form as columns: lists of lists, or objects whose keys are data."""
        sparse = len(self.fields) > _SPARSE_FROM and self._entries * 50 < self.objects * len(self.fields)
        return self._irregular or sparse

    def outline(self) -> str:
        """Names and kinds on one line, such as `{id: integer, tags: [text]}`."""
        forms = sorted(self.kinds)
        if self.irregular:
            forms = ["{…}" if self.objects else "[…]"]
        elif self.objects:
            fields = [f"{name}: {field.outline()}" for name, field in list(self.fields.items())[:_FIELDS_IN_OUTLINE]]
            if len(self.fields) > len(fields):
                fields.append("…")
            forms.append("{" + ", ".join(fields) + "}")
        form = " | ".join(forms)
        return f"[{form}]" if self.repeated else form or "null"


def too_deep(limits: Limits) -> InputError:
    return InputError("records-too-deep", most=limits.max_nesting)
