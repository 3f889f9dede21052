"""The roster's `masking` section."""

from typing import Annotated

import regex
from pydantic import AfterValidator, ConfigDict, Field

from seasoned.domain.fields import AnyCase, Tolerant


def _compiles(pattern: str) -> str:
    try:
        if regex.fullmatch(pattern, ""):
            raise ValueError("the pattern matches empty text")
    except regex.error as error:
        raise ValueError(f"not a regular expression: {error}") from None
    return pattern


Pattern = Annotated[str, AfterValidator(_compiles)]


class MaskPattern(Tolerant):
    model_config = ConfigDict(extra="forbid")

    pattern: Pattern
    label: Annotated[str, Field(pattern=r"^[a-z][a-z_]{0,29}$"), AnyCase] = "reference"


class Masking(Tolerant):
    """An unknown key is refused: a misspelt one would leave private text unmasked."""

    model_config = ConfigDict(extra="forbid")

    names: bool = Field(True, description="Look for names and street addresses in prose.")
    patterns: list[MaskPattern] = []
    exceptions: list[Pattern] = []
