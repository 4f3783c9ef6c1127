"""The team's definitions in a run: which of them every role is told, and which the answer then rests on."""

from executors import budget
from executors.node import NodeContext
from executors.record import Check, Definition, Run
from executors.state import MAIN
from workbench.checks.usage import named_columns
from workbench.lake.comments import comments_on
from workbench.lake.search import Index
from workbench.messages.message import message
from workbench.text.tokens import clip, estimate

MOST_NOTED = 10
NOTED_TOKENS = 40
GENERAL = ("rule", "fiscal_year")  # these may bear on a question that shares no word with them


def choose(ctx: NodeContext) -> None:
    """All that fit: the general ones first, and the others by their nearness to the question."""
    definitions, room = ctx.question.definitions, budget.knowledge_tokens(ctx.seams.model.profile)
    costs = [estimate(each.text) + 4 for each in definitions]
    if sum(costs) <= room:
        ctx.briefing.definitions = definitions
        return
    scores = Index([each.text] for each in definitions).scores(ctx.question.asked, commonest=0.5)
    places, chosen = range(len(definitions)), set()
    for place in sorted(places, key=lambda place: (definitions[place].kind not in GENERAL, -scores.get(place, 0))):
        if costs[place] <= room:
            room -= costs[place]
            chosen.add(place)
        elif definitions[place].kind in GENERAL or place in scores:
            ctx.briefing.unheeded += 1
    ctx.briefing.definitions = [definitions[place] for place in sorted(chosen)]
    ctx.briefing.notes.append(message("definitions-some", told=len(chosen), count=len(definitions)))


def conclude(ctx: NodeContext, run: Run) -> None:
    """Where the verifier did not say which of them bear on the question, the run names all that it was told."""
    told, named = ctx.briefing.definitions, ctx.attempt_of(MAIN).applied
    run.definitions = [each for number, each in enumerate(told, 1) if named is None or number in named]
    run.definitions += _comments(ctx, run)
    for each in run.definitions[:MOST_NOTED]:
        run.notes.append(ctx.voice("definitions-used", text=clip(" ".join(each.text.split()), NOTED_TOKENS)))
    if len(run.definitions) > MOST_NOTED:
        run.notes.append(ctx.voice("definitions-used-more", count=len(run.definitions) - MOST_NOTED))
    if ctx.briefing.unheeded:
        detail = ctx.voice("definitions-unheeded", count=ctx.briefing.unheeded)
        run.checks.append(Check(name="definitions", passed=False, detail=detail))


def _comments(ctx: NodeContext, run: Run) -> list[Definition]:
    """A database's, on the tables and columns that the script names. Every role has them in the description."""
    found = list(comments_on(lake, run.tables)) if (lake := ctx.seams.source.read) else []
    named = named_columns((each.column for each in found if each.column), run.code, None)
    return [
        Definition(id=each.subject, kind="column", text=f"`{each.subject}`: {each.text}")
        for each in found
        if each.column is None or each.column in named
    ]
