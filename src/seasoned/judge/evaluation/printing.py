"""Prints a report for a person to read."""

from rich.console import Console
from rich.table import Column, Table

from seasoned.judge.evaluation.report import BARS, Report


def print_report(report: Report) -> None:
    numbers = (Column(name, justify="right") for name in ("Score", "Cases", "Bar"))
    table = Table("Measure", *numbers, "", box=None, pad_edge=False)
    for name, one in report.measures.items():
        bar = f"{'at most' if BARS[name].ceiling else 'at least'} {one.bar:.0%}"
        met = "met" if one.met else "MISSED"
        row = BARS[name].title, f"{one.share:.0%}", f"{one.count}/{one.of}", bar, met
        table.add_row(*row, style=None if one.met else "red")
    for tag, share in report.tags.items():
        table.add_row(
            f"Tagged {tag}", f"{share.share:.0%}", f"{share.count}/{share.of}", style="dim"
        )

    usage, cases = report.usage, report.cases
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(table)
    console.print(
        f"\n{cases} cases took {usage.calls} calls and "
        f"{usage.prompt_tokens + usage.completion_tokens:,} tokens: "
        f"{usage.prompt_tokens / cases:,.0f} in and {usage.completion_tokens / cases:,.0f} out "
        f"for each.\nLatency: median {report.median_seconds:.2f} s, p95 {report.p95_seconds:.2f} s."
    )
    if report.dollars is not None:
        each = report.dollars / cases
        console.print(
            f"Cost: ${report.dollars:,.4f}, or ${each * 1000:,.2f} for 1,000 such events."
        )
    console.print(f"\n{report.conclusion}", style="bold")
