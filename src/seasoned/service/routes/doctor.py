"""`seasoned doctor`'s checks, made with the service's own settings."""

from fastapi import APIRouter
from pydantic import BaseModel

from seasoned.admin import doctor
from seasoned.admin.findings import Finding
from seasoned.service.access import Owner, Service

router = APIRouter(prefix="/api", tags=["overview"])


class Checks(BaseModel):
    checks: list[Finding]


@router.post("/doctor")
async def check_setup(_: Owner, services: Service) -> Checks:
    """Check this service's roster, Kafka, models and embedder. Each model gets one tiny call."""
    settings, embedder = services.context.settings, services.embedding.state
    return Checks(checks=await doctor.check_setup(settings, embedder))
