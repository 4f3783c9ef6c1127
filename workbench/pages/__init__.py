"""Reports as single HTML files. They hold no script and fetch nothing, and every text in them is escaped."""

import functools
from typing import Any

import jinja2


@functools.cache
def _templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render_page(name: str, *, japanese: bool, **variables: Any) -> str:
    """In a template, `t(english, japanese)` is the text in the page's language."""
    template = _templates().get_template(f"{name}.html")
    return template.render(variables, language="ja" if japanese else "en", t=lambda *texts: texts[japanese])
