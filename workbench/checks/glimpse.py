"""As much of a result as the checks of its shape need. Decoding all of a long one would stall a server."""

from typing import Any

import msgspec

WHOLE_BYTES = 100_000
FIRST_ITEMS = 20


def glimpse(result: str | bytes) -> Any:
    """The value of JSON text. In a long list or object, the last item stands in for all but the first few."""
    text = result.encode() if isinstance(result, str) else result
    if len(text) <= WHOLE_BYTES or text[:1] not in b"[{":
        return msgspec.json.decode(text)
    parts = msgspec.json.decode(text, type=list[msgspec.Raw] | dict[str, msgspec.Raw])
    raws = list(parts.values()) if isinstance(parts, dict) else parts
    items = [glimpse(bytes(raw)) for raw in raws[:FIRST_ITEMS]]
    if len(raws) > FIRST_ITEMS:
        items += [glimpse(bytes(raws[-1]))] * (len(raws) - FIRST_ITEMS)
    return dict(zip(parts, items, strict=True)) if isinstance(parts, dict) else items
