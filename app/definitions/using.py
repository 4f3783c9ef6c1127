"""What a data set's definitions do for one request."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from app.definitions.content import Content, plainly, standing
from app.replay.run import replay
from executors.record import Definition, Question, Remembered, Request, Run
from workbench.errors import InputError
from workbench.lake.search import RELATED, cosine
from workbench.messages.message import Message, message
from workbench.runner.workspace import Workspace

MOST_EXAMPLES = 2  # in one prompt


@dataclass
class Agreed:
    """A data set's definitions by their IDs, the oldest first."""

    contents: Mapping[str, Content]
    notes: list[Message] = field(default_factory=list)  # why an approved analysis was not replayed

    def inform(self, question: Question) -> tuple[Question, list[str]]:
        """The question with the definitions in words and the nearest approved analyses, and notes on the latter."""
        in_words = [_named(name, each) for name, each in self.contents.items() if not each.analysis]
        examples = [] if question.parent or question.script else self._examples(question.asked)
        notes = [*self.notes, *(message("definitions-example", text=each.query) for each in examples)]
        informed = question.model_copy(update={"definitions": in_words, "remembered": examples})
        return informed, list(map(question.voice.say, notes))

    def approved_for(self, request: Request) -> str | None:
        """The ID of the approved analysis whose very question this is."""
        if request.kind != "analysis" or request.parent or request.script or request.knowledge:
            return None
        asked = plainly(request.query)
        for name, each in self.contents.items():
            if each.analysis and plainly(each.analysis.question) == asked and each.analysis.format == request.format:
                return name
        return None

    async def replayed(self, request: Request, workspace: Workspace) -> Run | None:
        """The run of the request's approved analysis, if there is one and it still fits."""
        if (name := self.approved_for(request)) is None:
            return None
        if run := await self._replay(self.contents[name], request, workspace):
            run.query, run.definitions = request.query, [_named(name, self.contents[name])]
            run.notes.insert(0, request.voice("definitions-replayed"))
        return run

    def _examples(self, query: str) -> list[Remembered]:
        analyses = [each.analysis for each in self.contents.values() if each.analysis]
        near = [each for each in analyses if cosine(query, each.question) >= RELATED]
        near.sort(key=lambda each: -cosine(query, each.question))
        return [Remembered(query=each.question, code=each.script) for each in near[:MOST_EXAMPLES]]

    async def _replay(self, approved: Content, request: Request, workspace: Workspace) -> Run | None:
        assert approved.analysis
        if approved.approved_under != standing(self.contents.values()):
            self.notes.append(message("definitions-approval-outdated"))
            return None
        try:
            run = await replay(approved.analysis, workspace, request.whole_reading, request.way)
        except InputError as error:
            self.notes.append(message("definitions-approved-unfit", cause=error.message))
            return None
        if run.status == "failed":
            self.notes.append(message("definitions-approved-unfit", cause=" ".join(run.reasons)))
            return None
        # A replay knows tables by the names that they had; whatever is made of this run needs today's.
        tables, read = (await workspace.source.lake()).tables, set(run.files)
        if not tables.keys() >= set(run.tables):
            run.tables = [name for name, parts in tables.items() if all(file.name in read for file, _ in parts)]
        return run


def _named(name: str, content: Content) -> Definition:
    return Definition(id=name, kind=content.kind, text=content.statement)
