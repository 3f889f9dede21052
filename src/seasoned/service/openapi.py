"""Completes the OpenAPI document: each route gets its errors, and an example as a curl command."""

import json
import shlex
from textwrap import indent
from typing import Any

from fastapi import FastAPI

from seasoned.service.bodies import TRACES_PATH
from seasoned.service.examples import EXAMPLES, PATH_VALUES, Example
from seasoned.service.problems import MEDIA_TYPE, Problem

_PROBLEM = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
_FORBIDDEN = {
    "agent": "The request is for another tenant or agent than the token's.",
    "operator": "The token is an agent's, or the request goes beyond its tenant.",
    "owner": "The token is not the owner's, or `X-Tenant` was sent.",
}
_EVERYWHERE = {
    401: "The token is missing, wrong or revoked.",
    422: "A value is wrong or missing, or a query parameter is unknown. `detail` names the field.",
    429: "The token is over its allowance, or the tenant over its share. Wait for `Retry-After`.",
    503: "Postgres or Kafka is out of reach. It is safe to send it again.",
}
_TOO_LARGE = {413: "The body is over a limit, which `detail` names."}
_PARAMETERS = {
    "agent_name": "The agent's name, now or before a rename.",
    "episode_id": "An episode's `id`.",
    "lesson_id": "A lesson's `id`.",
    "job_id": "A regrade's `id`.",
    "id": "The id that the event was sent with.",
    "name": "The token's name.",
    "query": "Words to search for.",
    "kind": "Only this kind of work.",
    "model": "Only this model's.",
    "agent": "Only this agent's.",
    "limit": "How many to give.",
    "offset": "How many to pass over first.",
}


class DescribedApi(FastAPI):
    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        schemas = document["components"]["schemas"]
        if "Problem" not in schemas:  # FastAPI keeps the document, so this is done once.
            schemas["Problem"] = Problem.model_json_schema()
            for unused in ("HTTPValidationError", "ValidationError"):
                schemas.pop(unused, None)
            for path, methods in document["paths"].items():
                for method, operation in methods.items():
                    _complete(method.upper(), path, operation)
        return document


def _complete(method: str, path: str, operation: dict[str, Any]) -> None:
    example = EXAMPLES.get(operation["operationId"])
    for parameter in operation.get("parameters", ()):
        if parameter["name"] in _PARAMETERS:
            parameter.setdefault("description", _PARAMETERS[parameter["name"]])
    if "security" in operation:
        # An OTLP error is a `Status`, in the encodings of the request.
        content = operation["requestBody"]["content"] if path == TRACES_PATH else _PROBLEM
        _add_errors(operation, example.errors if example else {}, content)
    if example:
        source = _curl(method, path, example, with_token="security" in operation)
        operation["x-codeSamples"] = [{"lang": "Shell", "label": "curl", "source": source}]
        if example.body is not None:
            operation["requestBody"]["content"]["application/json"]["example"] = example.body


def _add_errors(operation: dict[str, Any], own: dict[int, str], content: object) -> None:
    roles = [role for scheme in operation["security"] for some in scheme.values() for role in some]
    errors = _EVERYWHERE | {403: _FORBIDDEN[roles[0] if roles else "agent"]} | own
    errors |= _TOO_LARGE if "requestBody" in operation else {}
    described = {str(status): meaning for status, meaning in errors.items()}
    described["4XX"] = "Any other refusal. `detail` says why."
    responses = operation["responses"] | {
        status: {"description": meaning, "content": content}
        for status, meaning in described.items()
    }
    operation["responses"] = dict(sorted(responses.items()))


def _curl(method: str, path: str, example: Example, *, with_token: bool) -> str:
    address = path.format_map(PATH_VALUES) + f"?{example.query}" * bool(example.query)
    lines = [f'curl{f" -X {method}" * (method != "GET")} "$SEASONED_URL{address}"']
    if with_token:
        lines.append('-H "Authorization: Bearer $SEASONED_TOKEN"')
    if example.body is not None:
        lines.append('-H "Content-Type: application/json"')
        body = indent(json.dumps(example.body, indent=2), "  ").lstrip()
        lines.append(f"-d {shlex.quote(body)}")
    return " \\\n  ".join(lines)
