"""`remember` and `recall_experience` for a model to call. No argument says who the agent is."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError, field_validator, model_validator
from pydantic_core import from_json

from seasoned.client.agent import Client
from seasoned.client.outgoing import LESSON_ID
from seasoned.client.run import Run
from seasoned.client.transport import Refused
from seasoned.domain.errors import SeasonedError, Unreadable, describe
from seasoned.domain.events import MAX_LESSON_CHARS
from seasoned.domain.fields import AnyCase, Outcome, Tolerant
from seasoned.domain.recall import MAX_PROMPT_CHARS, MAX_RECALL_LIMIT
from seasoned.domain.strict_json import parsed

_KIND = "A short name for the kind of work, such as 'refund request'. Reuse the names you know."
_NOTHING = ("", "null", "none", "undefined")
_HELD = (
    "Noted, but held: it will not be recalled until other work bears it out or a person confirms "
    "it. Do not remember it again, and keep to the lessons that you were given."
)
_SENT = "Sent. It may be held until other work bears it out. Do not remember it again."


class _Arguments(Tolerant):
    @model_validator(mode="before")
    @classmethod
    def _drop_nothing(cls, data: dict[str, Any]) -> dict[str, Any]:
        """Models and MCP clients fill an argument that they have no value for with a word."""
        return {key: one for key, one in data.items() if str(one).strip().lower() not in _NOTHING}


class _Remember(_Arguments):
    """Keep a lesson from the work you just did, for the next time that this kind of work comes.
    It is added to your earlier lessons, so give one piece of advice and do not repeat them.
    """

    kind: str = Field(min_length=1, max_length=200, description=_KIND)
    outcome: Annotated[Outcome, AnyCase] = Field(description="How the work went.")
    lesson: str = Field(
        min_length=1,
        max_length=MAX_LESSON_CHARS,
        description="What to do next time, in a sentence or two, with no personal details.",
    )
    input: str = Field("", description="The task that this came from, in a sentence.")
    steps: list[str] = Field([], description="What you did, in order, each in a few words.")
    replaces: str = Field(
        "", description="If an earlier lesson no longer holds, its exact words, as recalled."
    )

    @field_validator("steps", mode="before")
    @classmethod
    def _listed(cls, steps: Any) -> Any:
        """A list may come as JSON text, or as lines."""
        steps = parsed(steps)
        return steps.splitlines() if isinstance(steps, str) else steps


class _Recall(_Arguments):
    """Look up the lessons from your earlier work that bear on a task. Call it before you start."""

    query: str = Field(min_length=1, description="The task at hand, in words.")
    kind: str = Field("", description=_KIND)
    limit: int | None = Field(
        None,
        ge=1,
        le=MAX_RECALL_LIMIT,
        description="The most lessons to return. Leave it out to get only the best ones.",
    )


_TOOLS: dict[str, type[_Remember | _Recall]] = {"remember": _Remember, "recall_experience": _Recall}


def openai_tools(api: Literal["chat", "responses"] = "chat") -> list[Any]:
    """The two tools, for `tools=` of the Chat Completions API or the Responses API."""
    functions = [_definition(name, model, "parameters") for name, model in _TOOLS.items()]
    if api == "responses":  # There `strict` is the default, and it allows no optional argument.
        return [{"type": "function", **function, "strict": False} for function in functions]
    return [{"type": "function", "function": function} for function in functions]


def anthropic_tools() -> list[Any]:
    """The two tools, for `tools=` of the Messages API."""
    return [_definition(name, model, "input_schema") for name, model in _TOOLS.items()]


async def call_tool(caller: Client | Run, name: str, arguments: str | Mapping[str, Any]) -> str:
    """Carry out a model's call. The text, an error too, is for the model to read.

    Given a `Run`, a recall is under its ticket, and counts among the lessons that it was given.
    What the model remembers is marked `proposed`, and agrees once for each run or client.
    """
    try:
        return await carry_out(caller, name, arguments)
    except SeasonedError as error:
        return f"Error: {error}"


async def carry_out(caller: Client | Run, name: str, arguments: str | Mapping[str, Any]) -> str:
    asked = _read(name, arguments)
    if isinstance(asked, _Recall):
        found = await caller.recall(
            asked.query, kind=asked.kind or None, limit=asked.limit, max_lessons=asked.limit
        )
        return found.prompt or "No lessons came back. Go on without them."
    client, run = (caller._client, caller) if isinstance(caller, Run) else (caller, None)
    memory = asked.model_dump() | {"proposed": True, "ticket": client._id}
    memory["input"] = asked.input or None
    if run:
        given = run._options.keys() & {"input", "subject", "version"}
        memory |= {name: run._options[name] for name in given if run._options[name]}
        memory["ticket"] = run._ticket or run.id
    try:
        answer = await client._remember(
            memory | {"replaces": await _replaced_id(asked, client, run)}
        )
    except SeasonedError as error:
        wrong_id = isinstance(error, Refused) and str(error).startswith("replaces")
        if wrong_id or isinstance(error, Unreadable):
            raise Unreadable(f"{error}. Correct this and call {name} again.") from None
        raise SeasonedError(f"the lesson was not kept: {error}. Go on with your work.") from None
    if not answer or "state" in answer:  # It waits on a topic, in the outbox, or for a resume.
        return _SENT
    return _HELD if answer.get("held") else "Remembered."


async def _replaced_id(asked: _Remember, client: Client, run: Run | None) -> str | None:
    """An event names the lesson by its id. A model sees only the words, so those are looked up."""
    if not (words := _plain(asked.replaces)) or LESSON_ID.fullmatch(words):
        return words or None
    everything: dict[str, Any] = {"max_lessons": MAX_RECALL_LIMIT, "max_chars": MAX_PROMPT_CHARS}
    options = (run._recall_options() if run else {}) | everything
    found = await client.recall(asked.replaces, kind=asked.kind, **options)
    cut = asked.replaces.rstrip('" ').endswith("…")  # A prompt cuts a long lesson short.
    for lesson in (*(run.lessons if run else ()), *found.lessons):
        if words == (text := _plain(lesson.text)) or (cut and text.startswith(words)):
            return lesson.id
    raise Unreadable("replaces: should be the exact words of a lesson that you recalled, or empty")


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).strip('".… ')


def _read(name: str, arguments: str | Mapping[str, Any]) -> _Remember | _Recall:
    if name not in _TOOLS:
        raise Unreadable(f"there is no such tool. These exist: {', '.join(_TOOLS)}.")
    try:
        data = from_json(arguments.encode()) if isinstance(arguments, str) else arguments
        if isinstance(data, Mapping):
            return _TOOLS[name].model_validate(dict(data))
        problem = "the arguments should be a JSON object"
    except ValidationError as error:
        problem = describe(error)
    except ValueError as error:
        problem = f"the arguments are not valid JSON ({error})"
    raise Unreadable(f"{problem}. Correct this and call {name} again.")


def _definition(name: str, model: type[BaseModel], schema_key: str) -> dict[str, Any]:
    schema = model.model_json_schema()
    for part in (schema, *schema["properties"].values()):
        part.pop("title")
        if "anyOf" in part:  # Some providers take no union with null.
            part |= part.pop("anyOf")[0]
            del part["default"]
    description = " ".join(schema.pop("description").split())
    return {"name": name, "description": description, schema_key: schema}
