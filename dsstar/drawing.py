"""A result as HTML, for a notebook. Whatever came from the data or a model stays text."""

import base64
import json
from html import escape
from typing import TYPE_CHECKING, Any

from dsstar.errors import DSStarError
from dsstar.tables import Table
from dsstar.words import say, speaking, voice_for

if TYPE_CHECKING:
    from dsstar.result import Result

MOST_ROWS, MOST_COLUMNS, MOST_CHARTS, CELL_CHARS = 20, 30, 6, 200
COLOURS = {"verified": "#1a7f37", "unverified": "#9a6700"}
WRAPPED = "white-space:pre-wrap;overflow-wrap:anywhere"


def as_html(result: "Result") -> str:
    with speaking(voice_for(result.query)):
        parts = [
            _status(result),
            *_answer(result),
            *_charts(result),
            _list(say("python-heading-reasons"), result.reasons),
            _list(say("python-heading-assumptions"), _assumptions(result)),
            _folded(say("python-heading-notes"), result.notes and _list("", result.notes)),
            _folded(say("python-heading-script"), result.code and f"<pre>{escape(result.code)}</pre>"),
            _folded(say("python-heading-path"), _text(" → ".join(result.execution_path))),
        ]
    # Without these classes, a notebook would set what stands between two dollar signs as a formula.
    return f'<div class="dsstar tex2jax_ignore mathjax_ignore" style="max-width:60em">{"".join(parts)}</div>'


def _status(result: "Result") -> str:
    style = f"background:{COLOURS.get(result.status, '#cf222e')};color:#fff;border-radius:1em;padding:.1em .7em"
    label = say("python-status", status=result.status)
    return f'<p><span style="{style}">{escape(label)}</span> <b>{escape(result.query)}</b></p>'


def _answer(result: "Result") -> list[str]:
    tables = list(result.plain_tables.items())
    is_whole = [name for name, _ in tables] == [""] and not (result.request or {}).get("format")
    if is_whole:
        return [*map(_text, [*result.corrections, result.explanation]), _table(tables[0][1])]
    paragraphs = result.answer.split("\n\n")  # those on the assumptions have a place of their own
    return [_text(text) for text in paragraphs if not any(each["text"] in text for each in result.assumptions)]


def _assumptions(result: "Result") -> list[str]:
    return [
        each["text"]
        if each["otherwise"] is None
        else say("python-otherwise", text=each["text"], otherwise=_cell(each["otherwise"]))
        for each in result.assumptions
    ]


def _charts(result: "Result") -> list[str]:
    titles = {chart["file"]: chart.get("title") for chart in result.charts}
    pictures = [artifact["name"] for artifact in result.artifacts if artifact["name"].lower().endswith(".png")]
    drawn = []
    for name in pictures[:MOST_CHARTS]:
        try:
            content = base64.b64encode(result.read(name)).decode()
        except DSStarError as error:
            drawn.append(_text(str(error)))
        else:
            about = f'alt="{escape(titles.get(name) or name)}" style="max-width:min(100%,44em)"'
            drawn.append(f'<p><img {about} src="data:image/png;base64,{content}"></p>')
    return drawn


def _table(table: Table) -> str:
    def line(cells: list[Any], tag: str) -> str:
        shown = [*cells[:MOST_COLUMNS], "…"] if len(cells) > MOST_COLUMNS else cells
        return f"<tr>{''.join(f'<{tag}>{escape(_cell(cell))}</{tag}>' for cell in shown)}</tr>"

    body = "".join(line(row, "td") for row in table.rows[:MOST_ROWS])
    more = say("python-first-rows", shown=MOST_ROWS, total=len(table.rows)) if len(table.rows) > MOST_ROWS else ""
    return f"<table><thead>{line(table.columns, 'th')}</thead><tbody>{body}</tbody></table>{_text(more)}"


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= CELL_CHARS else f"{text[:CELL_CHARS]}…"


def _text(text: str) -> str:
    tag = "pre" if "\n" in text else "p"  # several lines may be a table
    return f'<{tag} style="{WRAPPED}">{escape(text)}</{tag}>' if text else ""


def _list(heading: str, items: list[str]) -> str:
    lines = "".join(f'<li style="{WRAPPED}">{escape(item)}</li>' for item in items)
    return f"<div><b>{heading}</b><ul>{lines}</ul></div>" if items else ""


def _folded(heading: str, body: object) -> str:
    return f'<details><summary style="display:list-item">{heading}</summary>{body}</details>' if body else ""
