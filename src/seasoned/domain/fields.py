"""Field types that events, requests and the roster share."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    model_validator,
)

DEFAULT_TENANT = "default"


def _fold(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _digits(value: object) -> object:
    """48213 is "48213". A large float has lost digits, and could be another event's id."""
    if isinstance(value, float):
        if not (value.is_integer() and abs(value) < 2**53):
            raise ValueError("should be text or a whole number")
        return str(int(value))
    return str(value) if type(value) is int else value


def _in_utc(time: datetime) -> datetime:
    try:
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except OverflowError:
        raise ValueError("is out of range") from None


AnyCase = BeforeValidator(_fold)

NO_NUL = r"^[^\x00]*$"
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=NO_NUL)
]
_IdText = Annotated[str, StringConstraints(min_length=1, max_length=1000, pattern=NO_NUL)]
Identifier = Annotated[_IdText, BeforeValidator(_digits, json_schema_input_type=_IdText | int)]
NameOrNumber = Annotated[Name, BeforeValidator(_digits, json_schema_input_type=Name | int)]
UtcTime = Annotated[datetime, AfterValidator(_in_utc)]
"""UTC if it names no zone."""

Outcome = Literal["worked", "failed", "corrected", "partial"]
Review = Literal["unconfirmed", "repeated", "confirmed", "retired"]
Source = Literal["work", "decision", "refusal"]
Basis = Literal["staff", "observed", "claimed", "agent"]
Held = Literal["claimed", "challenger", "returning"]


def lower_keys(data: dict[Any, Any]) -> dict[str, Any]:
    """The entries that are not null, with their keys in lower case."""
    tidy = {str(key).lower(): value for key, value in data.items() if value is not None}
    # A key spelt exactly wins over an unknown one that differs only in case.
    return tidy | {key: data[key] for key in tidy if data.get(key) is not None}


class Tolerant(BaseModel):
    """Input written by others: unknown keys are ignored, null is absent, keys have any case."""

    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, data: Any) -> Any:
        return lower_keys(data) if isinstance(data, dict) else data
