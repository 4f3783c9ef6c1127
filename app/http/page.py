"""The page's files. They need no key: the page holds no data, and gets all that it shows from the API.

Their addresses have the digest of them all, so a browser keeps them for good, and never mixes two releases.
"""

import functools
import gzip
import hashlib
import json
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from string import Template

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from app.store.errors import NotFound
from workbench.messages.voice import LOCALES

FOLDER = Path(__file__).parents[1] / "dashboard"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'"
)
UNFRAMED = f"{POLICY}; frame-ancestors 'none'"
TYPES = {".js": "text/javascript", ".css": "text/css", ".json": "application/json", ".svg": "image/svg+xml"}
# What every screen needs is asked for at once, and not as each import is found.
PRELOADED = ("kit.js", "core/", "ui/", "account/", "vendor/preact.js", "vendor/fluent.js")

router = APIRouter(include_in_schema=False)


@dataclass(frozen=True)
class Assets:
    files: dict[str, bytes]
    digest: str


@functools.cache
def assets() -> Assets:
    """With two made of others: all style sheets as one, and the catalogue of each language."""
    paths = sorted(path for path in FOLDER.rglob("*") if path.suffix in TYPES)
    files = {path.relative_to(FOLDER).as_posix(): path.read_bytes() for path in paths}
    sheets = [name for name in files if name.endswith(".css") and not name.startswith("vendor/")]
    sheets.sort(key=lambda name: not name.startswith("styles/"))
    files["style.css"] = b"\n".join(files.pop(name) for name in sheets)
    for locale in sorted(LOCALES.iterdir()):
        subjects = {path.stem: path.read_text("utf-8") for path in sorted(locale.glob("*.ftl"))}
        files[f"words/{locale.name}.json"] = json.dumps(subjects, ensure_ascii=False).encode()
    return Assets(files, hashlib.sha256(b"\0".join(files.values())).hexdigest()[:16])


@functools.cache
def _compressed(name: str) -> bytes:
    return gzip.compress(assets().files[name], compresslevel=6)


def _document(name: str, policy: str) -> Response:
    base = f"page/{assets().digest}"
    preloads = [f'<link rel="modulepreload" href="{base}/{x}">' for x in assets().files if x.startswith(PRELOADED)]
    text = Template((FOLDER / name).read_text("utf-8")).substitute(base=base, preloads="\n".join(preloads))
    headers = {"Content-Security-Policy": policy, "Cache-Control": "no-cache", "Referrer-Policy": "same-origin"}
    return HTMLResponse(text, headers=headers)


@router.get("/")
def page() -> Response:
    return _document("index.html", UNFRAMED)


@router.get("/embed")
def embedded_page() -> Response:
    """Any site may frame it. It shows only what the token in its address may read."""
    return _document("index.html", POLICY)


@router.get("/docs")
def reference() -> Response:
    return _document("docs.html", UNFRAMED.replace("style-src 'self'", "style-src 'self' 'unsafe-inline'"))


@router.get("/page/{digest}/{name:path}")
def asset(request: Request, digest: str, name: str) -> Response:
    if digest != assets().digest or name not in assets().files:
        raise NotFound("missing-address")
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    kind = TYPES[PurePosixPath(name).suffix]
    if "gzip" in request.headers.get("accept-encoding", ""):
        return Response(_compressed(name), headers=headers | {"Content-Encoding": "gzip"}, media_type=kind)
    return Response(assets().files[name], headers=headers, media_type=kind)
