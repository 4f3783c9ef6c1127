"""What is remembered of a data set: its user's notes, and scripts that were verified on it.

Each entry is one JSON file that never changes, so the command line needs no database, and any number of processes may
share the folder.
"""

import hashlib
import os
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from app.runs.request import is_text
from app.store import disk, ids
from executors.record import Question, Remembered, Run
from workbench.address import Place
from workbench.errors import InputError
from workbench.lake.lake import Lake
from workbench.lake.search import RELATED, Index, cosine
from workbench.limits import Limits

MOST_SCRIPTS = 2  # in one prompt
QUOTED_CHARS = 80

Columns = dict[str, dict[str, str]]  # each column's type, by table


class Entry(BaseModel):
    """A note, or a verified script with its question."""

    version: Literal[1] = Field(default=1, description="Of this format")
    id: str = Field(description="For a script, the ID of its run")
    kind: Literal["note", "script"]
    created: datetime
    text: str = Field(description="The note, or the question that the script answered")
    code: str | None = None
    tables: Columns = Field(default={}, description="What the script read: each column's type, by table")
    files: list[str] = Field(default=[], description="The files that it read which hold no table")


class Memory:
    def __init__(self, folder: Path, limits: Limits) -> None:
        self._folder, self._limits = folder, limits

    @classmethod
    def of_paths(cls, owner_folder: Path, paths: Sequence[Place], limits: Limits) -> "Memory":
        """On the command line a data set is its paths, however they are spelled and ordered."""
        resolved = sorted({os.fsencode(path.resolve() if isinstance(path, Path) else str(path)) for path in paths})
        return cls(owner_folder / "memory" / hashlib.sha256(b"\0".join(resolved)).hexdigest(), limits)

    def entries(self) -> list[Entry]:
        """The oldest first."""
        return sorted(filter(None, map(_read, self._paths())), key=lambda entry: entry.created)

    def add_note(self, text: str) -> Entry:
        text, limits = text.strip(), self._limits
        if not text or not is_text(text):
            raise InputError("memory-empty-note")
        if len(text) > limits.max_note_chars:
            raise InputError("memory-long-note", most=limits.max_note_chars)
        notes = self._of_kind("note")
        if same := next((note for note in notes if note.text == text), None):
            return same
        if len(notes) >= limits.max_notes:
            raise InputError("memory-many-notes", most=limits.max_notes)
        note = Entry(id=ids.new_id(), kind="note", created=datetime.now().astimezone(), text=text)
        disk.write_whole(self._folder / f"{note.id}.json", note.model_dump_json())
        return note

    def forget(self, entry_id: str) -> bool:
        """Whether there was such an entry."""
        path = self._folder / f"{entry_id}.json"
        if not ids.is_id(entry_id) or not path.exists():
            return False
        path.unlink(missing_ok=True)
        return True

    def clear(self) -> None:
        disk.remove(self._folder)

    def recall(self, question: Question, lake: Lake) -> tuple[Question, list[str]]:
        """The question with what bears on it, and the sentences for the run's `notes` that say what that is."""
        room = self._limits.max_knowledge_chars - len(question.knowledge or "")
        notes, scripts = self._notes_for(question.asked, room), self._scripts_for(question.asked, lake)
        if question.parent or question.script or question.remembered:  # it has a script to start from
            scripts = []
        knowledge = "\n\n".join(filter(None, [question.knowledge, *(note.text for note in notes)]))
        remembered = question.remembered or [Remembered(query=each.text, code=each.code or "") for each in scripts]
        voice = question.voice
        said = [voice("memory-used-note", id=note.id, text=_quoted(note.text)) for note in notes]
        said += [voice("memory-used-script", id=script.id, text=_quoted(script.text)) for script in scripts]
        return question.model_copy(update={"knowledge": knowledge or None, "remembered": remembered}), said

    def remember(self, run: Run, lake: Lake) -> None:
        """Keep the run's script if it was verified, in place of any earlier one for the same question."""
        if run.status != "verified" or run.kind != "analysis":
            return
        names = set(run.files)
        used = [file for file in lake.files if file.name in names]
        grouped = {table.name for name in run.tables for _, table in lake.tables[name]}
        raw = [table.name for file in used for table in file.tables if not grouped & {t.name for t in file.tables}]
        script = Entry(
            id=run.id,
            kind="script",
            created=datetime.now().astimezone(),
            text=run.asked,
            code=run.code,
            tables={name: _columns(lake, name) for name in (*run.tables, *raw)},
            files=[file.name for file in used if not file.tables],
        )
        try:
            # Not synced: a script that a power cut loses is only a hint the less.
            disk.write_whole(self._folder / f"{run.id}.json", script.model_dump_json(), synced=False)
        except OSError as error:
            run.notes.append(run.voice("memory-not-kept", cause=str(error.strerror)))
            return
        others = [entry for entry in reversed(self._of_kind("script")) if entry.id != run.id]
        kept = [other.id for other in others if other.text != run.asked][: self._limits.remembered_scripts - 1]
        for other_id in {other.id for other in others}.difference(kept):
            self.forget(other_id)

    def _notes_for(self, query: str, room: int) -> list[Entry]:
        """All of them, since a rule may apply without sharing a word with the question; if too many, the nearest."""
        notes, chosen = self._of_kind("note"), []
        for place in Index([note.text] for note in notes).ranking(query):
            if len(notes[place].text) + 2 <= room:
                room -= len(notes[place].text) + 2
                chosen.append(place)
        return [notes[place] for place in sorted(chosen)]

    def _scripts_for(self, query: str, lake: Lake) -> list[Entry]:
        nearness = [(cosine(query, script.text), script) for script in reversed(self._of_kind("script"))]
        chosen: list[Entry] = []
        for near, script in sorted(nearness, key=lambda pair: -pair[0]):
            if near >= RELATED and len(chosen) < MOST_SCRIPTS and _still_fits(script, lake):
                chosen.append(script)
        return chosen

    def _of_kind(self, kind: str) -> list[Entry]:
        return [entry for entry in self.entries() if entry.kind == kind]

    def _paths(self) -> list[str]:
        try:
            return [f"{self._folder}/{name}" for name in os.listdir(self._folder) if name.endswith(".json")]
        except FileNotFoundError:
            return []


@lru_cache(maxsize=1024)
def _read(path: str) -> Entry | None:
    """None for an entry that has just been deleted, or that this version cannot read."""
    try:
        return Entry.model_validate_json(Path(path).read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


def _columns(lake: Lake, table: str) -> dict[str, str]:
    parts = lake.tables.get(table, [])
    return {column.name: column.type for _, part in parts[:1] for column in part.columns}


def _still_fits(script: Entry, lake: Lake) -> bool:
    tables_fit = all(columns.items() <= _columns(lake, name).items() for name, columns in script.tables.items())
    return tables_fit and set(script.files) <= {file.name for file in lake.files}


def _quoted(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= QUOTED_CHARS else f"{line[:QUOTED_CHARS]}…"
