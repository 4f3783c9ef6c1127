"""Sends scans to Azure AI Document Intelligence, where the user has configured it. Each is sent once."""

import asyncio
import json
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workbench.catalog.cache import Cache
from workbench.catalog.formats import OCR_RESULT
from workbench.catalog.inputs import Input
from workbench.catalog.schema import File, Note
from workbench.limits import Limits
from workbench.messages.message import listed, message

_UNREAD = ("document-scan", "document-scanned-pages", "document-picture")  # each gives the `total` of pages
_MODEL = "prebuilt-layout"  # the one that finds tables


@dataclass(frozen=True)
class Ocr:
    endpoint: str
    key: str | None = field(default=None, repr=False)  # with none, `azure-identity` signs in


def pages_to_read(file: File) -> int:
    """All the file's pages if its reader found any to be a picture, else 0."""
    for said in (file.error, *(note.message for note in file.notes)):
        if said and said.code in _UNREAD and isinstance(total := dict(said.values)["total"], int):
            return total
    return 0


async def recognise(file: File, ocr: Ocr, cache: Cache, limits: Limits) -> Input:
    """The service's result as a file for a confined reader, or an input whose `error` says why there is none.

    A result that lacks pages comes with a doubt, and is asked for again the next time.
    """
    from azure.core.exceptions import AzureError

    name = file.digest + OCR_RESULT
    found = Input(file.name + OCR_RESULT, cache.folder / name)
    if cache.load(name, bool):
        return found
    try:
        result, unread = await asyncio.to_thread(_analyze_all, file, ocr, limits)
    except TimeoutError:
        found.error = message("document-ocr-timeout")
    except (AzureError, ValueError) as error:
        found.error = message("document-ocr-failed", cause=" ".join(str(error).split())[:300])
    else:
        cache.write(name, json.dumps(result).encode())
        if unread:
            found.notes.append(Note(message("document-ocr-unread", pages=listed(map(str, unread))), doubt=True))
        else:
            cache.save(name, True, [name])
    return found


def _analyze_all(file: File, ocr: Ocr, limits: Limits) -> tuple[dict[str, Any], list[int]]:
    """The result and the pages that it lacks. The free tier stops after two, so the rest are asked for in turn."""
    from azure.core.exceptions import AzureError

    deadline = time.monotonic() + limits.ocr_timeout
    whole: dict[str, Any] = {"content": "", "pages": [], "tables": []} | _analyze(file.path, None, ocr, limits)
    while True:
        read = {page["pageNumber"] for page in whole["pages"]}
        unread = [page for page in range(1, pages_to_read(file) + 1) if page not in read]
        if not unread or time.monotonic() > deadline:
            return whole, unread
        try:
            more = _analyze(file.path, f"{unread[0]}-{unread[-1]}", ocr, limits)
        except (AzureError, TimeoutError):
            return whole, unread
        if not more.get("pages") or any(page["pageNumber"] in read for page in more["pages"]):
            return whole, unread
        whole["content"] += "\n" + more.get("content", "")
        whole["pages"] += more["pages"]
        whole["tables"] += more.get("tables", [])


def _analyze(path: str, pages: str | None, ocr: Ocr, limits: Limits) -> dict[str, Any]:
    # Imported here: the SDK is slow to load, and few runs need it.
    from azure.ai.documentintelligence import DocumentIntelligenceClient
    from azure.core.credentials import AzureKeyCredential
    from azure.identity import DefaultAzureCredential

    client = DocumentIntelligenceClient(
        ocr.endpoint,
        AzureKeyCredential(ocr.key) if ocr.key else DefaultAzureCredential(),
        retry_total=limits.model_retries,
        connection_timeout=limits.ocr_timeout,
        read_timeout=limits.ocr_timeout,
    )
    with client, Path(path).open("rb") as body:
        poller = client.begin_analyze_document(_MODEL, body, pages=pages)
        poller.wait(limits.ocr_timeout)
        if not poller.done():
            raise TimeoutError
        return poller.result().as_dict()
