"""The docs name every setting, roster key and metric."""

import re
from pathlib import Path

from prometheus_client.metrics import MetricWrapperBase

from seasoned.domain.roster import Roster
from seasoned.settings import Settings
from seasoned.telemetry import metrics

DOCS = Path(__file__).parents[2] / "docs"


def in_tables(page):
    """The names that a page's tables give as code."""
    rows = re.findall(r"^\|.*", (DOCS / page).read_text(), re.MULTILINE)
    return {name for code in re.findall("`(.+?)`", "\n".join(rows)) for name in code.split(".")}


def test_every_setting_is_described():
    described = in_tables("configuration.md") | {f"KAFKA_{name}" for name in in_tables("deploy.md")}
    assert {name.upper() for name in Settings.model_fields} - described == set()


def test_every_key_of_the_roster_is_described():
    schema = Roster.model_json_schema()
    keys = {key for one in (schema, *schema["$defs"].values()) for key in one.get("properties", ())}
    assert keys - in_tables("configuration.md") == set()


def test_every_metric_is_described():
    ours = [one for one in vars(metrics).values() if isinstance(one, MetricWrapperBase)]
    described = {f"seasoned_{name.removesuffix('_total')}" for name in in_tables("operations.md")}
    assert {one.describe()[0].name for one in ours} - described == set()
