"""Run `python -m benchmarks.speed [ROW ...] [--scale 0.1]` on a machine that does nothing else.

It starts a Postgres and a Kafka of its own, unless SEASONED_TEST_DATABASE_URL and
SEASONED_TEST_KAFKA_BOOTSTRAP name running ones. A missed target is reported. The exit status is 1
only if a row broke, or found that its work had not been done.
"""

import argparse
import asyncio
import logging
import os
import platform
import signal
import sys
import tempfile
import time
import traceback
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import uvloop

from benchmarks.speed.bench import Bench
from benchmarks.speed.rows import (
    agents,
    alike_reasons,
    backlog,
    cpu,
    event_lists,
    history,
    hold_up,
    large_events,
    loud_tenant,
    many_lessons,
    masking,
    rebuilds,
    recall,
    remember,
    slow_model,
    storage,
    track_record,
    vectors,
    whole_runs,
)
from seasoned.local import Kafka, Postgres

ROWS = {
    row.__name__.rpartition(".")[2]: row
    for row in (
        slow_model,
        whole_runs,
        hold_up,
        large_events,
        masking,
        cpu,
        vectors,
        remember,
        recall,
        loud_tenant,
        history,
        alike_reasons,
        rebuilds,
        many_lessons,
        track_record,
        event_lists,
        agents,
        backlog,
        storage,
    )
}


def main():
    options = parse_options()
    # The environment may hold the settings of a real installation.
    for name in list(os.environ):
        ours = name.startswith(("SEASONED_", "OPENAI_", "ANTHROPIC_"))
        if ours and not name.startswith("SEASONED_TEST_"):
            del os.environ[name]
    logging.getLogger("aiokafka").setLevel(logging.ERROR)  # A new topic's first write is retried.
    sys.stdout.reconfigure(line_buffering=True)
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    print(f"Load {os.getloadavg()[0]:.1f} at the start, scale {options.scale:g}")
    if options.scale < 1:
        print("The targets are meant for scale 1.")
    with ExitStack() as held:
        folder = Path(held.enter_context(tempfile.TemporaryDirectory(prefix="seasoned-speed-")))
        bench = Bench(folder, *servers(held, folder), options.scale)
        try:
            sys.exit(uvloop.run(run(bench, options.rows or ROWS)))
        except (KeyboardInterrupt, asyncio.CancelledError):
            sys.exit("Interrupted.")


def parse_options():
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.speed",
        description=__doc__,
        epilog="\n".join(["rows:", *(f"  {name:<13} {title(name)}" for name in ROWS)]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help="by default all")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of events")
    options = parser.parse_args()
    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"no row is called {unknown[0]}: choose from {', '.join(ROWS)}")
    if not 0 < options.scale <= 10:
        parser.error("--scale should be above 0 and at most 10")
    return options


def title(name):
    return ROWS[name].__doc__.partition("\n")[0]


def servers(held, folder):
    if url := os.environ.get("SEASONED_TEST_DATABASE_URL"):
        postgres = SimpleNamespace(url=url)
    else:
        postgres = held.enter_context(Postgres(folder / "postgres"))
    if bootstrap := os.environ.get("SEASONED_TEST_KAFKA_BOOTSTRAP"):
        kafka = SimpleNamespace(bootstrap=bootstrap)
    else:
        kafka = held.enter_context(Kafka(folder / "kafka"))
    return postgres, kafka


async def run(bench, names):
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, asyncio.current_task().cancel)
    verdicts, broken = [], []
    for name in names:
        print(f"\n{name}: {title(name)}")
        started = time.monotonic()
        try:
            async for figure in ROWS[name].measure(bench):
                print(figure)
                verdicts.append(figure.met)
        except Exception:
            traceback.print_exc()
            broken.append(name)
        print(f"  ({time.monotonic() - started:.0f} s)")
    print(f"\nTargets: {verdicts.count(True)} met, {verdicts.count(False)} missed.")
    if broken:
        print(f"Broken, so not measured in full: {', '.join(broken)}.")
    return 1 if broken else 0


if __name__ == "__main__":
    main()
