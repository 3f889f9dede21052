"""OTLP/HTTP traces: each GenAI agent span is published as a `run-result`."""

import asyncio
from collections.abc import Sequence
from time import monotonic

from fastapi import APIRouter, HTTPException, Request, Response
from google.protobuf.json_format import MessageToJson
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceResponse

from seasoned.domain.errors import Unreadable
from seasoned.domain.events import Event
from seasoned.formats import genai, otlp
from seasoned.formats.otlp import Span
from seasoned.formats.traces import OpenTraces
from seasoned.service import bodies
from seasoned.service.access import Anyone, Caller, Service
from seasoned.service.routes.publishing import own_event, send_all
from seasoned.service.services import Services
from seasoned.telemetry import metrics, tracing

_JSON, _PROTOBUF = "application/json", "application/x-protobuf"
_CONTENT = {
    _JSON: {"schema": {"type": "object"}, "example": {}},
    _PROTOBUF: {"schema": {"type": "string", "contentMediaType": _PROTOBUF}},
}

router = APIRouter(tags=["events"])
_open_traces = OpenTraces()


@router.post(
    bodies.TRACES_PATH,
    response_class=Response,
    responses={200: {"description": "An ExportTraceServiceResponse.", "content": _CONTENT}},
    openapi_extra={"requestBody": {"required": True, "content": _CONTENT}},
)
async def export_traces(caller: Anyone, services: Service, request: Request) -> Response:
    """An ExportTraceServiceRequest, gzipped or not. Spans that are no agent's run are counted."""
    type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if type not in _CONTENT:
        raise HTTPException(415, f"Content-Type: should be {_PROTOBUF} or {_JSON}")
    encoding = request.headers.get("content-encoding", "")
    spans = await asyncio.to_thread(_spans, await request.body(), encoding, type == _JSON)

    sender = (caller.token.tenant, caller.token.name, caller.chosen)
    runs = _open_traces.add(sender, spans, monotonic())
    events, faults = await asyncio.to_thread(_events, caller, services, runs)
    await send_all(caller, services, events)
    _open_traces.finish(sender, spans)

    tools = sum(span.operation == genai.EXECUTE_TOOL for span in spans)
    counts = {"run": len(events), "rejected": len(faults), "step": tools}
    for result, count in (counts | {"other": len(spans) - sum(counts.values())}).items():
        metrics.SPANS.labels(result).inc(count)
    answer = ExportTraceServiceResponse()
    if faults:
        answer.partial_success.rejected_spans = len(faults)
        answer.partial_success.error_message = faults[0]
    body = MessageToJson(answer) if type == _JSON else answer.SerializeToString()
    return Response(body, media_type=type)


def _spans(body: bytes, encoding: str, as_json: bool) -> list[Span]:
    body = bodies.decompressed(body, encoding, bodies.MAX_TRACE_BYTES)
    if as_json:
        bodies.check_values(body, otlp.MAX_VALUES)
    try:
        return otlp.read_spans(body, as_json=as_json)
    except Unreadable as error:
        raise HTTPException(413 if isinstance(error, otlp.TooLarge) else 400, str(error)) from None


def _events(
    caller: Caller, services: Services, runs: Sequence[tuple[Span, list[Span]]]
) -> tuple[list[tuple[Event, dict[str, bytes]]], list[str]]:
    """One bad run does not cost the batch: an exporter never sends a refused one again."""
    events, faults = [], []
    for run, inner in runs:
        fields = genai.run_result(run, inner, caller.agent.name if caller.agent else None)
        try:
            event = own_event(caller, services, fields)
        except Unreadable as error:
            faults.append(f"span {run.id}: {error}")
        except HTTPException as error:
            faults.append(f"span {run.id}: {error.detail}")
        else:
            events.append((event, tracing.carried(f"00-{run.trace}-{run.id}-01")))
    return events, faults
