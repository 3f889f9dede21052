import json
from dataclasses import asdict

import pytest

from seasoned.domain.errors import SeasonedError
from seasoned.domain.masking_rules import Masking
from seasoned.masking import Masker, Redaction, fingerprint, fingerprints

SALT = b"one database"


def redacting(*texts, **rules):
    stored = [json.dumps(asdict(fingerprint(text, SALT))) for text in texts]
    return Masker(Masking(**rules), [Redaction(**json.loads(row)) for row in stored], SALT)


@pytest.mark.parametrize(
    ("given", "text", "expected"),
    [
        ("Ana Ruiz", "ask ANA\n  ruiz, or anaruiz", "ask [redacted], or [redacted]"),
        ("张伟", "请告诉张 伟这件事", "请告诉[redacted]这件事"),
        ("Weißstraße 4", "in der WEISSSTRASSE ４!", "in der [redacted]!"),
        ("José", "Jose\u0301 and Jos\\u00e9", "[redacted] and [redacted]"),
        ("김민수", "김민수님께", "[redacted]님께"),
        ("Mark", "Mark went to market", "[redacted] went to market"),
        (
            "the long and winding road that leads to your door",
            "The long and winding road that leads to my door",
            None,
        ),
        ("Ana at [email]", "ask Ana at [email] now", "ask [redacted] now"),
        ("redacted", "[redacted]", None),
    ],
)
def test_a_text_is_found_whatever_its_case_and_spacing(given, text, expected):
    assert redacting(given).redact(text) == (expected or text)


def test_redact_masks_nothing_else():
    assert redacting("Ana Ruiz").redact("Ana Ruiz, jo@example.com") == "[redacted], jo@example.com"


def test_masking_applies_redactions_even_to_an_exception():
    masker = redacting("Ana Ruiz", exceptions=["Ana Ruiz"])
    assert masker.mask("Ana Ruiz, jo@example.com") == "[redacted], [email]"
    assert masker.mask_fields({"input": {"Ana Ruiz": ["ana ruiz"]}})[0] == {
        "input": {"[redacted]": ["[redacted]"]}
    }


def test_a_redaction_holds_no_text_and_needs_its_salt():
    redaction = fingerprint("Ruiz", SALT)
    assert "ruiz" not in repr(redaction).lower()
    assert redaction.digest != fingerprint("Ruiz", b"another").digest
    assert Masker(redactions=[redaction], salt=b"another").redact("Ruiz") == "Ruiz"


@pytest.mark.parametrize("text", ["", " \n", "a b c", "张"])
def test_a_blank_or_short_text_is_refused(text):
    with pytest.raises(SeasonedError, match="too short"):
        fingerprint(text, SALT)


def redacting_all_forms(text):
    return Masker(redactions=fingerprints(text, SALT, Masker()), salt=SALT)


DIVORCE = "Call Ana Ruiz about the divorce"
LONG = "She told us about her illness, " + "and how it came back in the spring, " * 12


@pytest.mark.parametrize(
    ("typed", "stored", "expected"),
    [
        (DIVORCE, "Then: Call [name] about the divorce.", "Then: [redacted]."),
        (DIVORCE, "Call [name 1] [name 2]\n  about the divorce", "[redacted]"),
        (DIVORCE, "Please call [name] about the div…", "Please [redacted]…"),
        (DIVORCE, "call_[name]_about_the_divorce", "[redacted]"),
        (DIVORCE, "call_ana_ruiz_about_the_divorce", "[redacted]"),
        (DIVORCE, "Call [name] about the delivery", None),
        (DIVORCE, "Call the office about the div…", None),
        ("In rehab until May 21", "In rehab until [date 2 = date 1 + 6d]!", "[redacted]!"),
        ("Will is getting a divorce", "[name] is getting a divorce", "[redacted]"),
        (LONG, LONG[:299].strip() + "…", "[redacted]…"),
        (
            'He said "bankrupt"\nin Köln 😀',
            json.dumps('He said "bankrupt"\nin Köln 😀'),
            '"[redacted]"',
        ),
        ('He said \\"bankrupt\\"', 'He said "bankrupt"', "[redacted]"),
        ("Ana Ruiz", "Ask [name] first", None),
        ("order 58113", "Refund order [reference]", None),
    ],
)
def test_a_text_is_found_as_it_was_stored(typed, stored, expected):
    masker = redacting_all_forms(typed)
    assert masker.redact(stored) == masker.mask(stored) == (expected or stored)


def test_a_text_is_found_wherever_it_was_cut_after_its_first_words():
    masker = redacting_all_forms(LONG)
    assert {masker.redact(f"{LONG[:size].strip()}…") for size in range(16, 300)} == {"[redacted]…"}


def test_a_redaction_that_an_earlier_release_stored_still_works():
    stored = Redaction(12, 342, "3463f55433f9a08c3b2a5ad47a6453f19390a7984f5122a4ba552d5e37fae0f1")
    assert Masker(redactions=[stored], salt=SALT).redact("ask Ana at [email]") == "ask [redacted]"
