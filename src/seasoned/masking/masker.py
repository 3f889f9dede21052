"""Masks a text, or all the fields of an event together."""

import re
from collections.abc import Sequence
from typing import Any

from seasoned.domain.roster import Masking
from seasoned.masking.redaction import Redaction, redact

_RULES = {
    "email": r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+",
    "date": r"\b\d{4}-\d\d-\d\d\b",
    "phone": r"\+\d[\d ()-]{7,18}\d",
    "reference": r"#?\b[A-Za-z_-]{0,30}\d{5,}\b",
}
_ANY = re.compile("|".join(f"(?P<{label}>{rule})" for label, rule in _RULES.items()))


class Found:
    """The private values of one event."""


class Masker:
    def __init__(
        self,
        rules: Masking = Masking(),  # noqa: B008
        redactions: Sequence[Redaction] = (),
        salt: bytes = b"",
    ) -> None:
        self._redactions, self._salt = redactions, salt

    def mask(self, text: str, found: Found | None = None) -> str:
        return _ANY.sub(lambda match: f"[{match.lastgroup}]", self.redact(text))

    def mask_fields(
        self, fields: dict[str, Any], known: Found | None = None
    ) -> tuple[dict[str, Any], Found]:
        def walk(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: walk(item) for key, item in value.items()}
            if isinstance(value, list):
                return [walk(item) for item in value]
            return self.mask(value) if isinstance(value, str) else value

        return walk(fields), Found()

    def redact(self, text: str) -> str:
        return redact(text, self._redactions, self._salt)
