"""What a model is sent: fixed instructions first, for providers' caches, then the data."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Generic

from seasoned.domain.events import Reply, Work
from seasoned.domain.verdicts import RegradeVerdict, ReplyVerdict, Shown, WorkVerdict
from seasoned.judge import transcript
from seasoned.judge.answers import V
from seasoned.judge.quoting import fit, quoted

LESSONS_CHARS = 16_000
ANSWER_TOKENS = 2048

_TOKENS_FOR_A_DECISION = 50
_BYTES_IN_A_TOKEN = 3.8

# The last word is ours and not the event's. Small models need the reminder, too.
_ASK_OF_WORK = (
    "How did this go, and what should the agent do next time? Write the lesson as advice, in the "
    "language of the input."
)
_ASK_OF_REPLY = (
    "Does this reply approve something, stop something, or only give information? If it approves "
    "or stops, write the decision as a full sentence, in the same language as the reply."
)


@dataclass(frozen=True)
class Prompt(Generic[V]):
    schema: str
    verdict: type[V]
    instructions: str
    data: str
    answer_tokens: int = ANSWER_TOKENS


def for_work(event: Work, kind: str | None, lessons: Sequence[Shown]) -> Prompt[WorkVerdict]:
    first = lessons[0] if lessons else None
    is_open = bool(first and first.kind == kind and first.review in ("unconfirmed", "repeated"))
    data = f"{_listed(lessons, is_open)}\n<event>\n{transcript.of_work(event, kind)}\n</event>"
    return Prompt("work_verdict", WorkVerdict, _instructions("work"), f"{data}\n{_ASK_OF_WORK}")


def for_reply(
    event: Reply, kind: str | None, kinds: Sequence[str], lessons: Sequence[Shown]
) -> Prompt[ReplyVerdict]:
    known = f"Known kinds: {', '.join(map(quoted, kinds))}\n" if kinds else ""
    data = f"{known}{_listed(lessons)}\n<event>\n{transcript.of_reply(event, kind)}\n</event>"
    return Prompt("reply_verdict", ReplyVerdict, _instructions("reply"), f"{data}\n{_ASK_OF_REPLY}")


def for_regrade(lessons: Sequence[Shown]) -> Prompt[RegradeVerdict]:
    room = ANSWER_TOKENS + _TOKENS_FOR_A_DECISION * len(lessons)
    return Prompt(
        "regrade_verdict", RegradeVerdict, _instructions("regrade"), _listed(lessons), room
    )


CHECK = Prompt(
    "work_verdict",
    WorkVerdict,
    "Answer with one JSON object, the work_verdict.",
    'Repeat this: {"outcome": "worked", "lesson": null, "same_as": null, "blamed": []}',
)


def prompt_tokens(event: Work | Reply, kind: str | None) -> int:
    """About how many tokens the event's prompt has, before any lessons are added."""
    prompt = (
        for_work(event, kind, ()) if isinstance(event, Work) else for_reply(event, kind, (), ())
    )
    return tokens_in(prompt.instructions + prompt.data)


def tokens_in(text: str) -> int:
    return round(len(text.encode(errors="replace")) / _BYTES_IN_A_TOKEN)


@cache
def _instructions(name: str) -> str:
    return (files(__package__) / "instructions" / f"{name}.txt").read_text("utf-8").strip()


def _listed(lessons: Sequence[Shown], first_is_open: bool = False) -> str:
    texts = fit([shown.lesson for shown in lessons], [1] * len(lessons), LESSONS_CHARS)
    lines = []
    for number, (shown, text) in enumerate(zip(lessons, texts, strict=True), 1):
        notes = [f"kind {quoted(shown.kind)}", shown.review, f"seen {shown.seen}"]
        if first_is_open and number == 1:
            notes.insert(0, "current")
        if shown.recalled:
            notes.append("given to the agent for this run")
        lines.append(f"{number}. ({', '.join(notes)}) {quoted(text)}")
    return "\n".join(["<lessons>", *(lines or ["none"]), "</lessons>"])
