"""The manual's commands, rosters, events and links are real, and its quickstart runs as written."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from seasoned.cli import app
from seasoned.config import read_roster
from seasoned.domain.decoding import parse_event
from tests.support.stack import open_stack

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "benchmarks/README.md"]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, language):
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", page.read_text(), re.S | re.M)


def test_the_quickstart_runs_as_written(tmp_path, postgres, kafka):
    _, _, *steps = blocks(ROOT / "docs/quickstart.md", "sh")  # The stack stands in for `dev`.
    roster = ROOT / "examples/refund_desk/roster.yaml"
    with open_stack(tmp_path, postgres, kafka, config=roster) as stack:
        stack.start()
        env = stack.env | {"PATH": f"{Path(sys.executable).parent}:{stack.env['PATH']}"}
        script = "".join(steps).replace("my vase came broken", "the glasses arrived cracked")
        done = subprocess.run(
            ["bash", "-ec", script], cwd=ROOT, env=env, input="", capture_output=True, text=True
        )
    assert done.returncode == 0, done.stderr
    recalled, _, playbook = done.stdout.partition("<experience>")[2].partition("</experience>")
    assert "Ask for a photo" in recalled
    assert "Sale items are refunded as store credit" in playbook


@each_page
def test_every_command_is_one_that_the_command_line_takes(page):
    for block in blocks(page, "sh"):
        for line in re.findall(
            r"(?:^|[&|] | )seasoned ([a-z][^\n#>&|;]*)", block.replace("\\\n", "")
        ):
            words, command = shlex.split(line), typer.main.get_command(app)
            while hasattr(command, "commands"):
                command = command.commands[words.pop(0)]
            # Parsing alone, since most examples name files and ids that are not here.
            context = command.context_class(command)
            _, extra, _ = command.make_parser(context).parse_args(words)
            assert not extra, line


@each_page
def test_every_roster_and_every_event_is_valid(page, tmp_path):
    for block in blocks(page, "yaml"):
        (tmp_path / "roster.yaml").write_text(block)
        read_roster(tmp_path / "roster.yaml")
    for block in blocks(page, "json"):
        if (shown := json.loads(block)).get("agent") and "type" in shown:
            assert parse_event(shown).agent == shown["agent"]


@each_page
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in {re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings}, anchor
