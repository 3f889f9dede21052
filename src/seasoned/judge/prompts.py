"""Builds the prompts: instructions and context, which a provider can cache, and then the rest."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Generic, Self

from seasoned.domain.events import Feedback, Reply, Work
from seasoned.domain.verdicts import KeptWork, RegradeVerdict, ReplyVerdict, Shown, WorkVerdict
from seasoned.judge import transcript
from seasoned.judge.answers import V
from seasoned.judge.quoting import escape_tags, one_line, quoted
from seasoned.judge.shortening import Line, Part, fitted, tokens_in

MAX_PROMPT_TOKENS = 24_000
LESSONS_TOKENS = 5000
ANSWER_TOKENS = 2048
CONTEXT_END = "</context>\n"
PROBE = (
    "<lessons>\nnone\n</lessons>\n<event>\ninput: Say hello.\noutput: Hello.\n</event>\n"
    "This is only a test. Answer with any brief, valid verdict."
)

_SMALLEST_PROMPT = 1600
_SMALLEST_EVENT = 200
_TOKENS_FOR_A_DECISION = 50
_INCLUDE = re.compile(r"\{([a-z]+)\}")

# Each prompt ends with our question, so that the event's text is never the last thing read.
_WORK_QUESTION = "What went wrong, if anything, and what should the agent do next time?"
_REPLY_QUESTION = (
    "Does this reply approve something, stop something, or only give information? If it approves "
    "or stops, write the decision as a full sentence."
)
_EXPECTED = (
    '"expected" is the right result: work that differs from it in substance did not work. Teach '
    "how to reach such a result, not this one answer."
)
_HELD = 'A "held" lesson is not trusted yet, and is no evidence for anything.'
_LITTLE_KEPT = "Of the work itself, only the start of the request and the steps' names were kept."
_SITUATION = (
    'In "situation", say in one line what was asked for, in general words and in the language of '
    "the input, with nothing that could identify a person."
)


@dataclass(frozen=True)
class Prompt(Generic[V]):
    schema: str
    verdict: type[V]
    instructions: str
    data: str
    answer_tokens: int = ANSWER_TOKENS
    data_within: Callable[[int], str] | None = None  # the data for a prompt of that many tokens

    @property
    def tokens(self) -> int:
        return tokens_in(self.instructions) + tokens_in(self.data)

    def halved(self) -> Self | None:
        """The prompt for a smaller context, or None if it cannot be made shorter."""
        bound = max(self.tokens // 2, _SMALLEST_PROMPT)
        if not self.data_within or len(data := self.data_within(bound)) >= len(self.data):
            return None
        return replace(self, data=data, answer_tokens=min(self.answer_tokens, bound // 2))


def for_work(
    event: Work,
    kind: str | None,
    lessons: Sequence[Shown],
    max_tokens: int = MAX_PROMPT_TOKENS,
    *,
    language: str | None = None,
    situation: bool = False,
) -> Prompt[WorkVerdict]:
    closing = [*_closing(event, kind, lessons, language), _SITUATION if situation else ""]
    layout = _Layout("work", transcript.of_work(event, kind), kind, lessons, closing)
    return layout.prompt("work_verdict", WorkVerdict, max_tokens)


def for_feedback(
    event: Feedback,
    work: KeptWork,
    lessons: Sequence[Shown],
    max_tokens: int = MAX_PROMPT_TOKENS,
    *,
    run: Work | None = None,
    language: str | None = None,
) -> Prompt[WorkVerdict]:
    closing = ["" if run else _LITTLE_KEPT, *_closing(run, work.kind, lessons, language)]
    lines = transcript.of_feedback(event, work, run)
    layout = _Layout("feedback", lines, work.kind, lessons, closing)
    return layout.prompt("work_verdict", WorkVerdict, max_tokens)


def for_reply(
    event: Reply,
    kind: str | None,
    kinds: Sequence[str],
    lessons: Sequence[Shown],
    max_tokens: int = MAX_PROMPT_TOKENS,
    *,
    language: str | None = None,
) -> Prompt[ReplyVerdict]:
    written_in = escape_tags(one_line(language)) or "the same language as the reply"
    closing = [
        f"Known kinds: {', '.join(map(quoted, kinds))}" if kinds else "",
        f"{_REPLY_QUESTION} Write the decision and the reason in {written_in}.",
    ]
    layout = _Layout("reply", transcript.of_reply(event, kind), kind, lessons, closing)
    return layout.prompt("reply_verdict", ReplyVerdict, max_tokens)


def for_regrade(lessons: Sequence[Shown]) -> Prompt[RegradeVerdict]:
    return _comparing("regrade", lessons)


def for_tidy(lessons: Sequence[Shown]) -> Prompt[RegradeVerdict]:
    return _comparing("tidy", lessons)


CHECK = Prompt(
    "work_verdict",
    WorkVerdict,
    "Answer with one JSON object, the work_verdict.",
    f"Repeat this: {WorkVerdict(outcome='worked').model_dump_json()}",
)


def prompt_tokens(
    event: Work | Reply | Feedback, kind: str | None, max_prompt_tokens: int = MAX_PROMPT_TOKENS
) -> int:
    """About how many tokens the event's prompt has, before any lessons are added."""
    if isinstance(event, Work):
        return for_work(event, kind, (), max_prompt_tokens).tokens
    if isinstance(event, Feedback):
        return for_feedback(event, KeptWork(kind, None), (), max_prompt_tokens).tokens
    return for_reply(event, kind, (), (), max_prompt_tokens).tokens


@dataclass(frozen=True, slots=True)
class _Layout:
    """The parts of a prompt about an event, which can be written to any bound."""

    instructions: str  # the name of their file
    lines: Sequence[Line]
    kind: str | None
    lessons: Sequence[Shown]
    closing: Sequence[str]

    def prompt(self, schema: str, verdict: type[V], max_tokens: int) -> Prompt[V]:
        instructions = _instructions(self.instructions)
        return Prompt(schema, verdict, instructions, self.data(max_tokens), data_within=self.data)

    def data(self, max_tokens: int) -> str:
        room = max_tokens - tokens_in(_instructions(self.instructions))
        lessons = _listed(self.lessons, self.kind, min(LESSONS_TOKENS, room // 3))
        closing = "\n".join(filter(None, self.closing))

        def written(lines: Sequence[Line]) -> str:
            policy = "".join(line.text for line in lines if line.part is Part.CONTEXT)
            # Indented, a line of the policy cannot pose as a lesson or as a field of the event.
            rules = "".join(f" {line}\n" for line in policy.splitlines() if line.strip())
            context = f"<context>\n{escape_tags(rules)}{CONTEXT_END}" if rules else ""
            event = "".join(
                f"{line.label}: {escape_tags(line.text)}\n"
                for line in lines
                if line.part is not Part.CONTEXT
            )
            return f"{context}{lessons}\n<event>\n{event}</event>\n{closing}"

        data = written([line for line in self.lines if line.text])
        budget = max(room - tokens_in(lessons + closing), 1)
        # Escaping adds a little to the lines that were fitted, which takes another round.
        while tokens_in(data) > room and budget > 0:
            data = written(fitted(self.lines, max(budget, _SMALLEST_EVENT)))
            budget = min(budget - 20, budget * room // tokens_in(data))
        return data


@cache
def _instructions(name: str) -> str:
    """A file of `instructions/`, where `{keys}` stands for the text of `keys.txt`."""
    text = (files(__package__) / "instructions" / f"{name}.txt").read_text("utf-8").strip()
    return _INCLUDE.sub(lambda include: _instructions(include[1]), text)


def _comparing(instructions: str, lessons: Sequence[Shown]) -> Prompt[RegradeVerdict]:
    max_tokens = ANSWER_TOKENS + _TOKENS_FOR_A_DECISION * len(lessons)
    data = _listed(lessons, None, LESSONS_TOKENS, with_order=True)
    return Prompt("regrade_verdict", RegradeVerdict, _instructions(instructions), data, max_tokens)


def _listed(
    lessons: Sequence[Shown], kind: str | None, budget: int, *, with_order: bool = False
) -> str:
    """Numbered lines. A lesson's kind is named only where it is not the event's."""
    times = sorted({shown.learned for shown in lessons if shown.learned}) if with_order else []
    lines = []
    for number, shown in enumerate(lessons, 1):
        notes = [
            f"kind {quoted(shown.kind)}" if shown.kind and shown.kind != kind else "",
            shown.review if shown.review in ("confirmed", "retired") else "",
            f"held as {shown.held}" if shown.held else "",
            f"seen {shown.seen}",
            f"learned {times.index(shown.learned) + 1}" if times and shown.learned else "",
            "given" if shown.recalled else "",
        ]
        label = f"{number}. ({', '.join(filter(None, notes))})"
        lines.append(Line(label, shown.text or " ", Part.NARRATIVE))
    listed = [f"{line.label} {quoted(line.text)}" for line in fitted(lines, budget)]
    return "\n".join(["<lessons>", *(listed or ["none"]), "</lessons>"])


def _closing(
    run: Work | None, kind: str | None, lessons: Sequence[Shown], language: str | None
) -> list[str]:
    return [
        _given(lessons, recorded=bool(run and run.recalled is not None)),
        _HELD if any(shown.held for shown in lessons) else "",
        _EXPECTED if run and run.expected not in (None, "") else "",
        f"{_WORK_QUESTION} {_lesson_language(language, kind, lessons)}",
    ]


def _given(lessons: Sequence[Shown], *, recorded: bool) -> str:
    if any(shown.recalled for shown in lessons):
        return 'The agent was given only the lessons marked "given".'
    if not lessons:
        return ""
    if recorded:
        return "The agent was given none of these lessons."
    return "Which lessons the agent was given is not known."


def _lesson_language(language: str | None, kind: str | None, lessons: Sequence[Shown]) -> str:
    if named := escape_tags(one_line(language)):
        return f"Write lessons in {named}, whatever the language of the event."
    if any(shown.kind == kind for shown in lessons):
        return "Write lessons in the language of this kind's lessons, not of the event."
    return "Write lessons in the language of the input."
