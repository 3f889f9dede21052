"""The mesh's roster: who learns, and which model judges them."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

import regex
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from seasoned.domain.fields import AnyCase, Name, Tolerant


def _compiles(pattern: str) -> str:
    try:
        if regex.fullmatch(pattern, ""):
            raise ValueError("the pattern matches empty text")
    except regex.error as error:
        raise ValueError(f"not a regular expression: {error}") from None
    return pattern


def _memory(value: object) -> object:
    """`memory: true` is a mapping with nothing changed, and `memory: false` is none."""
    return ({} if value else None) if isinstance(value, bool) else value


def _switch(value: object) -> object:
    """A mapping of the mesh's own options turns the feature on."""
    return True if isinstance(value, dict) else value


def _entries(value: object) -> object:
    """A name with nothing under it is declared with the defaults."""
    if not isinstance(value, dict):
        return value
    return {name: {} if entry is None else entry for name, entry in value.items()}


Pattern = Annotated[str, AfterValidator(_compiles)]
Share = Annotated[float, Field(ge=0, lt=1)]


class MemorySettings(Tolerant):
    experience: bool = True


class Agent(Tolerant):
    agent_type: Annotated[Literal["llm", "human", "external", "programmatic"], AnyCase] = "llm"
    model: Name | None = None
    judge_model: Name | None = None
    intent_model: Name | None = None
    board: bool = True
    memory: Annotated[
        MemorySettings | None,
        BeforeValidator(_memory, json_schema_input_type=bool | MemorySettings | None),
    ] = None
    super_agent: Annotated[
        bool, BeforeValidator(_switch, json_schema_input_type=bool | dict[str, Any])
    ] = False
    formerly: list[Name] = []
    holdout: Share | None = None

    @property
    def learns(self) -> bool:
        if self.memory is not None:
            return self.memory.experience
        return self.agent_type != "llm" or self.board or self.super_agent


class Manager(Tolerant):
    model: Name | None = None


class Provider(Tolerant):
    models: Name = Field(description="A shell-style pattern for model names.")
    base_url: str = Field(pattern=r"^https?://\S+$")
    api_key_env: Name | None = None


class MaskPattern(Tolerant):
    pattern: Pattern
    label: Annotated[str, Field(pattern=r"^[a-z][a-z_]{0,29}$"), AnyCase] = "reference"


class Masking(Tolerant):
    patterns: list[MaskPattern] = []
    exceptions: list[Pattern] = []


class Budget(Tolerant):
    daily_tokens: int | None = Field(None, ge=0, description="For each tenant not in `tenants`.")
    tenants: dict[Name, Annotated[int, Field(ge=0)]] = {}


_UNDECLARED = Agent(agent_type="external")


class Roster(Tolerant):
    manager: Manager = Manager()
    agents: Annotated[dict[Name, Agent], BeforeValidator(_entries)] = {}
    providers: list[Provider] = []
    masking: Masking = Masking()
    budget: Budget = Budget()
    holdout: Share = 0

    @model_validator(mode="after")
    def _one_owner_for_each_name(self) -> Self:
        taken = set(self.agents)
        for name, agent in self.agents.items():
            for former in dict.fromkeys(agent.formerly):
                if former in taken:
                    raise ValueError(f"agents.{name}.formerly: the name {former!r} is in use")
                taken.add(former)
        return self

    def agent(self, names: Iterable[str]) -> Agent:
        """The entry for an agent that has gone by these names, the current one first."""
        return next((self.agents[name] for name in names if name in self.agents), _UNDECLARED)

    def work_model(self, agent: Agent) -> str | None:
        own = agent.model if agent.agent_type == "llm" else None
        return agent.judge_model or own or self.manager.model

    @staticmethod
    def reply_model(person: Agent, asker: Agent | None) -> str | None:
        """Never the manager's: a person's words go only to a model named for one of the two."""
        askers = (asker.judge_model or asker.model) if asker else None
        return person.intent_model or person.judge_model or askers

    def holdout_share(self, agent: Agent) -> float:
        return self.holdout if agent.holdout is None else agent.holdout

    def daily_tokens(self, tenant: str) -> int | None:
        return self.budget.tenants.get(tenant, self.budget.daily_tokens)

    def models(self) -> set[str]:
        """Every model that may be asked to judge."""
        named = {self.manager.model}
        for agent in self.agents.values():
            named |= {agent.model, agent.judge_model, agent.intent_model}
        return {model for model in named if model}
