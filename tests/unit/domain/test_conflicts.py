"""What contradicts what on its face, with no judge."""

import pytest

from seasoned.domain.conflicts import contradict, patterns, terms_differ
from seasoned.domain.words import wording


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Refund opened boxes.", "Never refund opened boxes"),
        ("Always ask for a receipt.", "Don’t ask for a receipt."),
        ("A gift card needs a receipt.", "A gift card does not need a receipt."),
        ("Over 500 needs a manager.", "Over 1,000 needs a manager."),
        ("Answer within 2 hours.", "Answer within two days."),
        ("Give a 10% discount.", "Give a 12.5% discount."),
        ("Allow 3 attempts.", "Allow 5 attempts."),
        ("Ab 500 € entscheidet die Leitung.", "Ab 300 € entscheidet die Leitung."),
        ("超过500元需要经理批准", "超过300元需要经理批准"),
    ],
)
def test_a_negation_or_one_amount_contradicts(one, other):
    assert contradict(one, other)
    assert contradict(other, one)
    assert set(patterns(one)) & set(patterns(other))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Refund opened boxes.", "refund opened boxes"),
        ("Over 1000 needs a manager.", "Over 1,000 needs a manager."),
        ("Tier 2 goes to billing.", "Tier 3 goes to billing."),
        ("Refund over 100 within 7 days.", "Refund over 500 within 30 days."),
        ("Refund orders under 100.", "Never refund orders under 10."),
        ("Never refund glassware.", "Refund lamps."),
        ("Retry 429 responses with backoff.", "Retry 503 responses with backoff."),
        ("Send form 12 by post.", "Send form 14 by post."),
        ("Connect over https.", "Never connect over http."),
        ("Use gcc for C++ files.", "Do not use gcc for C files."),
        ("Run rm -r there.", "Never run rm -R there."),
        ("Commit with --verify.", "Commit with --no-verify."),
        ("[name] may approve up to 500 EUR.", "[name] may approve up to 5000 EUR."),
        ("Refund [reference] unseen.", "Never refund [reference] unseen."),
    ],
)
def test_other_differences_leave_both(one, other):
    assert not contradict(one, other)


def test_a_decision_has_other_terms_with_another_number_or_a_new_condition():
    assert terms_differ("Yes, up to 500.", "Yes, up to 50.")
    assert terms_differ("Approves refunds.", "Approves refunds only with a receipt.")
    assert not terms_differ("Yes, up to 500.", "Fine for up to 500.00")


def test_lessons_that_differ_in_two_amounts_are_not_even_compared():
    fares = (f"A fare of {600 + n}.40 EUR is above the credit of {n}.15 EUR" for n in range(200))
    found = [pattern for fare in fares for pattern in patterns(fare)]
    assert len(set(found)) == len(found) == 600


def test_words_are_the_same_but_for_spacing_the_first_letter_and_the_close():
    assert wording("Use git branch -d.") == wording(" use  git\nbranch -d!")
    assert wording("Use git branch -d.") != wording("Use git branch -D.")
    assert wording("Run git add .") != wording("Run git add")
