"""What models found out about some data, kept beside its cached tables and dropped with them."""

import hashlib
import uuid
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Learnt:
    folder: Path
    person: str = field(default="", kw_only=True)  # who asks, where several people share the data

    def own(self, subject: str) -> str:
        """A subject for this person alone. What a model wrote with their question in sight may give it away."""
        return f"{self.person}/{subject}" if self.person else subject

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
