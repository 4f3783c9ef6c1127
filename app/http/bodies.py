"""Reads a request's body, as JSON or as a form, within its limits. Files go straight to the disk as they arrive."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import AsyncIterator
from typing import Any, TypeVar, get_origin
from urllib.parse import parse_qsl

from fastapi import Request
from pydantic import BaseModel, ValidationError
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from app.http.problems import explain
from app.service.service import Service
from app.store.errors import Malformed, TooLarge, Unsupported
from app.store.uploads import Upload
from workbench.errors import InputError
from workbench.limits import MB, Limits

Body = TypeVar("Body", bound=BaseModel)

JSON, MULTIPART, FORM = "application/json", "multipart/form-data", "application/x-www-form-urlencoded"
FILES = "files"
MOST_FIELDS = 100
MOST_ERRORS = 10_000  # a body can hold millions, and listing them would take seconds
BLOCK_BYTES = MB  # handed to a thread at once, to be split, hashed and written


@contextlib.asynccontextmanager
async def received(request: Request, service: Service, model: type[Body]) -> AsyncIterator[tuple[Body, Upload]]:
    """The request's fields, and its files. Those that have not been stored by the end are removed."""
    limits = service.settings.limits
    upload = Upload(service.files.incoming, limits)
    kind, options = parse_options_header(request.headers.get("content-type"))
    try:
        try:
            if kind == MULTIPART.encode():
                body = _from_form(model, await _multipart(request, options.get(b"boundary"), upload, limits))
            else:
                body = await _whole(request, kind.decode("latin-1"), model, limits)
        except ValidationError as error:
            if error.error_count() > MOST_ERRORS:
                raise InputError("http-many-errors", count=error.error_count()) from None
            raise InputError(explain(error.errors())) from None
        except UnicodeError:
            raise InputError("http-not-utf8") from None
        yield body, upload
    finally:
        if upload.names:
            await asyncio.to_thread(upload.discard)


async def fields_of(request: Request, service: Service, model: type[Body]) -> Body:
    """Of a request that takes no files. FastAPI itself would read a body of any size, before asking who sent it."""
    async with received(request, service, model) as (body, _):
        return body


def documented_body(model: type[BaseModel], json: dict[str, Any] | None, form: dict[str, Any] | None) -> dict[str, Any]:
    """The body for the OpenAPI document: as JSON, and as a form with files, each where an example of it is given."""
    schema, content = model.model_json_schema(), {}
    if form is not None:
        files = {"type": "array", "items": {"type": "string", "format": "binary"}, "minItems": 1}
        fields = {
            name: field for name, field in schema["properties"].items() if name not in ("dataset", "version", "rows")
        }
        with_files = {"properties": {FILES: files, **fields}, "required": [*schema.get("required", []), FILES]}
        content[MULTIPART] = {"schema": schema | with_files, "example": form | {FILES: ["sales.csv"]}}
    if json is not None:
        content[JSON] = {"schema": schema, "example": json}
    return {"requestBody": {"required": True, "content": content}}


async def raw_body(request: Request, limits: Limits) -> bytes:
    return b"".join([chunk async for chunk in _chunks(request, limits.max_request_mb, "DSSTAR_MAX_REQUEST_MB")])


async def _whole(request: Request, kind: str, model: type[Body], limits: Limits) -> Body:
    content = await raw_body(request, limits)
    # `curl -d` calls whatever it sends a form.
    if kind == JSON or not content or (kind == FORM and content.startswith(b"{")):
        return model.model_validate_json(content or b"{}")
    if kind == FORM:
        if content.count(b"&") >= MOST_FIELDS:
            raise InputError("http-many-fields", most=MOST_FIELDS)
        fields = await asyncio.to_thread(parse_qsl, content.decode(), keep_blank_values=True, errors="strict")
        return _from_form(model, fields)
    raise Unsupported("http-content-type")


def _from_form(model: type[Body], fields: list[tuple[str, str]]) -> Body:
    """A form has no null, so a field that may be left out counts as such when it is empty."""
    if any(name == FILES and text for name, text in fields):
        raise InputError("http-files-as-text")
    repeatable = [name for name, field in model.model_fields.items() if get_origin(field.annotation) is list]
    sent = [name for name in repeatable if name in dict(fields)]
    lists = {name: [text for given, text in fields if given == name and text] for name in sent}
    fields = [(name, text) for name, text in fields if name not in lists]
    for name, count in Counter(name for name, _ in fields).items():
        if count > 1:
            raise InputError("http-repeated-field", name=name[:80])
    required = {name for name, field in model.model_fields.items() if field.is_required()}
    return model.model_validate({name: text for name, text in fields if text or name in required} | lists)


async def _chunks(request: Request, most_mb: int, setting: str) -> AsyncIterator[bytes]:
    too_large = TooLarge("http-too-large", most=most_mb, setting=setting)
    if int(request.headers.get("content-length", 0)) > most_mb * MB:
        raise too_large
    size = 0
    async for chunk in request.stream():
        if (size := size + len(chunk)) > most_mb * MB:
            raise too_large
        yield chunk


async def _multipart(request: Request, boundary: bytes | None, upload: Upload, limits: Limits) -> list[tuple[str, str]]:
    parts, block = _Parts(upload, limits), bytearray()
    malformed = Malformed("http-malformed")
    if not boundary:
        raise malformed
    try:
        parser = parts.parser(boundary)
        async for chunk in _chunks(request, limits.max_upload_mb, "DSSTAR_MAX_UPLOAD_MB"):
            block += chunk
            if len(block) >= BLOCK_BYTES:
                await asyncio.to_thread(parser.write, bytes(block))
                block.clear()
        await asyncio.to_thread(parser.write, bytes(block))
    except FormParserError:
        raise malformed from None
    if not parts.complete:  # half a table would give a wrong answer that looks right
        raise malformed
    return [(name, text.decode()) for name, text in parts.fields]


class _Parts:
    """Sorts a multipart body into files and fields. `knowledge` may come from a file: `-F knowledge=@rules.md`."""

    def __init__(self, upload: Upload, limits: Limits) -> None:
        self.fields: list[tuple[str, bytearray]] = []
        self.complete = False
        self._upload, self._limits = upload, limits
        self._room = limits.max_request_mb * MB
        self._header_name = self._header_value = self._disposition = b""
        self._is_file = False

    def parser(self, boundary: bytes) -> MultipartParser:
        return MultipartParser(
            boundary,
            {
                "on_header_field": self._on_header_name,
                "on_header_value": self._on_header_value,
                "on_header_end": self._on_header_end,
                "on_headers_finished": self._begin,
                "on_part_data": self._write,
                "on_part_end": self._end,
                "on_end": self._on_end,
            },
        )

    def _on_header_name(self, data: bytes, start: int, end: int) -> None:
        self._header_name += data[start:end]

    def _on_header_value(self, data: bytes, start: int, end: int) -> None:
        self._header_value += data[start:end]

    def _on_header_end(self) -> None:
        if self._header_name.lower() == b"content-disposition":
            self._disposition = self._header_value
        self._header_name = self._header_value = b""

    def _begin(self) -> None:
        _, options = parse_options_header(self._disposition)
        name, file_name = (options.get(key, b"").decode(errors="replace") for key in (b"name", b"filename"))
        self._disposition, self._is_file = b"", name == FILES and bool(file_name)
        if self._is_file:
            self._upload.begin(file_name)
        elif file_name and name not in ("knowledge", "script", "recipe"):
            raise InputError("http-misplaced-file", name=name[:40])
        elif len(self.fields) < MOST_FIELDS:
            self.fields.append((name, bytearray()))
        else:
            raise InputError("http-many-fields", most=MOST_FIELDS)

    def _write(self, data: bytes, start: int, end: int) -> None:
        if self._is_file:
            self._upload.write(memoryview(data)[start:end])
            return
        self._room -= end - start
        if self._room < 0:
            raise TooLarge("http-large-fields", most=self._limits.max_request_mb)
        self.fields[-1][1].extend(data[start:end])

    def _end(self) -> None:
        if self._is_file:
            self._upload.end()

    def _on_end(self) -> None:
        self.complete = True
