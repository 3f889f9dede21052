"""A private Postgres and Kafka: real servers on loopback, with no Docker."""

from importlib.util import find_spec

from seasoned.domain.errors import SeasonedError

if not all(map(find_spec, ("filelock", "platformdirs", "rattler"))):
    raise SeasonedError("Private servers need the `local` extra: pip install 'seasoned[local]'")

from seasoned.local.kafka import Kafka
from seasoned.local.postgres import Postgres

__all__ = ["Kafka", "Postgres"]
