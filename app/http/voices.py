"""In which language, and with which next steps, a request is answered."""

from typing import Annotated

from fastapi import Depends, Query, Request

from workbench.messages.language import Language, language_named
from workbench.messages.voice import Voice, Way

WAY_HEADER = "X-DSStar-Way"
_WAYS: dict[str, Way] = {"page": "page", "cli": "cli"}


def voice_of(request: Request) -> Voice:
    """It never fails, since the refusal of a bad request needs words too."""
    tags = request.query_params.get("language") or request.headers.get("accept-language", "")
    return Voice(language_named(tags), _WAYS.get(request.headers.get(WAY_HEADER, ""), "http"))


async def documented_voice(
    request: Request,
    language: Annotated[Language | None, Query(description="Of messages; by default as Accept-Language says")] = None,
) -> Voice:
    return voice_of(request)


TheVoice = Annotated[Voice, Depends(documented_voice)]
