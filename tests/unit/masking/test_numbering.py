import re
from datetime import date, timedelta

import pytest
from babel.dates import format_date

from seasoned.masking import Masker

MASKER = Masker()
EVENT = {
    "input": "Move order #W5811390 from 2025-03-08 to 2025-03-09 and tell jo@example.com",
    "steps": [{"action": "move", "input": {"order_id": "W5811390", "day": "2025-03-08"}}],
    "output": "Told JO@example.com and lin@example.com",
}


def test_equal_values_get_equal_numbers_in_all_fields():
    masked, _ = MASKER.mask_fields(EVENT, numbered=True)
    assert masked == {
        "input": "Move order #[reference 1] from [date 1] to [date 2 = date 1 + 1d]"
        " and tell [email 1]",
        "steps": [{"action": "move", "input": {"order_id": "[reference 1]", "day": "[date 1]"}}],
        "output": "Told [email 1] and [email 2]",
    }


def test_masking_again_keeps_the_numbers_and_gives_a_new_value_a_new_one():
    masked, _ = MASKER.mask_fields(EVENT, numbered=True)
    assert MASKER.mask_fields(masked)[0] == masked
    again, _ = MASKER.mask_fields({"title": "Due 2026-01-05", **masked}, numbered=True)
    assert again == {"title": "Due [date 3]", **masked}


def test_without_its_numbers_a_text_is_the_plainly_masked_one():
    numbered, plain = (MASKER.mask_fields(EVENT, numbered=flag)[0] for flag in (True, False))
    assert MASKER.plain(numbered["input"]) == plain["input"]


def numbered(text, now="The current time is 2024-05-15 15:00:00 EST."):
    fields, _ = MASKER.mask_fields({"input": text, "context": now}, numbered=True)
    assert MASKER.mask_fields(fields, numbered=True)[0] == fields
    return fields["input"]


@pytest.mark.parametrize(
    "spelling",
    [
        *("May 21", "May 21, 2024", "2024-05-21", "05/21/2024", "21.05.2024", "5/21/24"),
        *("21st of May", "twenty-first of May", "21-May-24", "21 V 2024", "May 21 of 2024"),
        *("Tuesday, May 21", "Tue 21 May 2024", "May 21 (Tuesday)", "Dienstag, den 21. Mai"),
        *("五月二十一日", "5月21日(火)", "令和6年5月21日", "21 พฤษภาคม 2567"),
    ],
)
def test_a_day_has_one_label_however_it_is_spelt(spelling):
    label = "[date 2 = date 1 + 6d]"
    assert numbered(f"{spelling}; 2024-05-21") == f"{label}; {label}"


@pytest.mark.parametrize(
    "locale", ["en", "de", "fr", "es", "pt", "it", "nl", "pl", "ru", "ja", "ko"]
)
def test_each_month_is_read_in_full_and_leaves_no_weekday_or_year(locale):
    for days in range(17, 365, 29):
        written = format_date(date(2024, 5, 15) + timedelta(days), "full", locale)
        assert numbered(written) == f"[date 2 = date 1 + {days}d]"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("booked 2024-05-14T16:03:00", "booked [-1]T16:03:00"),
        ("May 20th or 21st", "[+5] or [+6]"),
        ("May 20-23, 2024", "[+5]-[+8]"),
        ("May 21. Yes, the 21st.", "[+6]. Yes, the [+6]."),
        ("05/06/2024 and 05/20/2024", "[-9] and [+5]"),
        ("05/06/2024 and 20/05/2024", "[+21] and [+5]"),
        ("05/06/2024", "[date 2]"),
        ("2025-03-01 and 2026-01-01", "[+290] and [+596]"),
        ("2019-01-01", "[date 2]"),
        ('{"created": 1715871600}', '{"created": [+1]}'),
        ("sometime in May", "sometime in [date 2]"),
        ('{"dob": "2024-01-03"} 3 January 2024', '{"dob": "[date 2]"} [date 2]'),
        ("born on 1990-04-05; 1990-05-01", "born on [date 2]; [date 3]"),
        ("name,dob\nAna,2024-01-03", "name,dob\n[name 1],[date 2]"),
    ],
)
def test_a_label_tells_the_days_since_the_current_time(text, expected):
    assert re.sub(r"date \d+ = date 1 ([+-]) (\d+)d", r"\1\2", numbered(text)) == expected


def test_days_with_no_year_are_counted_across_the_new_year():
    assert numbered("Dec 28 to Jan 3", now="") == "[date 1] to [date 2 = date 1 + 6d]"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("+1 415 555 0132, (415) 555-0132", "[phone 1], [phone 1]"),
        ("020 7946 0958 or +44 (0) 20 7946 0958", "[phone 1] or [phone 1]"),
        ("+44 20 7946 0958 or +49 20 7946 0958", "[phone 1] or [phone 2]"),
        ("jo at example dot com, JO@example.com", "[email 1], [email 1]"),
        ("j.o@example.com, jo@example.com", "[email 1], [email 2]"),
        ("Ask Ana Ruiz. Thanks, Ana", "Ask [name 1] [name 2]. Thanks, [name 1]"),
    ],
)
def test_other_values_are_equal_however_they_are_spelt(text, expected):
    assert numbered(text) == expected
    assert MASKER.plain(expected) == MASKER.mask(text)


def test_a_key_has_the_number_of_its_value():
    cards = {"gift_card_7480005": 1, "gift_card_1955700": "gift_card_7480005"}
    assert numbered(cards) == {
        "gift_card_[reference 1]": 1,
        "gift_card_[reference 2]": "gift_card_[reference 1]",
    }


@pytest.mark.parametrize(
    "label",
    [
        *("[date 2 = date 1 + 6d]", "[date 2 = date 1 - 1d]T09:12:33", "[date 1 + 6d 3h]"),
        *("[Date 2 = date 1 + 6 days]", "[date 2=date 1−6d]", "date 2 = date 1 + 6d"),
    ],
)
def test_a_label_that_a_model_repeats_becomes_plain(label):
    assert MASKER.plain(MASKER.mask(f"Not after {label}.")) == "Not after [date]."
