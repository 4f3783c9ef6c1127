"""Looks into the files that a question asked for: each must exist, open, and be neither empty nor blank."""

import json
import pickletools
import zipfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from workbench.checks.outputs import PICTURES
from workbench.errors import InputError
from workbench.messages.message import Message, listed, message
from workbench.runtime import figures
from workbench.runtime.values import is_labelled, to_json
from workbench.sandbox.finding import Finding

MOST_CELLS = 100_000  # of a table that is compared cell by cell; a larger one is compared by its columns' totals
MOST_TEXT_BYTES = 1_000_000
_TABLE_WRITERS = {
    ".csv": "to_csv({}",
    ".tsv": "to_csv({}, sep='\\t'",
    ".xlsx": "to_excel({}",
    ".parquet": "to_parquet({}",
}
_PLAIN = "lambda v: v.to_dict() if hasattr(v, 'to_dict') else v.tolist() if hasattr(v, 'tolist') else str(v)"


def examine(names: list[str], columns: list[str]) -> tuple[dict[str, Any], list[Finding]]:
    """What each file holds, where two scripts' files can be compared by that; and what is wrong with any."""
    contents, findings = {}, []
    for name in names:
        try:
            if not (path := Path(name)).is_file():
                raise InputError("output-not-written", file=name)
            if not path.stat().st_size:
                raise InputError("output-empty", file=name)
            if (content := _content(path)) is not None:
                contents[name] = _checked(name, content, columns if len(names) == 1 else [])
        except InputError as flaw:
            findings.append(Finding("outputs", flaw.message))
        except Exception as error:  # whatever a library raises for a damaged file
            cause = f"{type(error).__name__}: {str(error)[:200]}"
            findings.append(Finding("outputs", message("output-does-not-open", file=name, cause=cause)))
    return contents, findings


def saving(names: list[str], result: Any) -> str | None:
    """The line that a script lacks, where it left out only the saving of one file and there is one way to do that."""
    missing = [name for name in names if not Path(name).exists()]
    pictures = [name for name in missing if Path(name).suffix.lower() in PICTURES]
    if len(pictures) == 1 and figures.unsaved():
        return f"import matplotlib.pyplot as plt\nplt.savefig({pictures[0]!r}, dpi=150, bbox_inches='tight')"
    if pictures or len(missing) != 1 or result is None or figures.is_drawing(result) or str(result) == missing[0]:
        return None
    name, ending = repr(missing[0]), Path(missing[0]).suffix.lower()
    framed = isinstance(result, pd.DataFrame | pd.Series)
    if ending in _TABLE_WRITERS and (framed or isinstance(result, dict | list)):
        one_row = isinstance(result, dict) and not any(map(pd.api.types.is_list_like, result.values()))
        table = (
            "pd.DataFrame([result])"
            if one_row
            else "result"
            if isinstance(result, pd.DataFrame)
            else "pd.DataFrame(result)"
        )
        index = framed and is_labelled(result) and not set(result.index.names) <= set(getattr(result, "columns", []))
        return f"{table}.{_TABLE_WRITERS[ending].format(name)}, index={index})"
    opening = f"with open({name}, 'w', encoding='utf-8') as file:\n    "
    if ending == ".json":
        value = "result.to_dict('records')" if isinstance(result, pd.DataFrame) else "result"
        return f"import json\n{opening}json.dump({value}, file, ensure_ascii=False, indent=1, default={_PLAIN})"
    if ending == ".txt" and not isinstance(result, dict | pd.DataFrame):
        return f"{opening}print({'*result, sep=chr(10)' if pd.api.types.is_list_like(result) else 'result'}, file=file)"
    return f"np.save({name}, np.asarray(result))" if ending == ".npy" else None


def _content(path: Path) -> Any:
    match path.suffix.lower():
        case ".csv" | ".tsv" as ending:
            return pd.read_csv(path, sep="\t" if ending == ".tsv" else ",", encoding_errors="replace")
        case ".xlsx":
            return pd.read_excel(path)
        case ".parquet":
            return pd.read_parquet(path)
        case ".jsonl":
            return pd.read_json(path, lines=True)
        case ".json" | ".geojson":
            return {"value": content} if (content := json.loads(path.read_bytes())) is None else content
        case ".npy":
            array = np.load(path, allow_pickle=False)
            return pd.DataFrame(array.reshape(len(array), -1)) if array.ndim and array.size else array.tolist()
        case ".txt" | ".md" if path.stat().st_size < MOST_TEXT_BYTES:
            lines = [line.strip() for line in path.read_text("utf-8", "replace").splitlines() if line.strip()]
            return lines[0] if len(lines) == 1 else lines
        case ".png" | ".jpg" | ".jpeg" | ".tif" | ".tiff":
            from PIL import Image

            pixels = np.asarray(Image.open(path))
            if (pixels == pixels[0, 0]).all():
                raise InputError("output-blank", file=str(path))
        case ".svg":
            ElementTree.parse(path)
        case ".pdf" if not path.read_bytes().startswith(b"%PDF"):
            raise InputError("output-no-pdf", file=str(path))
        case ".npz":
            zipfile.ZipFile(path).close()
        case ".pkl" if path.read_bytes()[:1] == b"\x80" and b"joblib" not in path.read_bytes():
            list(pickletools.genops(path.read_bytes()))  # this parses it, and runs nothing
    return None


def _checked(file: str, content: Any, columns: list[str]) -> Any:
    table = content if isinstance(content, pd.DataFrame) else None
    labels = list(map(str, content)) if table is not None or isinstance(content, dict) else None
    if labels is not None and (lacking := [name for name in columns if name not in labels]):
        raise InputError("output-lacks", file=file, lacking=_names(lacking), names=_names(labels))
    if table is not None and len(table) and table.isna().all().any():
        raise InputError("output-gaps", file=file, names=_names(list(table.columns[table.isna().all()])))
    if table is not None and table.size > MOST_CELLS:
        totals = (
            table.select_dtypes("number").sum().to_dict() | table.select_dtypes(exclude="number").nunique().to_dict()
        )
        return to_json({"rows": len(table), **totals})
    value = to_json(content)
    if value in ([], {}, "nan", "None"):
        raise InputError("output-no-data", file=file)
    if isinstance(value, dict) and (gaps := [key for key, item in value.items() if item is None]):
        raise InputError("output-gaps", file=file, names=_names(gaps))
    return value


def _names(names: list[Any]) -> Message:
    return listed((repr(name)[:80] for name in names), 12)
