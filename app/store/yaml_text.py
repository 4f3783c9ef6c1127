"""YAML for files that people keep in git: texts of several lines stay so, and nothing is an alias."""

import json
from typing import Any

import yaml


class Block(str):
    """Text that is written line by line, even if it has only one."""


class NotYaml(ValueError):
    def __init__(self, line: int) -> None:
        self.line = line  # from 1; 0 where it is not known


def dump(document: Any) -> str:
    return yaml.dump(document, Dumper=_Writer, allow_unicode=True, sort_keys=False, width=10**6)


def load(content: bytes) -> Any:
    """Of YAML or JSON. Raises `NotYaml`."""
    try:
        text = content.decode("utf-8-sig")
        document = json.loads(text) if text.lstrip().startswith("{") else yaml.load(text, _Reader)
        json.dumps(document, ensure_ascii=False, default=str).encode()  # escapes can spell what is not text
    except (ValueError, TypeError, yaml.YAMLError, RecursionError) as error:
        line = getattr(getattr(error, "problem_mark", None), "line", None)
        raise NotYaml(0 if line is None else line + 1) from None
    return document


class _Writer(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_data(self, data: Any) -> yaml.Node:
        if isinstance(data, Block) or (isinstance(data, str) and "\n" in data):
            return self.represent_scalar("tag:yaml.org,2002:str", str(data), style="|")
        return super().represent_data(data)


class _Reader(yaml.SafeLoader):
    def fetch_alias(self) -> None:
        raise yaml.YAMLError("A few aliases can stand for gigabytes.")

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """A key that stands twice, as a forgotten dash leaves it, would drop its first value in silence."""
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise yaml.MarkedYAMLError(problem="A key stands twice.", problem_mark=node.start_mark)
        return mapping
