"""Errors as OTLP's exporters read them: a `Status`, encoded like the request."""

from google.protobuf.json_format import MessageToJson
from google.protobuf.message import Message
from google.rpc import code_pb2, status_pb2  # type: ignore[import-untyped]
from starlette.requests import Request
from starlette.responses import Response

from seasoned.service.bodies import TRACES_PATH
from seasoned.service.problems import Problem

JSON, PROTOBUF = "application/json", "application/x-protobuf"

_CODES = {
    401: code_pb2.UNAUTHENTICATED,
    403: code_pb2.PERMISSION_DENIED,
    429: code_pb2.RESOURCE_EXHAUSTED,
    500: code_pb2.INTERNAL,
    503: code_pb2.UNAVAILABLE,
}


def content_type(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


def encoded(request: Request, message: Message, status: int = 200) -> Response:
    if content_type(request) == JSON:
        return Response(MessageToJson(message), status, media_type=JSON)
    return Response(message.SerializeToString(), status, media_type=PROTOBUF)


def if_otlp(request: Request, problem: Response) -> Response:
    """The problem as a `Status` on the route for traces, and as it is on any other."""
    if request.scope["path"] != TRACES_PATH:
        return problem
    code = _CODES.get(problem.status_code, code_pb2.INVALID_ARGUMENT)
    detail = Problem.model_validate_json(bytes(problem.body)).detail
    response = encoded(request, status_pb2.Status(code=code, message=detail), problem.status_code)
    for name, value in problem.headers.items():
        response.headers.setdefault(name, value)
    return response
