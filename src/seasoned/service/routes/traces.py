"""OTLP/HTTP traces: each agent's span is published as a `run-result`."""

import asyncio
from collections.abc import Sequence

from fastapi import APIRouter, HTTPException, Request, Response
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from seasoned.domain.errors import Unreadable
from seasoned.domain.events import Event, Work
from seasoned.formats import genai, otlp
from seasoned.formats.spans import EXECUTE_TOOL
from seasoned.formats.traces import OpenTraces, Run, Sender
from seasoned.service import bodies
from seasoned.service.access import Anyone, Caller, Service
from seasoned.service.otlp_status import JSON, PROTOBUF, content_type, encoded
from seasoned.service.routes.publishing import own_event, send_all
from seasoned.service.services import Services
from seasoned.telemetry import metrics, tracing

_CONTENT = {
    JSON: {"schema": {"type": "object"}, "example": {}},
    PROTOBUF: {"schema": {"type": "string", "contentMediaType": PROTOBUF}},
}
_NO_RUN = (
    "trace {} gave no run: that takes a span whose gen_ai.operation.name is invoke_agent, "
    "or whose openinference.span.kind is AGENT, or CHAIN with a model call under it"
)
_NO_OUTPUT = (
    "run {} has no output, and will be skipped: turn on the capture of message content, as with "
    "OTEL_SEMCONV_STABILITY_OPT_IN=gen_ai_latest_experimental and "
    "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY"
)

router = APIRouter(tags=["events"])
_open_traces = OpenTraces()


@router.post(
    bodies.TRACES_PATH,
    response_class=Response,
    responses={200: {"description": "An ExportTraceServiceResponse.", "content": _CONTENT}},
    openapi_extra={"requestBody": {"required": True, "content": _CONTENT}},
)
async def export_traces(caller: Anyone, services: Service, request: Request) -> Response:
    """An ExportTraceServiceRequest, gzipped or not. An error's body is OTLP's `Status`."""
    if (type := content_type(request)) not in _CONTENT:
        raise HTTPException(415, f"Content-Type: should be {PROTOBUF} or {JSON}")
    encoding = request.headers.get("content-encoding", "")
    spans, unread = await asyncio.to_thread(_spans, await request.body(), encoding, type == JSON)

    sender = Sender(caller.tenant, (caller.token.tenant, caller.token.name))
    runs, without_run = _open_traces.add(sender, spans)
    events, faults = await asyncio.to_thread(_events, caller, services, runs)
    await send_all(caller, services, events)
    _open_traces.finish(sender, spans)

    tools = sum(span.operation == EXECUTE_TOOL for span in spans)
    others = max(0, len(spans) - len(runs) - tools)
    faults += unread
    counts = {"run": len(events), "rejected": len(faults), "step": tools, "other": others}
    for result, count in counts.items():
        metrics.SPANS.labels(result).inc(count)
    works = (one for one, _ in events if isinstance(one, Work) and not one.business_reason)
    warnings = [_NO_OUTPUT.format(one.id) for one in works if one.output is None]
    answer = ExportTraceServiceResponse()
    if notes := faults[:1] + warnings[:1] + [_NO_RUN.format(id) for id in without_run[:1]]:
        answer.partial_success.rejected_spans = len(faults)
        answer.partial_success.error_message = "; ".join(notes)
    return encoded(request, answer)


def _spans(body: bytes, encoding: str, as_json: bool) -> otlp.Batch:
    body = bodies.decompressed(body, encoding, bodies.MAX_TRACE_BYTES)
    if as_json:
        bodies.check_values(body, otlp.MAX_VALUES)
    try:
        return otlp.read_spans(body, as_json=as_json)
    except Unreadable as error:
        raise HTTPException(413 if isinstance(error, otlp.TooLarge) else 400, str(error)) from None


def _events(
    caller: Caller, services: Services, runs: Sequence[Run]
) -> tuple[list[tuple[Event, dict[str, bytes]]], list[str]]:
    """One bad run does not cost the batch: an exporter never sends a refused one again."""
    events, faults = [], []
    for run, inner in runs:
        try:
            event = own_event(caller, services, genai.run_result(run, inner, caller.agent_name))
        except Unreadable as error:
            faults.append(f"span {run.id}: {error}")
        except HTTPException as error:
            faults.append(f"span {run.id}: {error.detail}")
        else:
            events.append((event, tracing.carried(f"00-{run.trace}-{run.id}-01")))
    return events, faults
