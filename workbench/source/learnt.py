"""What models found out about some data, kept beside its cached tables and dropped with them."""

import hashlib
import uuid
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Learnt:
    folder: Path

    def get(self, subject: str) -> str | None:
        """What is kept about `subject`, such as a file's digest, if anything."""
        try:
            return self._path(subject).read_text("utf-8")
        except FileNotFoundError:
            return None

    def put(self, subject: str, text: str) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = self.folder / f"{uuid.uuid4().hex}.draft"
        try:
            draft.write_text(text, "utf-8")
            draft.replace(self._path(subject))
        finally:
            draft.unlink(missing_ok=True)

    def _path(self, subject: str) -> Path:
        return self.folder / hashlib.sha256(f"1 {subject}".encode()).hexdigest()
