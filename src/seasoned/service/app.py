"""The HTTP application."""

from importlib.metadata import version

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from seasoned.service import console, otlp_status, problems, urls
from seasoned.service.openapi import DescribedApi
from seasoned.service.routes import (
    doctor,
    events,
    experience,
    forgetting,
    lessons,
    masking,
    overview,
    pauses,
    playbook,
    publishing,
    regrade,
    retry,
    spend,
    tokens,
    traces,
)


def build(probes: APIRouter) -> FastAPI:
    """The routes alone. The process adds `ApiMiddleware` and the services."""
    app = DescribedApi(
        title="Seasoned",
        version=version("seasoned"),
        summary="Experience for a mesh of agents: recall it, review it, see what became of events.",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        # FastAPI's own spans and logs hold URLs and exceptions' messages.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        generate_unique_id_function=lambda route: route.name,
        dependencies=[Depends(urls.read_url)],
        exception_handlers={HTTPException: _refuse, RequestValidationError: _refuse},
    )
    for routes in (
        experience,
        lessons,
        playbook,
        masking,
        publishing,
        traces,
        events,
        retry,
        spend,
        overview,
        regrade,
        pauses,
        forgetting,
        tokens,
        doctor,
    ):
        app.include_router(routes.router)
    app.include_router(probes)
    app.include_router(console.router)
    app.add_middleware(urls.RouteOnRawPath)
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    return otlp_status.if_otlp(request, problems.answer(error))
