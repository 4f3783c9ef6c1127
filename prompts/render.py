"""Fills the templates. A variable that is missing is an error."""

import functools
from typing import Any

import jinja2


@functools.cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("prompts"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )


def render(template: str, /, **variables: Any) -> str:
    return _templates().get_template(f"{template}.j2").render(variables).strip()
