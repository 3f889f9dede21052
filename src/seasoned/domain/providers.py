"""The roster's `providers` and `prices`."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field, JsonValue, StringConstraints, field_validator

from seasoned.domain.fields import AnyCase, Name, Tolerant

Caching = Literal["automatic", "key", "breakpoint", "cache_control"]

_HeaderName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_.-]+$")]
_HeaderValue = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[ -~]*$")]


class Provider(Tolerant):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    models: Name = Field(description="A shell-style pattern for model names.")
    base_url: str = Field(pattern=r"^https?://\S+$")
    api_key_env: Name | None = None
    parameters: dict[str, JsonValue] = Field(
        {}, description="Added to each request's body. Null leaves one of Seasoned's out."
    )
    headers: dict[_HeaderName, _HeaderValue] = Field({}, description="Sent with each request.")
    headers_env: dict[_HeaderName, Name] = Field(
        {}, description="Secret headers, each with the variable that holds its value."
    )
    caching: Annotated[Caching | None, AnyCase] = Field(
        None, description="How to ask for prompt caching. By default, as the host is known to need."
    )

    @field_validator("parameters")
    @classmethod
    def _not_reserved(cls, parameters: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if reserved := sorted(parameters.keys() & {"model", "messages", "stream"}):
            raise ValueError(f"{', '.join(reserved)} cannot be set")
        return parameters


class Price(Tolerant):
    """US dollars for a million tokens."""

    input: float = Field(ge=0, allow_inf_nan=False)
    output: float = Field(ge=0, allow_inf_nan=False)
    cached: float | None = Field(
        None, ge=0, allow_inf_nan=False, description="For input read from a cache; else `input`."
    )
