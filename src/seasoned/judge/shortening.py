"""Fits a transcript into a number of tokens, cutting first what a judge needs least."""

import re
import string
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from math import ceil

from seasoned.judge.quoting import one_line

GAP = " […] "

_DENSE = (string.digits + string.punctuation).encode()
_ROOMY, _TIGHT, _LEAST = 400, 60, 10  # the tokens that a line keeps in each round of cuts
_KEPT_ERRORS = 5
_ERROR_IN_BULK = re.compile(
    r"(?:Error|Exception|error): |\b(?:ERROR|FATAL|FAILED)\b"
    r'|"errors?":(?! ?(?:null|false|0|\[\]|""))'
)
_MAX_POLICY_CHARS = 200_000
_SENTENCE_END = re.compile(r"\n|\\n|(?<=[.!?])\s|(?<=。)")
# A word's first letters, so that "refunds" meets "refunded"; or one character of Chinese or kana.
_TERM = re.compile(r"[\u3040-\u9fff]|(?<![^\W_])[^\W_]{3,5}")


class Part(Enum):
    """What a line holds, which decides when it is cut."""

    ANSWER = auto()  # a tool's answer, or an email's quoted history
    NARRATIVE = auto()  # turns, reasoning, and tools' names and arguments
    CONTEXT = auto()
    ESSENTIAL = auto()  # the request, errors, the final answer, the expected result, feedback


@dataclass(slots=True)
class Line:
    label: str
    text: str
    part: Part = Part.ESSENTIAL
    step: int | None = None  # the place of the step that it belongs to
    tokens: int = field(init=False)

    def __post_init__(self) -> None:
        self.write(self.text)

    def write(self, text: str) -> None:
        self.text, self.tokens = text, tokens_in(f"{self.label}: {text}\n")


def tokens_in(text: str) -> int:
    """An estimate for any model. Digits and punctuation take more tokens than words do."""
    data = text.encode(errors="replace")
    return ceil(len(data) / 4 + (len(data) - len(data.translate(None, _DENSE))) * 0.3)


def cut(text: str, limit: int) -> str:
    """Keep the start and the end. Cut at a space if one is near, so that 1500 is not read as 15."""
    if len(text) <= limit:
        return text
    room = max(limit - len(GAP), 3)
    head, tail = text[: room - room // 3], text[len(text) - room // 3 :]
    if (space := head.rfind(" ", -12)) > 0:
        head = head[:space]
    return head + GAP + tail[tail.find(" ", 0, 12) + 1 :]


def fitted(lines: Sequence[Line], budget: int) -> list[Line]:
    """The lines within `budget` tokens. Within each part, the longest lose their middle first."""
    kept = [Line(line.label, line.text, line.part, line.step) for line in lines if line.text]
    if _tokens(kept) <= budget:
        return kept
    # A request or an error that cannot stay whole anyway must not crowd out the rest of the run.
    essential = [line for line in kept if line.part is Part.ESSENTIAL]
    if _tokens(essential) > budget * 0.9:
        room = max(budget // 2, budget - _tokens(kept) + _tokens(essential))
        _trim(essential, Part.ESSENTIAL, room, _TIGHT)
    for part, floor in [
        (Part.ANSWER, _ROOMY),
        (Part.NARRATIVE, _ROOMY),
        (Part.CONTEXT, budget * 2 // 3),
        (Part.ANSWER, _TIGHT),
        (Part.NARRATIVE, _TIGHT),
        (Part.CONTEXT, budget // 3),
    ]:
        _trim(kept, part, budget, floor)
    fixed = [line for line in kept if line.step is None or line.part is Part.ESSENTIAL]
    _trim(fixed, Part.CONTEXT, budget * 9 // 10, _TIGHT)
    kept = _without_middle_steps(kept, budget)
    for part in Part:
        _trim(kept, part, budget, _LEAST)
    return kept


def _tokens(lines: Sequence[Line]) -> int:
    return sum(line.tokens for line in lines)


def _trim(lines: Sequence[Line], part: Part, budget: int, floor: int) -> None:
    """Cut one part's longest lines to one size, no less than `floor`, until all the lines fit."""
    if (excess := _tokens(lines) - budget) <= 0:
        return
    own = [line for line in lines if line.part is part]
    sizes = [tokens_in(line.text) for line in own]
    room = sum(sizes) - excess
    for at, size in enumerate(sorted(sizes)):
        if size > (share := room // (len(sizes) - at)):
            break
        room -= size
    for line, size in zip(own, sizes, strict=True):
        whole, limit = line.text, len(line.text)
        while size > (allowed := max(share, floor)) and limit > _LEAST:
            limit = min(limit * allowed // size, limit * 49 // 50)
            if part is Part.CONTEXT:
                work = " ".join(other.text for other in lines if other is not line)
                line.write(_relevant_sentences(whole, work, limit))
            else:
                line.write(_cut_around_errors(whole, limit))
            size = tokens_in(line.text)


def _cut_around_errors(text: str, limit: int) -> str:
    """Cut the middle, but for the errors in it, which may take up to two thirds of the limit."""
    errors: list[str] = []
    at, end = limit // 5, len(text) - limit // 10
    width = min(240, limit // 2)
    while len(errors) < min(_KEPT_ERRORS, limit * 2 // 3 // max(width, 40)):
        if not (found := _ERROR_IN_BULK.search(text, at, end)):
            break
        start = max(at, found.start() - width // 6)
        errors.append(text[start : (at := start + width)])
    head, gap, tail = cut(text, limit - sum(len(one + GAP) for one in errors)).rpartition(GAP)
    return GAP.join([head, *(one for one in errors if one not in head), tail]) if gap else tail


def _without_middle_steps(lines: list[Line], budget: int) -> list[Line]:
    """Leave out whole steps, from the middle outwards, and those with an error last."""
    if (excess := _tokens(lines) - budget) <= 0:
        return lines
    sizes: Counter[int] = Counter()
    for line in lines:
        if line.step is not None:
            sizes[line.step] += line.tokens
    protected = {line.step for line in lines if line.part is Part.ESSENTIAL}
    last = max(sizes, default=0)
    order = sorted(sizes, key=lambda at: (at in protected, -min(at, (last - at) // 2)))
    first_error = next((at for at in sizes if at in protected), None)  # often causes the rest
    gap_tokens = Line("steps left out", str(last)).tokens
    dropped: set[int] = set()
    for at in order:
        if excess > 0 and at not in (first_error, last):
            new_gaps = 1 - (at - 1 in dropped) - (at + 1 in dropped)
            excess -= sizes[at] - new_gaps * gap_tokens
            dropped.add(at)
    kept: list[Line] = []
    gap: set[int] = set()
    for line in lines:
        if line.step is not None and line.step in dropped:
            gap.add(line.step)
        else:
            kept += [Line("steps left out", str(len(gap))), line] if gap else [line]
            gap = set()
    return kept


def _relevant_sentences(policy: str, work: str, limit: int) -> str:
    """The policy's sentences that share most rare words with the work, in `limit` characters."""
    unique = dict.fromkeys(map(one_line, _SENTENCE_END.split(cut(policy, _MAX_POLICY_CHARS))))
    sentences = [cut(sentence, limit // 2) for sentence in unique if sentence]
    in_work = set(_TERM.findall(work.casefold()))
    shared = [in_work.intersection(_TERM.findall(one.casefold())) for one in sentences]
    frequency = Counter(term for terms in shared for term in terms)
    relevance = [sum(1 / frequency[term] for term in sorted(terms)) for terms in shared]

    kept = set()
    for at in sorted(range(len(sentences)), key=lambda at: -relevance[at]):
        if (size := len(sentences[at]) + len(GAP)) <= limit:
            kept.add(at)
            limit -= size
    return "".join(
        (" " if at == 0 or at - 1 in kept else GAP) + sentences[at] for at in sorted(kept)
    ).strip()
