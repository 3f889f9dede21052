"""The table of reasons is whole, and its advice agrees with what the code allows."""

import re
from pathlib import Path
from typing import get_args

import pytest
import typer

import seasoned
from seasoned.cli import app
from seasoned.domain import reasons
from seasoned.domain.admission import Skip
from seasoned.domain.events import EVENT_MODELS
from seasoned.ingest import envelope
from seasoned.store.events import MENDABLE


def test_every_reason_that_the_code_gives_is_in_the_table():
    source = "".join(file.read_text() for file in Path(seasoned.__file__).parent.rglob("*.py"))
    given = set(re.findall(r'\.(?:defer\(|end\("\w+", )"(\w+)"', source))
    assert {"paused", "erased"} <= given
    given |= {envelope.IMPORTED, envelope.PERSON_OPTED_OUT, envelope.ASKER_OPTED_OUT}
    assert {*get_args(Skip), *MENDABLE, *given} <= set(reasons.REASONS)


def test_the_docs_have_every_reason_and_mark_those_that_may_be_sent_again():
    page = (Path(__file__).parents[2] / "docs" / "events.md").read_text()
    cells = re.findall(r"^\|[^|]*\| (`[^|]+)\|", page, re.MULTILINE)
    marked = {name: "†" in cell for cell in cells for name in re.findall(r"`(\w+)`", cell)}
    assert marked == {reason: reason in MENDABLE for reason in reasons.REASONS}


@pytest.mark.parametrize("reason", reasons.REASONS)
def test_advice_names_real_commands_and_offers_the_same_id_only_where_it_works(reason):
    for type in EVENT_MODELS:
        advice = reasons.advice(reason, type, "acme", "clerk")
        assert "same id" not in advice or reason in MENDABLE
        for name, options in re.findall(r"`seasoned (\w+)([^`]*)`", advice):
            command = typer.main.get_command(app).commands[name]
            command.make_context(name, options.split())
