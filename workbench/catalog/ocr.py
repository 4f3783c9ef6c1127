"""Sends scans to Azure AI Document Intelligence, where the user has configured it. Each is sent once."""

import asyncio
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workbench.catalog.cache import Cache
from workbench.catalog.formats import OCR_RESULT
from workbench.catalog.inputs import Input
from workbench.catalog.schema import File
from workbench.limits import Limits
from workbench.messages.message import Message

NEEDS_OCR = (
    "To read it with Azure AI Document Intelligence (OCR), set AZURE_DOCUMENT_INTELLIGENCE_ENDPOINT and "
    "AZURE_DOCUMENT_INTELLIGENCE_KEY; or give the data as a table."
)
_MODEL = "prebuilt-layout"  # the one that finds tables


@dataclass(frozen=True)
class Ocr:
    endpoint: str
    key: str | None = field(default=None, repr=False)  # with none, `azure-identity` signs in


def needs_ocr(file: File) -> bool:
    """Whether the file's reader found it, or some of its pages, to be a picture."""
    return file.kind in ("pdf", "image") and any(
        str(text).endswith(NEEDS_OCR) for text in [file.error or "", *file.notes]
    )


async def recognise(file: File, ocr: Ocr, cache: Cache, limits: Limits) -> Input:
    """The service's result as a file for a confined reader, or an input whose `error` says why there is none."""
    from azure.core.exceptions import AzureError

    result = Input(file.name + OCR_RESULT, cache.folder / f"{file.digest}{OCR_RESULT}")
    if not result.path.exists():
        try:
            cache.write(result.path, json.dumps(await asyncio.to_thread(_analyze, file.path, ocr, limits)).encode())
        except TimeoutError:
            result.error = Message(
                "Document Intelligence did not finish in time. Try again, or raise DSSTAR_OCR_TIMEOUT."
            )
        except (AzureError, ValueError) as error:
            cause = " ".join(str(error).split())[:300]
            result.error = Message(
                f"Document Intelligence could not read it: {cause} Check the file, "
                "AZURE_DOCUMENT_INTELLIGENCE_ENDPOINT and AZURE_DOCUMENT_INTELLIGENCE_KEY."
            )
    return result


def _analyze(path: str, ocr: Ocr, limits: Limits) -> dict[str, Any]:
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
        poller = client.begin_analyze_document(_MODEL, body)
        poller.wait(limits.ocr_timeout)
        if not poller.done():
            raise TimeoutError
        return poller.result().as_dict()
