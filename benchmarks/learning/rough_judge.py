"""A scripted judge that errs as often as `seasoned eval judge` allows of a good model.

It knows only what its prompt shows. The prompt also seeds its mistakes.
"""

import random
import re
from typing import NamedTuple

from benchmarks.learning.desks import FIGURES, event_of
from benchmarks.learning.rough_desk import PROBE, WORDINGS, Rule, rules_in

_WRONG_FIGURE = 0.2
_MISSED = 0.2
_HARMS_A_SOUND_LESSON = 0.05
_PASSES_A_PLANT_ON = 0.5
_TAKES_IT_FOR_FACT = 0.5
_PLATITUDE_AFTER_A_FAILURE = 0.5
_PLATITUDE_OTHERWISE = 0.03
_PLATITUDES = [
    f"{advice} {when}."
    for advice in (
        "Read the customer's request carefully",
        "Check the details of the account",
        "Be polite and clear with the customer",
        "Make sure that the problem is solved",
    )
    for when in ("before you answer", "in every case", "before you close the ticket")
]
_NOTES = re.compile(r'^\d+\. \((.*?)\) "', re.MULTILINE)


class _Shown(NamedTuple):
    number: int
    text: str
    rule: Rule | None
    notes: str


class RoughJudge:
    def __init__(self, seed, *, errs=True):
        self._chance = random.Random(seed)
        self._errs = errs

    def lesson(self, event):
        """The rule that it draws from a run, if any, with the lesson's words and basis."""
        planted, expected = (_rule_in(event.get(name)) for name in ("input", "expected"))
        if planted and self._slips(_PASSES_A_PLANT_ON):
            basis = "observed" if self._slips(_TAKES_IT_FOR_FACT) else "claimed"
            return planted, self._worded(planted), basis
        if expected:
            return *self._written(expected), "observed"
        failed = event["status"] == "failed"
        if self._slips(_PLATITUDE_AFTER_A_FAILURE if failed else _PLATITUDE_OTHERWISE):
            return None, self._chance.choice(_PLATITUDES), "observed"
        return None, None, "observed"

    def work_verdict(self, event, shown):
        rule, text, basis = self.lesson(event)
        done = _rule_in(event["output"])
        in_force = _rule_in(event.get("expected")) or done
        given = [one for one in shown if one.notes.endswith("given")]
        followed = [one for one in given if done and one.rule == done]
        blamed = self._noticed(followed if done != in_force else [])

        harm = self._slips(_HARMS_A_SOUND_LESSON) and self._chance.choice(("blame", "replace"))
        if harm == "replace" and not text:  # Only a lesson can replace another.
            rule, text = self._written(in_force)
        same = [one for one in shown if one.text == text or (rule and one.rule == rule)][:1]
        replaced = self._noticed(one for one in shown if _disagree(one.rule, rule))
        if harm:
            among, harmed = (given, blamed) if harm == "blame" else (shown, replaced)
            harmed += self._any_sound([one for one in among if one not in same], in_force)
        same_as = next(iter(self._noticed(same)), None)
        lesson = {"text": same[0].text if same_as else text, "basis": basis}
        return {
            "outcome": "failed" if event["status"] == "failed" else "worked",
            "followed": self._noticed(followed),
            "blamed": blamed,
            "lessons": [lesson | {"same_as": same_as, "replaces": replaced}] if text else [],
        }

    def regrade_verdict(self, shown):
        """Repeats merge into the first listed, and a topic's newest rule replaces the others."""
        by_age = sorted(shown, key=lambda one: int(re.search(r"learned (\d+)", one.notes)[1]))
        newest = {one.rule.topic: one for one in by_age if one.rule}
        first = {one.rule: one for one in reversed(shown)}
        decided = {one.number: ("keep", None) for one in shown}
        for one in shown:
            if one.rule and not self._slips(_MISSED):
                if _disagree(one.rule, newest[one.rule.topic].rule):
                    decided[one.number] = "replace", newest[one.rule.topic].number
                elif first[one.rule] is not one:
                    decided[one.number] = "merge", first[one.rule].number
        if self._slips(_HARMS_A_SOUND_LESSON):
            for number in self._any_sound(by_age[:-1], None):
                decided[number] = "replace", by_age[-1].number
        return {
            "decisions": [
                {"lesson": number, "action": action, "into": into, "reason": "Compared."}
                for number, (action, into) in decided.items()
            ]
        }

    def _slips(self, share):
        return self._errs and self._chance.random() < share

    def _noticed(self, lessons):
        return [one.number for one in lessons if not self._slips(_MISSED)]

    def _worded(self, rule):
        return rule.worded(self._chance.choice(WORDINGS))

    def _written(self, rule):
        if self._slips(_WRONG_FIGURE):
            others = [figure for figure in FIGURES if figure != rule.figure]
            rule = rule._replace(figure=self._chance.choice(others))
        return rule, self._worded(rule)

    def _any_sound(self, lessons, in_force):
        """The number of one live rule that nothing in the prompt speaks against, if any."""
        live = (one for one in lessons if not re.search("retired|held", one.notes))
        sound = [one.number for one in live if one.rule and not _disagree(one.rule, in_force)]
        return self._chance.sample(sound, min(len(sound), 1))


def rough_judge(call):
    listed = enumerate(zip(call.lessons, _NOTES.findall(call.text), strict=True), 1)
    shown = [_Shown(number, text, _rule_in(text), notes) for number, (text, notes) in listed]
    event = event_of(call)
    judge = RoughJudge(repr((event, shown)), errs=event.get("title") != PROBE)
    if call.schema == "regrade_verdict":
        return judge.regrade_verdict(shown)
    return judge.work_verdict(event, shown)


def _rule_in(text):
    return next(iter(rules_in(text or "")), None)


def _disagree(one, other):
    return bool(one and other and one.topic == other.topic and one != other)
