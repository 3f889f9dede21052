"""Which events are graded, for whom, and by which model."""

from dataclasses import dataclass
from typing import Literal

from seasoned.domain.conversation import is_blank
from seasoned.domain.events import Event, Feedback, Remember, Reply
from seasoned.domain.roster import Agent, Roster
from seasoned.domain.words import normal_kind

Skip = Literal[
    "notice",
    "playground",
    "opted_out",
    "no_output",
    "blank_reply",
    "no_kind",
    "no_model",
    "no_work",
    "information",
    "erased",
]


@dataclass(frozen=True, slots=True)
class Admitted:
    """With no model, the event is filed as it stands."""

    model: str | None = None
    agent_learns: bool = True
    asker_learns: bool = False


def admit(event: Event, roster: Roster, agent: Agent, asker: Agent | None) -> Admitted | Skip:
    if event.origin != "work":
        return event.origin
    if isinstance(event, Reply):
        return _admit_reply(event, roster, agent, asker)
    if not agent.learns:
        return "opted_out"
    if isinstance(event, Remember):
        return Admitted() if named_kind(event) else "no_kind"
    if isinstance(event, Feedback):
        return Admitted(roster.work_model(agent) if event.words else None)
    if is_blank(event.output) and not event.business_reason:
        return "no_output"
    model = roster.work_model(agent)
    if not named_kind(event) and not (model and event.recalled):
        return "no_kind"
    return Admitted(model) if model or event.business_reason else "no_model"


def _admit_reply(
    event: Reply, roster: Roster, person: Agent, asker: Agent | None
) -> Admitted | Skip:
    asker_learns = asker is not None and asker.learns
    if not (person.learns or asker_learns):
        return "opted_out"
    if not (event.reply or "").strip():
        return "blank_reply"
    model = roster.reply_model(person, asker)
    return Admitted(model, person.learns, asker_learns) if model else "no_model"


def named_kind(event: Event) -> str | None:
    """The kind of work as the event writes it: never from the title."""
    if isinstance(event, Remember):
        names = [event.kind]
    else:
        labels = (label.strip().partition(":") for label in event.labels)
        names = [event.responsibility or ""]
        names += [name for prefix, _, name in labels if prefix.lower() == "intent"]
    return next((name for name in names if normal_kind(name)), None)
