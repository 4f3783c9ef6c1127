"""IDs of everything that is stored."""

import re
import secrets
import time
from datetime import UTC, datetime

PATTERN = "^[0-9a-f]{32}$"
LAST = "f" * 32  # sorts after every ID


def new_id() -> str:
    """An ID that cannot be guessed, and that sorts by time: one index then serves both order and paging."""
    return earliest_id(time.time()) + secrets.token_hex(9)


def earliest_id(seconds: float) -> str:
    """What sorts just before every ID that was made since this time."""
    return f"{int(seconds * 1e6):014x}"


def created(identity: str) -> datetime:
    return datetime.fromtimestamp(int(identity[:14], 16) / 1e6, UTC)


def is_id(text: str) -> bool:
    return re.fullmatch(PATTERN, text) is not None
