"""`seasoned eval`: measures a model before it is trusted."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="Measure a model before you trust it.", no_args_is_help=True)


@app.command()
def judge(
    model: Annotated[str, typer.Option(help="The model's name, as in the roster.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="JSON Lines of your own cases, in place of the built-in ones."),
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, help="Ask only this many, evenly from each sort of case.")
    ] = None,
    tag: Annotated[
        str | None, typer.Option(help="Ask only the cases with this tag, such as `hard`.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print JSON, with each wrong verdict.")
    ] = False,
) -> None:
    """Score a model as a judge: how often it is right, and what it costs."""
    from seasoned.config import read_roster
    from seasoned.judge import evaluation
    from seasoned.masking import Masker
    from seasoned.settings import Settings, load

    settings = load(Settings)
    roster = read_roster(settings.config)
    cases = evaluation.read_cases(files or [], Masker(roster.masking, agents=roster.agents))
    cases = evaluation.sample(evaluation.tagged(cases, tag) if tag else cases, limit)

    def show(report: evaluation.Report) -> None:
        if as_json:
            print(report.model_dump_json(indent=2))
        else:
            evaluation.print_report(report)

    evaluation.evaluate(
        model,
        cases,
        roster,
        show,
        timeout=settings.judge_timeout,
        concurrency=settings.judge_concurrency,
    )
