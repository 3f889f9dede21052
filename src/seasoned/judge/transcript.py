"""Writes an event as lines of `label: text`, with each text once."""

import json
import re
from collections.abc import Mapping, Sequence

from seasoned.domain.events import Feedback, Reply, Step, Work
from seasoned.domain.verdicts import KeptWork
from seasoned.formats.emails import split_thread
from seasoned.judge.quoting import laid_out, one_line
from seasoned.judge.shortening import Line, Part

_REPEAT_CHARS = 40  # a shorter text costs less than a reference to it
_ERROR = re.compile(
    r"erro|erreur|exception|traceback|fail|denied|refus|reject|declin|invalid|forbidden|cannot"
    r"|not (?:found|allowed)|timed? ?out|fehl|ошибк|错误|失败|エラー|失敗|오류"
)
_NO_ERROR = re.compile(r'"(?:errors?|failed)": ?(?:null|false|0|\[\]|"")')
_SPEAKER = re.compile(r"^\w+: ")


def of_work(event: Work, kind: str | None) -> list[Line]:
    """Where a step repeats one of the event's fields, it names that field instead."""
    request, failure = event.input, event.failure
    steps = event.steps[1:] if event.steps and _is_turn_of(event.steps[0], request) else event.steps
    # The output takes the place of the turn that gave it, so that later turns still follow it.
    turns = (at for at in reversed(range(len(steps))) if _is_turn_of(steps[at], event.output))
    answered = next(turns, len(steps))
    ending = [Line("status", event.reported or "")]
    fields = {"input": request, "output": event.output, "context": event.context}
    if failure:
        fields[label := f"{failure.kind} failure"] = failure.reason
        ending.append(Line(label, one_line(failure.reason) or "(no reason)"))
    title = one_line(event.title)
    policy = event.context if isinstance(event.context, str) else one_line(event.context)
    return [
        Line("context", policy.strip(), Part.CONTEXT),
        Line("kind", one_line(kind)),
        Line("title", "" if title in one_line(request) else title),
        *_message("input", request),
        *_step_lines(steps[:answered], fields),
        *_message("output", event.output),
        *_step_lines(steps[answered + 1 :], fields, start=answered),
        *ending,
        Line("expected", one_line(event.expected)),
    ]


def of_feedback(event: Feedback, work: KeptWork, run: Work | None) -> list[Line]:
    steps = [Step(action=action) for action in work.steps]
    kept = Work(id="kept", agent="kept").model_copy(update={"input": work.case, "steps": steps})
    return [
        *of_work(run or kept, work.kind),
        Line("earlier outcome", work.outcome or ""),
        Line("earlier cause", one_line(work.cause), Part.NARRATIVE),
        *(Line("earlier lesson", one_line(text), Part.NARRATIVE) for text in work.lessons),
        Line("score", event.score),
        *_message("comment", event.comment),
        *_message("correction", event.correction),
    ]


def of_reply(event: Reply, kind: str | None) -> list[Line]:
    return [
        Line("kind", one_line(kind)),
        *_message("question", event.question),
        *_message("reply", event.reply),
    ]


def _message(label: str, value: object) -> list[Line]:
    """Of an email thread, only the newest message is essential."""
    newest, rest = split_thread(value) if isinstance(value, str) else (value, "")
    history = Line(" quoted history and signature", one_line(rest), Part.ANSWER)
    return [Line(label, one_line(newest)), history]


def _said(step: Step) -> str:
    """The words of a step that is a turn of a conversation, which has text and no action."""
    is_turn = not step.action and step.result is None and isinstance(step.input, str)
    return one_line(step.input) if is_turn else ""


def _is_turn_of(step: Step, text: object) -> bool:
    return bool(said := _said(step)) and one_line(text) in (said, _SPEAKER.sub("", said))


def _step_lines(steps: Sequence[Step], fields: Mapping[str, object], start: int = 0) -> list[Line]:
    """Steps have no numbers, which a model could take for those of lessons."""
    references = {
        spelling: f"(see the {label})"
        for label, value in fields.items()
        if len(text := one_line(value)) >= _REPEAT_CHARS
        for spelling in (laid_out(value), text, json.dumps(str(value), ensure_ascii=False)[1:-1])
    }

    def once(text: str) -> str:
        for spelling, reference in references.items():
            text = text.replace(spelling, reference)
        return text

    # The last exchange holds what was finally asked and answered.
    last_turns = [at for at, step in enumerate(steps, start) if _said(step)][-2:]
    lines = []
    earlier: dict[tuple[str, str], str] = {}
    for at, step in enumerate(steps, start):
        if said := _said(step):
            part = Part.ESSENTIAL if at in last_turns else Part.NARRATIVE
            lines.append(Line("step", once(said), part, at))
            continue
        action, arguments, result = (
            one_line(step.action),
            laid_out(step.input),
            laid_out(step.result),
        )
        shown = references.get(result, result)
        if len(result) >= _REPEAT_CHARS and earlier.get((action, arguments)) == result:
            shown = "(the same as when it was last called so)"
        earlier[action, arguments] = result
        failed = _is_error(result or action)
        named = Part.ESSENTIAL if failed and not result else Part.NARRATIVE
        lines += [
            Line("step", once(action) or "(unnamed)", named, at),
            Line(" with", once(arguments), Part.NARRATIVE, at),
            Line(" gave", shown, Part.ESSENTIAL if failed else Part.ANSWER, at),
        ]
    return lines


def _is_error(text: str) -> bool:
    """A tool that failed says so at the start or the end of its answer."""
    ends = text if len(text) <= 200 else f"{text[:120]} {text[-80:]}"
    return bool(_ERROR.search(_NO_ERROR.sub("", ends.lower())))
