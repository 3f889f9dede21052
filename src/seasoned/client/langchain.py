"""The adapter for LangChain's agents and LangGraph's graphs."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage, convert_to_messages
from langchain_core.prompt_values import PromptValue
from langchain_core.runnables import Runnable, RunnableLambda, ensure_config
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langgraph.errors import GraphBubbleUp

from seasoned.client.adapter import Adapter
from seasoned.client.background import blocking
from seasoned.client.model_request import Additions, described, extended
from seasoned.client.run import Run


class SeasonedMiddleware(Adapter, AgentMiddleware[Any, Any]):
    """For `create_agent(middleware=[...])`. A thread is one chat. No lesson enters the state."""

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse]
    ) -> ModelResponse:
        run = self._thread(request.state["messages"])
        with run._noting_errors(GraphBubbleUp):
            response = handler(blocking(_prepared)(run, request))
        run._add(response.result)
        return response

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse]],
    ) -> ModelResponse:
        run = self._thread(request.state["messages"])
        with run._noting_errors(GraphBubbleUp):
            response = await handler(await _prepared(run, request))
        run._add(response.result)
        return response

    def wrap_tool_call(self, request: Any, handler: Callable[[Any], Any]) -> Any:
        run = self._thread(request.state["messages"])
        with run._noting_errors(GraphBubbleUp):
            return _noted(run, handler(request))

    async def awrap_tool_call(self, request: Any, handler: Callable[[Any], Awaitable[Any]]) -> Any:
        run = self._thread(request.state["messages"])
        with run._noting_errors(GraphBubbleUp):
            return _noted(run, await handler(request))

    def bind(
        self, model: BaseChatModel, tools: Sequence[Any] = (), **binding: Any
    ) -> Runnable[Any, BaseMessage]:
        """In place of `model.bind_tools(tools, **binding)`, for a node of your own graph."""
        definitions = [
            one if isinstance(one, dict) else convert_to_openai_tool(one) for one in tools
        ]

        async def prepared(run: Run, messages: list[BaseMessage]) -> tuple[Any, list[Any]]:
            additions = await run._additions(messages, dict(map(described, definitions)), None)
            offered = list(map(additions.to_tool, definitions))
            bound = model.bind_tools(offered, **binding) if offered else model.bind(**binding)
            return bound, additions.to_messages(messages, _with_text)

        def invoke(input: Any, **arguments: Any) -> Any:
            run = self._thread(messages := _as_messages(input))
            bound, messages = blocking(prepared)(run, messages)
            with run._noting_errors():
                return _noted(run, bound.invoke(messages, **arguments))

        async def ainvoke(input: Any, **arguments: Any) -> Any:
            run = self._thread(messages := _as_messages(input))
            bound, messages = await prepared(run, messages)
            with run._noting_errors():
                return _noted(run, await bound.ainvoke(messages, **arguments))

        return RunnableLambda(invoke, ainvoke, name="seasoned")

    def _thread(self, messages: Sequence[Any]) -> Run:
        return self._chat(ensure_config()["configurable"].get("thread_id"), messages)


async def _prepared(run: Run, request: ModelRequest[Any]) -> ModelRequest[Any]:
    tools = dict(
        (one.name, one.description) if isinstance(one, BaseTool) else described(one)
        for one in request.tools
    )
    additions = await run._additions(request.messages, tools, request.system_prompt)
    return request.override(
        messages=additions.to_messages(request.messages, _with_text),
        tools=[_with_lessons(one, additions) for one in request.tools],
    )


def _with_lessons(tool: BaseTool | dict[str, Any], additions: Additions) -> Any:
    if isinstance(tool, BaseTool) and (note := additions.tools.get(tool.name)):
        return tool.model_copy(update={"description": tool.description + note})
    return additions.to_tool(tool)


def _with_text(message: BaseMessage, text: str) -> list[BaseMessage]:
    return [message.model_copy(update={"content": extended(message.content, text)})]


def _as_messages(input: Any) -> list[BaseMessage]:
    if isinstance(input, PromptValue):
        return input.to_messages()
    return convert_to_messages([input] if isinstance(input, str) else input)


def _noted(run: Run, answer: Any) -> Any:
    if isinstance(answer, BaseMessage):  # A tool may answer with a `Command` instead.
        run._add([answer])
    return answer
