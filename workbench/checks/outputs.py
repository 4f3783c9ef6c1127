"""The files that a question asks for by name, in English and Japanese."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import PurePosixPath

PICTURES = (".png", ".jpg", ".jpeg", ".svg", ".pdf")
MOST_OUTPUTS = 20
MOST_NAMES = 200  # of files in one question, that are looked at
_ENDINGS = "csv|tsv|jsonl?|geojson|txt|md|html|png|jpe?g|svg|pdf|tiff?|xlsx|parquet|np[yz]|pkl"
_QUOTED = r"""["'`「“](?P<quoted>[^"'`「」“”\n]{1,200}?\.[A-Za-z][A-Za-z\d]{1,7})\.?["'`」”]"""
_PATH = re.compile(r"[\w.-]++(?:/[\w.-]++)*+")
_BARE = re.compile(rf"(?P<bare>.*\w\.(?i:{_ENDINGS}))(?![A-Za-z\d_])")  # at the start of a path
# In the imperative, or as what should be done. "Which were created in…" asks about the data.
_VERB = (
    r"(?i)(?<!\bthe )\b(?:save|write|export|store|output|dump|create|put|saving|writing|exporting"
    r"|be (?:saved|written|exported|stored))\b"
)
_ABOUT_THE_DATA = r"(?i)\s*(?:how|which|what|who|when|where|why|is|are|was|were|do|does|did)\b"
_LEAD = r"(?i)(?:\b(?:as|to|into|in|at|under|named|called|save|write|create|export|file|and)[: ]+"
_LEAD += r"(?:(?:an?|the|new|file) )*|\()$"
_JAPANESE_TAIL = r"\s*(?:というファイル名?|という名前)?(?:に|へ|として|で)"
_JAPANESE_TAIL += r"(?:[\w-]{0,12}(?:形式で|付きで))?(?:保存|出力|書き出|書き込)"


def named_outputs(question: str, inputs: Iterable[str] = ()) -> list[str]:
    """A name counts after "save … as" and the like. A script cannot write outside its folder, or among its inputs, so
    such a path gives only the file's own name.
    """
    text = unicodedata.normalize("NFKC", question)
    given = {PurePosixPath(name).name.casefold() for name in inputs}
    # Hiragana ends a bare name: in 結果をout.csvに保存 the name is out.csv.
    spaced, names = re.sub(r"[ぁ-ゟ]", " ", text), []
    quoted = list(re.finditer(_QUOTED, text))
    unquoted = re.sub(_QUOTED, lambda match: " " * len(match[0]), spaced)
    bare = [match for path in _PATH.finditer(unquoted) if (match := _BARE.match(unquoted, *path.span()))]
    for match in sorted([*quoted, *bare], key=re.Match.start)[:MOST_NAMES]:
        path = PurePosixPath(match[str(match.lastgroup)])
        before = re.split(r"[.?!]\s+(?=[A-Z])|\n\n", text[max(0, match.start() - 400) : match.start()])[-1]
        if path.is_absolute() or before.endswith("/") or ".." in path.parts or path.parts[0] == "data":
            path, before = PurePosixPath(path.name), before.rstrip("~/")
        verbs = [verb[0] for verb in re.finditer(_VERB, before)]
        # A question about the data may still end in "and save them to…".
        meant = verbs and (
            not re.match(_ABOUT_THE_DATA, before) or re.search(r"(?i)(?:and|then|,) (?:save|write|export)", before)
        )
        lead = re.search(r"(?i)\b(?:as|to|into)\W+$" if path.name.casefold() in given else _LEAD, before)
        asked = (meant and lead) or re.compile(_JAPANESE_TAIL).match(text, match.end())
        if asked and not any(part.startswith(".") or len(part.encode()) > 255 or "\0" in part for part in path.parts):
            names.append(str(path))
    return list(dict.fromkeys(names))[:MOST_OUTPUTS]


def named_columns(question: str) -> list[str]:
    """The quoted names after the last "columns" or "keys" of a sentence that asks for a file."""
    for sentence in reversed(re.split(r"[.?!]\s++(?=[A-Z])", question)):
        found = re.search(r"""(?i)\b(?:with|has|have|having) (?:\w+ ){0,3}(?:columns?|keys?):? (["'`].*)""", sentence)
        if found and re.search(_VERB, sentence):
            listed = re.sub(r"\([^()]*\)", "", found[1])
            run = re.match(r"""(?:["'`][^"'`]+["'`](?:\s*+,)?(?:\s*+and)?\s*+)+""", listed)
            return re.findall(r"""["'`]([^"'`]+)["'`](?=\W|$)""", run[0]) if run else []
    return []
