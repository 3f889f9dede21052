"""An event as lines of `label: text`. A long run keeps its errors and its end."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from seasoned.domain.events import Reply, Step, Work
from seasoned.judge.quoting import fit, flat, inert

EVENT_CHARS = 5000
MAX_STEPS = 30

_FIRST_STEPS = 3
_LAST_STEPS = 3
_ERROR = re.compile(
    r"erro|erreur|exception|traceback|fail|denied|refus|reject|declin|invalid|forbidden|cannot"
    r"|not (?:found|allowed)|timed? ?out|fehl|ошибк|错误|失败|エラー|失敗|오류"
)
_NO_ERROR = re.compile(r'"(?:errors?|failed)": ?(?:null|false|0|\[\]|"")')


class _Line(NamedTuple):
    label: str
    text: str
    weight: int  # its share of the budget, when not everything fits


def of_work(event: Work, kind: str | None) -> str:
    title, request, failure = flat(event.title), flat(event.input), event.failure
    lines = [
        _Line("kind", flat(kind), 4),
        _Line("title", "" if request.startswith(title) else title, 2),
        _Line("input", request, 16),
        *_steps(event.steps),
        _Line("output", flat(event.output), 10),
        _Line("status", event.reported or "", 4),
    ]
    if failure:
        lines.append(_Line(f"{failure.kind} failure", flat(failure.reason) or "(no reason)", 12))
    return _written(lines)


def of_reply(event: Reply, kind: str | None) -> str:
    return _written(
        [
            _Line("kind", flat(kind), 1),
            _Line("question", flat(event.question), 1),
            _Line("reply", flat(event.reply), 2),
        ]
    )


def _written(lines: Sequence[_Line]) -> str:
    lines = [line for line in lines if line.text]
    texts = fit([line.text for line in lines], [line.weight for line in lines], EVENT_CHARS)
    return "\n".join(f"{one.label}: {inert(text)}" for one, text in zip(lines, texts, strict=True))


def _steps(steps: Sequence[Step]) -> list[_Line]:
    """Steps have no numbers, which a model could take for those of lessons."""
    results = [flat(step.result) for step in steps]
    places = range(len(steps))
    errors = [at for at in places if _is_error(results[at] or steps[at].action)]
    # The first error is often the cause of the rest.
    telling = [*places[-_LAST_STEPS:], *errors[:1], *reversed(errors)]
    wanted = dict.fromkeys([*telling, *places[:_FIRST_STEPS], *reversed(places)])
    weighty = set(telling)

    lines, expected = [], 0
    for at in sorted(list(wanted)[:MAX_STEPS]):
        if at > expected:
            lines.append(_Line("steps left out", str(at - expected), 1))
        expected = at + 1
        lines += [
            _Line("step", flat(steps[at].action) or "(unnamed)", 4 if at in weighty else 2),
            _Line(" with", flat(steps[at].input), 3 if at in weighty else 1),
            _Line(" gave", results[at], 5 if at in weighty else 1),
        ]
    return lines


def _is_error(text: str) -> bool:
    """Only the ends are searched, since they are what a cut keeps."""
    ends = text if len(text) <= 200 else f"{text[:120]} {text[-80:]}"
    return bool(_ERROR.search(_NO_ERROR.sub("", ends.lower())))
