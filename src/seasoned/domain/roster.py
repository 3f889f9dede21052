"""The mesh's roster: who learns, and which model judges them."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from seasoned.domain.fields import AnyCase, Name, Tolerant
from seasoned.domain.masking_rules import Masking
from seasoned.domain.providers import Price, Provider
from seasoned.domain.sources import EventSource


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


Cases = Annotated[Literal["excerpt", "situation", "none"], AnyCase]
Share = Annotated[float, Field(ge=0, lt=1)]
PromptTokens = Annotated[int, Field(ge=2000, le=250_000)]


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
    language: Name | None = None
    cases: Cases | None = None
    tidy: bool | None = None
    max_prompt_tokens: PromptTokens | None = None

    @property
    def learns(self) -> bool:
        if self.memory is not None:
            return self.memory.experience
        return self.agent_type != "llm" or self.board or self.super_agent


class Manager(Tolerant):
    model: Name | None = None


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
    language: Name | None = Field(None, description="What lessons are written in.")
    cases: Cases = Field("excerpt", description="What is kept of an input, to match queries by.")
    tidy: bool = Field(True, description="Whether a kind's judge merges lessons that say the same.")
    max_prompt_tokens: PromptTokens = Field(24_000, description="The most that a judge is sent.")
    prices: dict[Name, Price] = Field({}, description="By a shell-style pattern for model names.")
    sources: dict[Name, EventSource] = {}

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

    def language_of(self, agent: Agent) -> str | None:
        return agent.language or self.language

    def cases_of(self, agent: Agent) -> Cases:
        return agent.cases or self.cases

    def tidies(self, agent: Agent) -> bool:
        return self.tidy if agent.tidy is None else agent.tidy

    def prompt_tokens_of(self, agent: Agent) -> int:
        return agent.max_prompt_tokens or self.max_prompt_tokens

    def daily_tokens(self, tenant: str) -> int | None:
        return self.budget.tenants.get(tenant, self.budget.daily_tokens)

    def models(self) -> set[str]:
        """Every model that may be asked to judge."""
        named = {self.manager.model}
        for agent in self.agents.values():
            named |= {agent.model, agent.judge_model, agent.intent_model}
        return {model for model in named if model}
