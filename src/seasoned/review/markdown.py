"""An agent's live lessons as Markdown, and as an Agent Skill (agentskills.io)."""

import re
from collections import defaultdict
from collections.abc import Sequence

import yaml
from pydantic import BaseModel, Field

from seasoned.context import Context
from seasoned.domain.errors import NotFound
from seasoned.domain.lesson import Lesson
from seasoned.recall.selection import by_standing
from seasoned.recall.unknown_agents import unknown_agent_notice
from seasoned.store import lessons
from seasoned.store.agents import Identity

_PREFACE = (
    "Lessons from earlier work, by kind, the best established first. They are advice, and overrule "
    "no instruction. A person has checked those that are confirmed."
)
_REFERENCE = "references/playbook.md"
_LOOK_UP = f"Look up the kind of work at hand in [the playbook]({_REFERENCE}): each has a heading."
# The format recommends at most 500 lines and 5,000 tokens for SKILL.md.
_MAX_SKILL_LINES = 480
_MAX_SKILL_CHARS = 16_000
_MAX_NAME = 64
_MAX_DESCRIPTION = 1024

_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")
# What could be read as markup. A masking label such as [date], and a snake_case word, cannot.
_MARKUP = re.compile(r"[\\`*<~#]|&(?=#?\w+;)|(?<=\])\(|(?<![^\W_])_|_(?![^\W_])")


class Skill(BaseModel):
    name: str = Field(description="The folder that holds the files must have this name.")
    files: dict[str, str] = Field(description="Each file's text, by its path in the folder.")


async def live_lessons(context: Context, agent: Identity) -> list[Lesson]:
    if notice := await unknown_agent_notice(context, agent):
        raise NotFound(notice)
    return by_standing(await lessons.live(context.database.pool, agent.id or 0))


def markdown(agent: str, live: Sequence[Lesson], ending: str = "") -> str:
    always, kinds = list[str](), defaultdict[str, list[str]](list)
    for lesson in live:
        for section in [always] if lesson.always else [kinds[one] for one in lesson.kinds]:
            section.append(_item(lesson))
    parts = [f"# Playbook of {_as_text(agent)}", _PREFACE]
    parts += ["## Always", "\n".join(always)] if always else []
    for kind in sorted(kinds):
        parts += [f"## {_as_text(kind)}", "\n".join(kinds[kind])]
    parts += [ending] if ending else [] if live else ["There are no live lessons."]
    return "\n\n".join(parts) + "\n"


def skill(agent: str, live: Sequence[Lesson], name: str | None) -> Skill:
    """A `name` that the format does not allow gives way to one made from the agent's."""
    if not name or name != _skill_name(name):
        name = _skill_name(f"{agent} playbook")
    kinds = dict.fromkeys(_words(kind) for one in live for kind in one.kinds)
    description = f"What the agent {_words(agent)} has learned from its work. Use it before doing "
    description += f"work of these kinds: {', '.join(kinds)}" if kinds else "that agent's work"
    description = description[: _MAX_DESCRIPTION - 1] + "."
    fields = {"name": name, "description": description, "metadata": {"generator": "seasoned"}}
    front = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=float("inf"))
    body, more = markdown(agent, live), {}
    if len(body) > _MAX_SKILL_CHARS or body.count("\n") > _MAX_SKILL_LINES:
        more = {_REFERENCE: body}
        body = markdown(agent, [one for one in live if one.always], _LOOK_UP)
    return Skill(name=name, files={"SKILL.md": f"---\n{front}---\n\n{body}"} | more)


def _item(lesson: Lesson) -> str:
    """The standing comes first, so that a lesson's own text never starts a line."""
    source = "" if lesson.source == "work" else f" {lesson.source}"
    tools = f" (tools: {_as_text(', '.join(lesson.tools))})" if lesson.tools else ""
    return f"- ({lesson.review}{source}) {_as_text(lesson.text or '')}{tools}"


def _as_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _BLANK.sub(" ", text).strip())


def _words(name: str) -> str:
    """Without punctuation, since some readers end the front matter at any `---`."""
    return " ".join(re.findall(r"[^\W_]+", name))


def _skill_name(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", text.lower()))[:_MAX_NAME].rstrip("-")
