"""What was read, with its messages in English, for tests that compare words."""

from types import SimpleNamespace

import msgspec


def worded(file):
    """`notes` has every note, and `doubts` those of them that are doubts."""
    words = {
        "notes": list(map(str, file.said())),
        "doubts": [str(file.placed(note)) for note in file.notes if note.doubt],
        "error": file.error and str(file.error),
    }
    return SimpleNamespace(**msgspec.structs.asdict(file) | words)
