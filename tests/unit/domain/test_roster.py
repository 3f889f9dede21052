"""The roster file, as people write and save it."""

import pytest

from seasoned.config import read_roster
from seasoned.domain.errors import SeasonedError

ROSTER = """\
manager: {model: small}
agents:
  Support: {agent_type: llm, model: large}

  quiet:
    memory: {experience: false}
  approver: {agent_type: human, intent_model: small, formerly: [chef_d'équipe]}
  bare:
"""


def nested_aliases(form):
    levels = (f"a{n + 1}: &a{n + 1} " + form.format(f"*a{n}, " * 9) for n in range(12))
    return "\n".join(["a0: &a0 {k: v}", *levels])


@pytest.fixture
def read(tmp_path):
    def read(text):
        path = tmp_path / "mesh.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_roster(path)

    return read


def test_a_roster_says_who_is_what(read):
    roster = read(ROSTER)
    assert {name: (one.agent_type, one.learns) for name, one in roster.agents.items()} == {
        "Support": ("llm", True),
        "quiet": ("llm", False),
        "approver": ("human", True),
        "bare": ("llm", True),
    }


@pytest.mark.parametrize(
    "saved",
    [
        ROSTER.encode("utf-8-sig"),
        ROSTER.replace("\n", "\r\n").encode("utf-8-sig"),
        ROSTER.encode("utf-16"),
        f"\n---\n{ROSTER}\n\n",
        ROSTER.replace("agents", "Agents").replace("agent_type: human", "AGENT_TYPE: Human"),
        ROSTER.replace("experience: false", "Experience: FALSE"),
    ],
    ids=["BOM", "CRLF", "UTF-16", "blank lines", "letter case", "letter case of an opt-out"],
)
def test_a_roster_as_people_save_it_reads_as_the_clean_one(read, saved):
    assert read(saved) == read(ROSTER)


@pytest.mark.parametrize(
    "more",
    ["redis: {port: x}", "key: !env MESH_KEY", "tools: !include [a, b]", "since: 2026-13-45"],
)
def test_keys_that_are_the_meshs_own_are_ignored(read, more):
    assert read(f"{ROSTER}    {more}\n{more}\n") == read(ROSTER)


def test_agents_may_share_their_settings_through_an_alias(read):
    agents = "".join(f"  agent{n}: {{<<: *shared}}\n" for n in range(500))
    roster = read(f"shared: &shared {{model: large, prompt: {'word ' * 4000}}}\nagents:\n{agents}")
    assert [one.model for one in roster.agents.values()] == ["large"] * 500


def test_with_no_file_or_an_empty_one_no_agent_is_declared(read):
    assert read_roster(None).agents == read("# later\n").agents == read("agents:").agents == {}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("agents: {a: {agent_type: robot}}", "agents.a.agent_type: "),
        ("agents: {a: {memory: {experience: perhaps}}}", "agents.a.memory.experience: "),
        ("agents: {a: {super_agent: 7}}", "agents.a.super_agent: "),
        ("agents: {a: {formerly: b}}", "agents.a.formerly: "),
        ("agents: {a: {formerly: [b]}, b: {}}", "agents.a.formerly: the name 'b' is in use"),
        ("agents: {a: {formerly: [c]}, b: {formerly: [c]}}", "agents.b.formerly: "),
        ("agents: [a, b]", "agents: "),
        ("manager: {model: ''}", "manager.model: "),
        ("manager: {model: !env MODEL}", "manager.model: "),
        ("providers: [{models: x, base_url: localhost}]", "providers.0.base_url: "),
        ("masking: {patterns: [{pattern: '('}]}", "masking.patterns.0.pattern: "),
        ("holdout: 1.5", "holdout: "),
        ("agents:\n  a: {}\n  a: {}", "line 3: 'a' is given twice"),
        ("agents:\n\ta: {}", "line 2: "),
        ("- a\n- b", "should be a mapping"),
        ("a: !!python/name:os.getcwd ''", "line 1: "),
        ("a: !!int x", "line 1: the value is no int"),
        ("holdout: 0\ntidy: !!bool x", "line 2: the value is no bool"),
        ("a: !!float ''", "line 1: the value is no float"),
        (nested_aliases("[{}]"), "line 7: over the limit"),
        (nested_aliases("{{<<: [{}]}}"), "line 7: over the limit"),
        ("agents: &all {a: *all}", "line 1: over the limit"),
        ("a: " + "[" * 1000, "nested too deeply"),
        ("agents: {é: {}}".encode("latin-1"), "not UTF-8"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_wrong_value_stops_start_up_with_its_path_in_one_line(read, text, cause):
    with pytest.raises(SeasonedError) as refused:
        read(text)
    assert f"mesh.yaml: {cause}" in str(refused.value)
    assert "\n" not in str(refused.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SeasonedError, match=r"gone\.yaml: No such file"):
        read_roster(tmp_path / "gone.yaml")
