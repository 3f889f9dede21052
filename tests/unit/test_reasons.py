"""The table of reasons is whole, and its advice agrees with what the code allows."""

import re
from pathlib import Path
from typing import get_args

import pytest
import typer

from seasoned.cli import app
from seasoned.domain import reasons
from seasoned.domain.admission import Skip
from seasoned.domain.events import EVENT_MODELS
from seasoned.ingest import values
from seasoned.store.events import MENDABLE


def test_every_reason_to_skip_or_to_send_again_has_advice():
    filed = {values.IMPORTED, values.PERSON_OPTED_OUT, values.ASKER_OPTED_OUT}
    assert {*get_args(Skip), *MENDABLE, *filed} <= set(reasons.REASONS)


def test_the_docs_have_every_reason_and_mark_those_that_may_be_sent_again():
    page = (Path(__file__).parents[2] / "docs" / "events.md").read_text()
    page = page.partition("| state | reason |")[2].partition("\n\n")[0]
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
