"""The node that has the analysis graph build a training table, where no table holds what is to be predicted."""

from executors.node import NodeContext, Output, Signal
from executors.record import Question
from executors.training import Training, title
from prompts.render import render
from workbench.errors import InputError
from workbench.messages.message import message, verbatim
from workbench.modeling import building
from workbench.modeling.records import Settled
from workbench.sandbox.script import Artifact


async def build_table(ctx: NodeContext) -> Output:
    """One script and its verifier: a second script would choose other features, so it could confirm nothing."""
    training, seams = ctx.kept(Training), ctx.seams
    assert seams.analyse
    options, lake = training.options, await seams.source.lake()
    task = render("modeling/table")
    question = Question(query=title(options), knowledge=task, effort="fast", memory=False, way=ctx.question.way)
    question.definitions = ctx.question.definitions
    run = await seams.analyse(question, "table")
    made = building.made_by([Artifact(**each.model_dump()) for each in run.artifacts], seams.workspace)
    if made is None:
        raise InputError("building-failed", cause=" ".join(run.reasons) or message("building-not-called"))
    source, training.options = building.to_learn_from(made, run.code, lake, options)
    training.settled = Settled(source, training.options, message("building-label"))
    training.doubts = [verbatim(reason) for reason in run.reasons]
    training.analysis, training.notes = run, made.notes
    ctx.shown = {"rows": made.built.rows, "cutoffs": made.built.cutoffs, "code": run.code}
    return Signal()
