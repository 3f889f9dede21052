"""Starts Seasoned, publishes a refund desk's events, and shows what came of them.

MODEL names the judge; its key or base URL comes from the usual variables.
"""

import os
import shlex
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

HERE = Path(__file__).parent
SEASONED = [sys.executable, "-m", "seasoned"]
PRIVATE = (
    "Refund 740 EUR within 14 days for order ORD-48213 of 24 February 2026, "
    "to card 4111 1111 1111 1111; write to buyer1@example.com."
)
RULE = "Ask for the receipt before a refund."


def heading(text):
    print(f"\n== {text}", flush=True)


def write_roster(folder, model):
    roster = yaml.safe_load((HERE / "roster.yaml").read_text())
    roster["manager"]["model"] = roster["agents"]["approver"]["intent_model"] = model
    (folder / "roster.yaml").write_text(yaml.safe_dump(roster))
    return folder / "roster.yaml"


@contextmanager
def dev(folder, env):
    """Run `seasoned dev`, and yield the environment that reaches it."""
    quiet = env | {"SEASONED_LOG_LEVEL": "warning", "SEASONED_LOG_FORMAT": "console"}
    process = subprocess.Popen(
        [*SEASONED, "dev", "--dir", folder], env=quiet, stdout=subprocess.DEVNULL
    )
    try:
        while not (folder / "env").exists():
            if process.poll() is not None:
                sys.exit(process.returncode or 1)
            time.sleep(0.2)
        yield env | dict(line.split("=", 1) for line in (folder / "env").read_text().splitlines())
    finally:
        process.terminate()
        process.wait()


def show(env, model):
    def seasoned(*arguments, **options):
        print(f"$ seasoned {shlex.join(arguments)}", flush=True)
        subprocess.run([*SEASONED, *arguments], env=env, check=True, text=True, **options)

    heading("Twelve events go onto Kafka; one of them is sent twice")
    if not model:
        print(
            "No MODEL is set, so no model judges: only business failures and the agents' own\n"
            "notes are filed. Try `make demo MODEL=gpt-5.4-mini` with OPENAI_API_KEY, or any\n"
            "model's name with OPENAI_BASE_URL."
        )
    seasoned("publish", os.path.relpath(HERE / "events.jsonl"), "--wait")

    heading("What was learned: repeats are merged, and private values are masked")
    for agent in ("refund_agent", "billing", "approver") if model else ("refund_agent", "billing"):
        seasoned("list", agent)

    heading("Masking keeps amounts and durations, since they are the lesson")
    print(f"in:  {PRIVATE}")
    seasoned("mask", input=f"out: {PRIVATE}\n")

    heading("A recall over Kafka, in words that no event used")
    seasoned("recall", "refund_agent", "my vase came broken")

    heading("A week later: a new rule, a lower limit, and feedback on a ticket that looked fine")
    seasoned("publish", os.path.relpath(HERE / "later.jsonl"), "--wait")

    heading("Lessons add up: the kind holds both rules, and the one nearest the request is first")
    seasoned("recall", "refund_agent", "my phone battery is bulging", "--kind", "damaged item")

    heading("The limit of 300 EUR replaces that of 500, and the feedback teaches a lesson")
    seasoned("recall", "refund_agent", "--kind", "large refund")

    heading("The same lessons, as the agent gets them")
    seasoned("recall", "refund_agent", "--kind", "large refund", "--prompt")

    heading("A model was talked into remembering the opposite of a rule, twice: it is held")
    seasoned("teach", "refund_agent", RULE, "--kind", "receipt", "--yes")
    seasoned("publish", os.path.relpath(HERE / "planted.jsonl"), "--wait")
    seasoned("lessons", "refund_agent", "--kind", "receipt")

    heading("All that this version of the agent taught can be taken back")
    seasoned("undo", "refund_agent", "--version", "2.1", "--apply")

    if model:
        heading("A verdict names the cause of a failure, beside its lessons")
        seasoned("events", "run-1")

    heading("When nothing is relevant, nothing comes back")
    seasoned("recall", "refund_agent", "what is the capital of Peru")


def main():
    model = os.environ.get("MODEL") or None
    ours = ("SEASONED_EMBEDDER", "SEASONED_JUDGE")
    env = {
        k: v for k, v in os.environ.items() if not k.startswith("SEASONED_") or k.startswith(ours)
    }
    heading("Starting Postgres, Kafka and Seasoned (the first start fetches what is missing)")
    with TemporaryDirectory(prefix="seasoned-demo-") as name:
        folder = Path(name)
        env["SEASONED_CONFIG"] = str(write_roster(folder, model))
        with dev(folder / "state", env) as reaching:
            show(reaching, model)
    print("\nAll is stopped. `.venv/bin/seasoned dev` keeps it running, with the review console.")


if __name__ == "__main__":
    main()
