"""Errors as RFC 9457 problems. None repeats a value from the request."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

import structlog
from aiokafka.errors import KafkaError
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from seasoned.domain.errors import Conflict, NotFound, Unreadable
from seasoned.service.turns import Busy
from seasoned.store.database import is_outage

MEDIA_TYPE = "application/problem+json"

_log = structlog.get_logger()
_STATUSES: dict[type[Exception], int] = {NotFound: 404, Conflict: 409, Unreadable: 422}
_SHOWN_PROBLEMS = 3
_MAX_FIELD_CHARS = 100


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


def _problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail)
    return JSONResponse(body.model_dump(), status, headers, MEDIA_TYPE)


def _describe(wrong: Mapping[str, Any]) -> str:
    field = ".".join(map(str, wrong["loc"][1:] or wrong["loc"]))
    return f"{field[:_MAX_FIELD_CHARS]}: {wrong['msg'].removeprefix('Value error, ')}"


def cause(error: Exception) -> str:
    """What a request would have been told, for a job that has outlived its request."""
    return Problem.model_validate_json(bytes(answer(error).body)).detail


def answer(error: Exception) -> JSONResponse:
    if isinstance(error, HTTPException):
        return _problem(error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        return _problem(422, "; ".join(map(_describe, error.errors()[:_SHOWN_PROBLEMS])))
    if isinstance(error, Busy):
        return _problem(429, str(error), {"Retry-After": "1"})
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return _problem(status, str(error))
    if isinstance(error, KafkaError) or is_outage(error):
        what = "Kafka" if isinstance(error, KafkaError) else "Postgres"
        _log.warning("request_unserved", dependency=what, error=type(error).__name__)
        return _problem(503, f"{what} cannot be reached; try again", {"Retry-After": "2"})
    _log.error("request_broke", exc_info=error)
    return _problem(500, "the service's log says where this went wrong")
