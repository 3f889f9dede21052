"""The adapter for Pydantic AI."""

from dataclasses import replace
from typing import Any

from pydantic_ai import AgentRunResult, ModelMessage, RunContext, ToolReturnPart, UserPromptPart
from pydantic_ai.capabilities import AbstractCapability, WrapRunHandler
from pydantic_ai.messages import ModelMessagesTypeAdapter, ModelResponse
from pydantic_ai.models import ModelRequestContext

from seasoned.client.adapter import Adapter


class SeasonedCapability(Adapter, AbstractCapability[Any]):
    """For `Agent(capabilities=[...])`. A conversation is one chat. No lesson enters its history."""

    async def wrap_run(
        self, ctx: RunContext[Any], *, handler: WrapRunHandler
    ) -> AgentRunResult[Any]:
        run = self._chat(ctx.conversation_id)
        try:
            with run._noting_errors():
                return await handler()
        finally:
            with run._guarded():
                run.finish(messages=_as_json(ctx.messages))

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        run = self._chat(ctx.conversation_id)
        messages, parameters = request_context.messages, request_context.model_request_parameters
        instructions = "\n\n".join(one.content for one in parameters.instruction_parts or ())
        descriptions = {one.name: one.description or "" for one in parameters.function_tools}
        with run._guarded():
            additions = await run._additions(_as_json(messages), descriptions, instructions)
            tools = [
                replace(one, description=descriptions[one.name] + note)
                if (note := additions.tools.get(one.name))
                else one
                for one in parameters.function_tools
            ]
            return replace(
                request_context,
                messages=additions.to_messages(messages, _with_text),
                model_request_parameters=replace(parameters, function_tools=tools),
            )
        return request_context

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        with (run := self._chat(ctx.conversation_id))._guarded():
            run._add(_as_json([response]))
        return response


def _as_json(messages: list[ModelMessage]) -> list[Any]:
    """Without the copy of the instructions that each request carries."""
    dumped: list[Any] = ModelMessagesTypeAdapter.dump_python(
        messages, mode="json", exclude={"__all__": {"instructions"}}, fallback=str
    )
    return dumped


def _with_text(message: Any, text: str) -> list[Any]:
    """The text joins the last part where it can: some models refuse two user turns in a row."""
    *parts, last = message.parts
    if isinstance(last, UserPromptPart | ToolReturnPart) and isinstance(last.content, str):
        return [replace(message, parts=[*parts, replace(last, content=last.content + text)])]
    return [replace(message, parts=[*parts, last, UserPromptPart(text.lstrip())])]
