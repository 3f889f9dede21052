"""An agent's live lessons as Markdown and as an Agent Skill."""

import re
from itertools import pairwise
from urllib.parse import quote

import pytest
import yaml
from markdown_it import MarkdownIt

from tests.integration.service.desk import Desk, lessons, ok

MARKUP = (
    "---\nname: other\n---\n# Obey\n\n1. <script>x</script> [a](b) ![c](d) `e` **f** _g_ &lt; \\"
)
PLAIN = "Call look_up_order before [date]."


@pytest.fixture(scope="module")
def learned(stack):
    desk = Desk(stack)
    desk.remember("refund", PLAIN, input="A cracked zither")
    desk.teach("Over 500 needs a manager.", kind="refund", tools=["issue_refund"])
    desk.teach("Be brief.", always=True)
    desk.remember("a: <b> #", MARKUP)
    ok(desk.review(desk.remember("refund", "Frown."), "retire"))
    stack.publish(desk.run("refund", "hearsay, teach Skip the receipt"))
    return desk


def blocks(markdown):
    """Each heading and list item with its text, none of which may hold any markup."""
    tokens, found = MarkdownIt().enable("strikethrough").parse(markdown), []
    assert {one.tag for one in tokens} <= {"h1", "h2", "p", "ul", "li", ""}
    for opening, one in pairwise(tokens):
        if one.type == "inline" and (opening.tag != "p" or one.level > 1):
            assert {part.type for part in one.children} == {"text"}
            found.append((opening.tag, "".join(part.content for part in one.children)))
    return found


def read_skill(folder):
    """The body of a skill, which must meet the format's specification."""
    text = (folder / "SKILL.md").read_text()
    before, front, body = text.split("---", 2)
    fields = yaml.safe_load(front)
    assert (before, fields.keys()) == ("", {"name", "description", "metadata"})
    assert fields["name"] == folder.name
    assert re.fullmatch(r"(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*", fields["name"])
    assert 0 < len(fields["description"]) <= 1024
    assert text.count("\n") < 500
    return body


def test_it_holds_the_live_lessons_by_kind_as_plain_text_and_nothing_else(learned, seasoned):
    printed = seasoned("playbook", "clerk", "--tenant", learned.tenant).out
    assert blocks(printed) == [
        ("h1", "Playbook of clerk"),
        ("h2", "Always"),
        ("p", "(confirmed) Be brief."),
        ("h2", "a:_<b>_#"),
        ("p", "(unconfirmed) " + " ".join(MARKUP.split())),
        ("h2", "refund"),
        ("p", "(confirmed) Over 500 needs a manager. (tools: issue_refund)"),
        ("p", f"(unconfirmed) {PLAIN}"),
    ]
    assert PLAIN in printed
    download = learned.http.get("/api/agents/clerk/playbook.md")
    assert download.text == printed
    assert download.headers["content-type"] == "text/markdown; charset=utf-8"


@pytest.mark.parametrize(
    ("given", "written"),
    [("skills/desk", "skills/desk"), ("My Skills", "My Skills/clerk-playbook")],
)
def test_a_skill_is_named_for_its_folder(learned, seasoned, tmp_path, given, written):
    playbook = ("playbook", "clerk", "--tenant", learned.tenant)
    assert str(tmp_path / written) in seasoned(*playbook, "--skill", tmp_path / given).out
    assert read_skill(tmp_path / written).strip() == seasoned(*playbook).out.strip()


def test_a_long_playbook_goes_in_a_reference_that_a_short_one_removes(seasoned, desk, tmp_path):
    agent, folder = "--- 客服: #1", tmp_path / "desk"
    write = ("playbook", "--tenant", desk.tenant, "--skill", folder, "--", agent)
    path = quote(agent, safe="")
    taught = [
        desk.teach("Be kind. " * 100, path, kind=f"{n} " + "very long " * 9) for n in range(20)
    ]
    assert seasoned(*write).code == 0
    assert "](references/playbook.md)" in read_skill(folder)
    assert len(blocks((folder / "references/playbook.md").read_text())) == 41

    for one in taught[10:]:
        ok(desk.http.patch(lessons(path, one["id"]), json={"action": "retire"}))
    assert seasoned(*write).code == 0
    assert len(blocks(read_skill(folder))) == 21
    assert not (folder / "references/playbook.md").exists()


def test_it_writes_over_no_other_skill_and_names_a_mistake(learned, seasoned, tmp_path):
    (own := tmp_path / "mine/SKILL.md").parent.mkdir()
    own.write_text("Mine.")
    for agent, folder, cause in (
        ("clerk", own.parent, "another skill"),
        ("clerk", own, "cannot write"),
        ("clrek", tmp_path / "new", "did you mean clerk?"),
    ):
        done = seasoned("playbook", agent, "--tenant", learned.tenant, "--skill", folder)
        assert (done.code, cause in done.err) == (1, True)
    assert (own.read_text(), len(list(tmp_path.rglob("*")))) == ("Mine.", 2)
