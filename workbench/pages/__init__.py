"""Reports as single HTML files. They hold no script and fetch nothing, and every text in them is escaped."""

import functools
from typing import Any

import jinja2

from workbench.messages.voice import Voice


@functools.cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render_page(name: str, voice: Voice, **variables: Any) -> str:
    """A template words a code by `voice("code")`, and a message by `voice.say`."""
    return _templates().get_template(f"{name}.html").render(variables, voice=voice)
