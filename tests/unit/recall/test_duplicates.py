"""Which lessons are near-duplicates."""

import pytest

from seasoned.recall.duplicates import gist


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ask for a photo of the damage.", "always ask for a photo of damage!"),
        ("Ask for a photo before refunding.", "Before refunding, request a picture."),
        ("Refunds over 500 need a manager.", "A refund above 500 requires a manager"),
        ("Never refund opened parcels.", "Don\u2019t refund an opened parcel."),
        ("CHECK THE RECEIPT", "Please verify the receipt."),
        ("Check the Receipt.", "Check the receipt."),
        ("退款需要经理批准。", "退款需要经理批准"),
    ],
)
def test_the_same_advice_in_nearly_the_same_words_is_one(one, other):
    assert gist(one) == gist(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Over 500 needs a manager.", "Over 300 needs a manager."),
        ("Allow 1.5 days.", "Allow 15 days."),
        ("Keep it at -5 degrees.", "Keep it at 5 degrees."),
        ("Offer 5% off.", "Offer $5 off."),
        ("Escalate if total > 500.", "Escalate if total < 500."),
        ("Wait two days.", "Wait three days."),
        ("Refund opened boxes.", "Never refund opened boxes."),
        ("Ship with insurance.", "Ship without insurance."),
        ("You can refund it.", "You can't refund it."),
        ("Send it to Williams.", "Send it to William."),
        ("Use plan A first.", "Use the plan first."),
        ("Use C# here.", "Use C here."),
        ("Refund visa cards at once.", "Refund amex cards at once."),
        ("Refund before you ask.", "Ask before you refund."),
        ("Call before refunding.", "Call after refunding."),
        ("退款需要批准", "退款不需要批准"),
        ("The.", "A."),
        ("Delete it with git branch -d.", "Delete it with git branch -D."),
        ("Pass -force.", "Pass --force."),
        ("Pass --tag.", "Pass --tags."),
        ("Use C++ here.", "Use C here."),
        ("Call the API over https.", "Call the API over http."),
        ("Use an ldaps address.", "Use an ldap address."),
        ("Set order_id first.", "Set order_ids first."),
        ("Set userId first.", "Set userid first."),
        ("Read the .env file.", "Read the env file."),
        ("Run git add . first", "Run git add first"),
        ("Use the locale en-US.", "Use the locale en-us."),
    ],
)
def test_another_amount_name_negation_or_order_is_another_lesson(one, other):
    assert gist(one) != gist(other)
