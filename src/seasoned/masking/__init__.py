"""Text in, text out: replaces what is private with a label such as `[email]`."""

from seasoned.masking.found import Found
from seasoned.masking.masker import Masker
from seasoned.masking.redaction import Redaction, fingerprint
from seasoned.masking.stored_forms import fingerprints

__all__ = ["Found", "Masker", "Redaction", "fingerprint", "fingerprints"]
