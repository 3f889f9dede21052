"""Runs a round on a Kafka and a Postgres of its own. Exits with 1 if anything was lost."""

import argparse
import logging
import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from seasoned.local import Kafka, Postgres
from tests.faults.round import Plan, play


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.faults", description=__doc__)
    parser.add_argument("--events", type=int, default=Plan.events)
    parser.add_argument("--seed", type=int, default=Plan.seed, help="of the events and the faults")
    parser.add_argument(
        "--break-acking",
        action="store_true",
        help="run workers that commit what they have not finished, to see the audit fail",
    )
    plan = Plan(**vars(parser.parse_args()))
    if plan.events < 1:
        parser.error("--events should be at least 1")
    logging.disable(logging.CRITICAL)  # Our own Kafka clients meet the outages too.
    folder = Path(tempfile.mkdtemp(prefix="seasoned-faults-"))
    print(f"The logs are in {folder}, and stay there if the round fails.", flush=True)
    with Postgres(folder / "postgres") as postgres, Kafka(folder / "kafka") as kafka:
        report = play(plan, folder, postgres, kafka, partial(print, flush=True))
    print()
    for name, figure in report.figures.items():
        if isinstance(figure, dict):
            figure = ", ".join(f"{count:,} {what}" for what, count in sorted(figure.items()))
        print(f"{name:26}{figure}")
    if report.complaints:
        sys.exit("\n".join(["\nThe round failed:", *(f"- {one}" for one in report.complaints)]))
    shutil.rmtree(folder)
    print("\nEach event has one state, each piece of work is counted once, and the lag is zero.")


if __name__ == "__main__":
    main()
