"""The adapter for the OpenAI Agents SDK."""

import inspect
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from functools import partial
from typing import Any

from agents import (
    Agent,
    FunctionTool,
    RunConfig,
    RunHooks,
    Runner,
    RunResult,
    RunResultStreaming,
    Tool,
)
from agents.run import CallModelData, ModelInputData

from seasoned.client.adapter import Adapter
from seasoned.client.model_request import followed_by, with_text
from seasoned.client.run import Run

_SERVER_HISTORY = ("conversation_id", "previous_response_id", "auto_previous_response_id")
_current: ContextVar["_Hooks | None"] = ContextVar("seasoned_hooks", default=None)


class SeasonedRunner(Adapter):
    """In place of `Runner`. A `group_id`, a session or a `conversation_id` is one chat."""

    async def run(self, starting_agent: Agent[Any], input: Any, **options: Any) -> RunResult:
        with self._running(input, options):
            return await Runner.run(starting_agent, input, **options)

    def run_sync(self, starting_agent: Agent[Any], input: Any, **options: Any) -> RunResult:
        with self._running(input, options):
            return Runner.run_sync(starting_agent, input, **options)

    def run_streamed(
        self, starting_agent: Agent[Any], input: Any, **options: Any
    ) -> RunResultStreaming:
        async def stream_events() -> AsyncIterator[Any]:
            with run._noting_errors():
                async for event in type(result).stream_events(result):
                    yield event

        with self._running(input, options) as run:
            result = Runner.run_streamed(starting_agent, input, **options)
        vars(result)["stream_events"] = stream_events
        return result

    @contextmanager
    def _running(self, input: Any, options: dict[str, Any]) -> Iterator[Run]:
        """Add the hooks and the input filter to `options`. The caller's own still run."""
        config = options.get("run_config") or RunConfig()
        config = RunConfig(**config) if isinstance(config, dict) else copy(config)
        session_id = getattr(options.get("session"), "session_id", None)
        id = config.group_id or session_id or options.get("conversation_id")
        run = self._chat(id, input if isinstance(input, list) else ())
        hooks = _Hooks(run, options.get("hooks") or RunHooks())
        continued = any(map(options.get, _SERVER_HISTORY))
        own_filter = config.call_model_input_filter
        config.call_model_input_filter = partial(_filtered, hooks, own_filter, continued)
        options |= {"run_config": config, "hooks": hooks}
        token = _current.set(hooks)
        try:
            with run._noting_errors():
                yield run
        finally:
            _current.reset(token)


class _Hooks(RunHooks[Any]):
    def __init__(self, run: Run, own: RunHooks[Any]) -> None:
        self.run, self._own = run, own
        self.agent: Agent[Any] | None = None
        """The one at work. An agent that it calls as a tool shares its filter, but not its run."""
        for name in dir(own):
            if name.startswith("on_") and name not in vars(_Hooks):
                setattr(self, name, getattr(own, name))

    async def on_agent_start(self, context: Any, agent: Agent[Any]) -> None:
        self.agent = agent
        # No hook can change a tool, and only this method sees those of MCP servers too.
        vars(agent).setdefault("get_all_tools", partial(_tools, agent))
        await self._own.on_agent_start(context, agent)

    async def on_llm_end(self, context: Any, agent: Agent[Any], response: Any) -> None:
        self.run._add(response.to_input_items())
        await self._own.on_llm_end(context, agent, response)

    async def on_tool_end(self, context: Any, agent: Agent[Any], tool: Tool, result: Any) -> None:
        if isinstance(tool, FunctionTool):
            answer = {"call_id": context.tool_call_id, "output": result}
            self.run._add([{"type": "function_call_output", **answer}])
        await self._own.on_tool_end(context, agent, tool, result)


async def _tools(agent: Agent[Any], run_context: Any) -> list[Tool]:
    """The agent's tools. Within a `SeasonedRunner`'s run, copies of those that have lessons."""
    tools = list(await type(agent).get_all_tools(agent, run_context))
    if (hooks := _current.get()) and hooks.agent is agent:
        run = hooks.run
        functions = {at: one for at, one in enumerate(tools) if isinstance(one, FunctionTool)}
        await run._recall_for_tools({one.name: one.description for one in functions.values()})
        for at, tool in functions.items():
            if note := run._tool_notes.get(tool.name):
                tools[at] = described = copy(tool)
                described.description += note
    return tools


async def _filtered(
    hooks: _Hooks, own_filter: Any, continued: bool, call: CallModelData[Any]
) -> ModelInputData:
    data = own_filter(call) if own_filter else call.model_data
    data = await data if inspect.isawaitable(data) else data
    if call.agent is not hooks.agent:
        return ModelInputData(data.input, data.instructions)
    additions = await hooks.run._additions(
        data.input, {}, data.instructions, agent=call.agent.name, continued=continued
    )
    # The SDK would send a changed item to a provider that keeps the history a second time.
    append = followed_by if continued else partial(with_text, part_type="input_text")
    return ModelInputData(additions.to_messages(data.input, append), data.instructions)
