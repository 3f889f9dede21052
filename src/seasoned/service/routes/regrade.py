"""Regrade, at once or as a job to poll, and the reports that are kept."""

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Header, Path
from fastapi.responses import JSONResponse, Response
from pydantic import BaseModel, ConfigDict, Field, StrictBool, computed_field

from seasoned.domain.errors import Conflict, NotFound
from seasoned.domain.fields import Identifier
from seasoned.review.regrade import Regrade, RegradeReport, apply
from seasoned.service import problems
from seasoned.service.access import Owner, Paging, Service
from seasoned.store import jobs
from seasoned.store.jobs import JobState
from seasoned.store.queries import Pool

router = APIRouter(prefix="/api/experience/regrade", tags=["regrade"])

_TOUCH_EVERY = 5

JobId = Annotated[Identifier, Path()]
_Run = Coroutine[None, None, RegradeReport]


class RegradeOrder(BaseModel):
    model_config = ConfigDict(extra="forbid")

    dry_run: StrictBool = True


class Job(BaseModel):
    id: str
    state: JobState
    created: datetime
    by: str | None = Field(description="The name of the token that started it.")
    dry_run: bool
    stale: bool = Field(description="Whether a lesson of this dry run has changed since.")
    report: RegradeReport | None = None
    error: str | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def url(self) -> str:
        return f"{router.prefix}/{self.id}"


class Jobs(BaseModel):
    jobs: list[Job] = Field(description="The newest first. Their reports' `actions` are empty.")
    total: int


@router.post(
    "",
    response_model=RegradeReport,
    responses={202: {"model": Job, "description": "Poll the URL in `Location`."}},
)
async def regrade(
    caller: Owner,
    services: Service,
    response: Response,
    order: RegradeOrder | None = None,
    prefer: Annotated[str, Header(description="`respond-async` answers at once.")] = "",
) -> RegradeReport | Response:
    """Put the live lessons that no person has confirmed to `manager.model`.

    The report is kept at the address in `Content-Location`, or in `Location` with a 202.
    If no call to the model got a verdict, it has an `error`, and the job is `failed`.
    """
    dry_run = order is None or order.dry_run
    run = Regrade(services.context, services.judges, services.embedding, dry_run=dry_run)
    id = await jobs.start(services.pool, caller.token.name, dry_run=dry_run)
    job = await read_job(caller, services, id)
    if "respond-async" not in prefer.lower():
        response.headers["Content-Location"] = job.url
        return await _run_and_keep(services.pool, id, run.run())
    task = asyncio.create_task(_in_background(services.pool, id, run.run()))
    services.jobs.add(task)
    task.add_done_callback(services.jobs.discard)
    headers = {"Location": job.url, "Preference-Applied": "respond-async"}
    return JSONResponse(job.model_dump(mode="json"), 202, headers)


@router.get("")
async def list_regrades(caller: Owner, services: Service, page: Paging) -> Jobs:
    """The regrades of the last 90 days. Removing data, as `forget` does, drops them all."""
    found, total = await jobs.listed(services.pool, *page)
    return Jobs(jobs=[Job(**one) for one in found], total=total)


@router.get("/{job_id}", summary="Read Regrade")
async def read_job(caller: Owner, services: Service, job_id: JobId) -> Job:
    """A regrade's state, and its report once it is done."""
    found = await jobs.find(services.pool, job_id)
    if found is None:
        raise NotFound("there is no such regrade")
    return Job(**found)


@router.post("/{job_id}/apply")
async def apply_regrade(caller: Owner, services: Service, job_id: JobId) -> RegradeReport:
    """Carry out a dry run as it was shown, with no model call. A lesson that changed is kept."""
    preview = await read_job(caller, services, job_id)
    if not (preview.state == "done" and preview.dry_run and preview.report):
        raise Conflict("only a dry run that is done can be applied")
    id = await jobs.start(services.pool, caller.token.name, dry_run=False)
    return await _run_and_keep(services.pool, id, apply(services.context, preview.report))


async def _in_background(pool: Pool, id: str, run: _Run) -> None:
    with suppress(Exception):  # The job holds the cause.
        await _run_and_keep(pool, id, run)


async def _run_and_keep(pool: Pool, id: str, run: _Run) -> RegradeReport:
    running = asyncio.create_task(run)
    try:
        while not (await asyncio.wait([running], timeout=_TOUCH_EVERY))[0]:
            with suppress(Exception):  # An outage that lasts fails the regrade itself.
                await jobs.touch(pool, id, "running")
        report = running.result()
        await jobs.touch(pool, id, "failed" if report.error else "done", report, report.error)
    except Exception as error:
        with suppress(Exception):  # Left untouched, it counts as failed all the same.
            await jobs.touch(pool, id, "failed", error=problems.cause(error))
        raise
    finally:
        running.cancel()
    return report
