"""Field types that events, requests and the roster share."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, model_validator

DEFAULT_TENANT = "default"


def _fold(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_fold)

NO_NUL = r"^[^\x00]*$"
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=NO_NUL)
]
Identifier = Annotated[str, StringConstraints(min_length=1, max_length=1000, pattern=NO_NUL)]

Outcome = Literal["worked", "failed", "corrected", "partial"]
Review = Literal["unconfirmed", "repeated", "confirmed", "retired"]
Source = Literal["work", "decision", "refusal"]


class Tolerant(BaseModel):
    """Input written by others: unknown keys are ignored, null is absent, keys have any case."""

    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        tidy = {str(key).lower(): value for key, value in data.items() if value is not None}
        # A key spelt exactly wins over an unknown one that differs only in case.
        return tidy | {key: data[key] for key in tidy if data.get(key) is not None}
