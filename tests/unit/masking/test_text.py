"""Each line marks what must go as ⟦label:value⟧. All the rest must stay as it is."""

import re

import pytest

from seasoned.masking import Masker

MARK = re.compile(r"⟦(\w+):(.*?)⟧", re.DOTALL)


def check(line):
    assert Masker().mask(MARK.sub(r"\2", line)) == MARK.sub(r"[\1]", line)


@pytest.mark.parametrize(
    "line",
    [
        "请联系⟦email:lin@example.com⟧",
        "Write to <⟦email:a+b@ex.co.uk⟧> or ⟦email:o'brien@example.ie⟧.",
        "⟦email:иван@пример.рф⟧ пишет",
        "try ⟦email:jo [at] example [dot] com⟧ or ⟦email:kim.lee@intranet⟧",
        "https://x.example/u?to=⟦email:jo%40example.com⟧&page=2",
        r"Regards,\n⟦email:j\u00fcrgen@example.org⟧",
        "⟦email:ops dot lead at example dot com⟧ or ⟦email:j.doe @ example.com⟧, sold @ shop.com",
        "⟦email:jo\u200b@exam\u200bple.com⟧ wrote",
    ],
)
def test_email_addresses_are_masked(line):
    check(line)


@pytest.mark.parametrize(
    "line",
    [
        "Call ⟦phone:+44 20 7946 0958⟧ 3 times before giving up",
        "Reach me at ⟦phone:415.555.0132⟧ after 17:30",
        "Try ⟦phone:+1 (415) 555-0132 x204⟧ or ⟦phone:(02) 5550 4000⟧",
        "Rückruf unter ⟦phone:0171 / 555 01 99⟧, ab 14 Uhr",
        "電話は⟦phone:０９０ー１２３４ー５６７８⟧です",
        "هاتفي ⟦phone:٠٥٥١٢٣٤٥٦٧⟧",
        "toll-free ⟦phone:800-550-1200⟧",
        "tel. ⟦phone:612 345 678⟧",
    ],
)
def test_phone_numbers_are_masked(line):
    check(line)


@pytest.mark.parametrize(
    "line",
    [
        "born ⟦date:3rd of March 1985⟧, due ⟦date:March 3rd⟧, shipped on ⟦date:5/12⟧",
        "⟦date:2024-05-20T10:00:00Z⟧ and ⟦date:20-May-2024⟧ and ⟦date:20MAY24⟧",
        "Lieferung am ⟦date:15.03.⟧ oder ⟦date:3. März 2025⟧",
        "Доставка ⟦date:15 марта 2024⟧, dostawa ⟦date:5 października⟧",
        "⟦date:令和6年3月4日⟧と⟦date:二〇二四年三月八日⟧",
        "ngày ⟦date:5 tháng 3 năm 2024⟧, วันที่ ⟦date:15 มกราคม 2567⟧",
        "في ⟦date:٥ كانون الثاني ٢٠٢٤⟧",
        "zapłacono ⟦date:12.III.2024⟧",
        "on the ⟦date:twenty-first of June⟧",
    ],
)
def test_dates_are_masked(line):
    check(line)


@pytest.mark.parametrize(
    "line",
    [
        "Refund orders ⟦reference:58113⟧, ⟦reference:58114⟧ and ⟦reference:58115⟧ for 30000 each",
        "My order, ⟦reference:77120⟧, is late; see request ⟦reference:173⟧",
        "/search?q=order+⟦reference:58113⟧+refund",
        "ticket #⟦reference:42⟧ is the #1 priority",
        "booking ⟦reference:XKCDQP⟧ replaces ⟦reference:K9PQ2L⟧",
        "tracking ⟦reference:1Z 999 AA1 01 2345 6784⟧",
        "see https://x.example/tickets/⟦reference:5521⟧?page=2",
        "paid with store_card_⟦reference:4410927⟧",
        "订单⟦reference:45821⟧，20元已退，超过10000需要审批",
        "⟦reference:58113⟧ numaralı sipariş 1500 TL",
        "Rechnung Nr. ⟦reference:2024/117⟧ über 12.500",
        "ऑर्डर ⟦reference:४५८२१⟧ की राशि १२५०० है",
    ],
)
def test_order_and_reference_numbers_are_masked(line):
    check(line)


@pytest.mark.parametrize(
    "line",
    [
        "Mein Passwort lautet ⟦credential:Sonnenblume⟧.",
        'The Wi-Fi password is "⟦credential:open sesame⟧".',
        "My temporary password, ⟦credential:Xy7!kq⟧, has expired",
        "我的密码是⟦credential:abc123456⟧，验证码是⟦credential:482913⟧，5分钟内有效",
        "⟦credential:482913⟧ is your verification code. Use ⟦credential:B$ky77⟧ as the password",
        "CVV ⟦credential:123⟧",
        "postgres://app:⟦credential:s3/cr3t⟧@db.internal:5432/shop",
        "Server=db;Password=⟦credential:p@ss⟧;Database=shop",
        "curl -u admin:⟦credential:letmein⟧ -H 'X-Api-Key: ⟦credential:abcdefghijklmnop⟧'",
        "run it with --password ⟦credential:letmein⟧ -h db",
        "sent Bearer ⟦credential:abcDEF123456xyz⟧ twice",
        "got ⟦credential:eyJub3QiOiJyZWFsIn0.eyJhIjoxfQ.c2ln⟧ and ⟦credential:sk-madeUpForATest1⟧",
        "⟦credential:-----BEGIN PRIVATE KEY-----\nbm90IGEga2V5\n-----END PRIVATE KEY-----⟧ leaked",
        "cut short: ⟦credential:-----BEGIN RSA PRIVATE KEY-----\nbm90IGEga⟧",
    ],
)
def test_credentials_are_masked(line):
    check(line)


@pytest.mark.parametrize(
    "line",
    [
        "charged ⟦card:4111-1111-1111-1111⟧ twice; the other is ending in ⟦card:4242⟧",
        "⟦iban:DE89 3704 0044 0532 0130 00⟧ 500 EUR, ⟦iban:NO93 8601 1117 947⟧",
        "to ⟦iban:AT61 1904 3002 3457 3201⟧ EUR 500",
        "we got ⟦id:536-90-4399⟧ and ⟦id:12345678Z⟧ and ⟦id:123.456.789-09⟧",
        "hetu ⟦id:131052-308T⟧",
        "NINO ⟦id:QQ 12 34 56 C⟧",
        "身份证⟦id:11010519491231002X⟧已核对",
    ],
)
def test_cards_ibans_and_national_ids_are_masked(line):
    check(line)


@pytest.mark.parametrize(
    "line",
    [
        '{"customer": {"name": "⟦name:Ana Ruiz⟧", "address": {"state": "⟦address:TX⟧"}}, "n": 2}',
        '{"items": [{"name": "Desk Lamp", "price": 20}], "amount": 12345678, "state": "open"}',
        "{'first_name': '⟦name:Ana⟧', 'order_ids': ['⟦reference:abc⟧', ⟦reference:7⟧], 'n': 2}",
        r'"{\"last_name\": \"⟦name:M\u00fcller⟧\", \"city\": \"⟦address:Gra⟧',
        '{"note": "{\\"reservation_id\\": \\"⟦reference:qwerty⟧\\"}", "name": "get_user"}',
        "<dob>⟦date:1 2 1990⟧</dob><amount>12345678</amount>",
        "lookup(last_name='⟦name:O'Neil⟧', limit=5)",
    ],
)
def test_a_key_inside_a_string_says_what_its_value_is(line):
    check(line)


@pytest.mark.parametrize(
    "line",
    [
        "a limit of 1 250 000 IDR",
        "Rs. 1500000, ₹15,00,000, Rp 2.500.000, CHF 1'250'000, 1.250,00 € and $1000-2500",
        "approve up to 1234567; the budget is 9876543; the tax is 12500",
        "order 250 widgets; invoices above 12750 need review",
        "3 out of 5 customers; tier 2 may approve; 10 days ago; 3/4 cup; 24/7 support",
        "between 10000-20000 or 2019-2024, from 08:00-17:00, at 0.00001234 BTC",
        "retry on 502/503/504 after 30000 ms, or 1048576 bytes",
        "Python 3.11.7, Chrome 120.0.6099.109, RFC 7231, CVE-2024-12345, error code 50012",
        "SHA-256, UTF-8, COVID-19, GPT-4o, OAuth2, 256GB, 1920x1080, Q3-2024, react@18.2.0",
        "The password is expired. Passwords need 12 characters; the token limit is 128000.",
        "Das Passwort ist abgelaufen. PIN must be 4 digits. Basic Economy is final.",
        "单笔限额50000，退款1280000已到账",
        "iPhone 15 Pro, 12th Gen, 2345678 US dollars",
        "ticket SLA 4 hours, order MOQ 500",
        '{"auth": "failed", "session": "morning", "customer": "我的订单还没有到"}',
        "It failed with code 137, response code 503, and the request 404s or the request 504 hung",
        "PostgreSQL 16.10.12 on 5.15.0-1034, with a buffer of 16777216 kept for 2592000",
        "claims > 2500 and tickets 365+ days old; 請求書は1499990を超えると",
        "open 0900-1730 or 9.00-17.30; refund on 1/2 of the items",
        "The API key allows 10000/day, and 3600 is the token lifetime",
        "Order DENIED; ORDER STATUS UPDATE",
    ],
)
def test_amounts_quantities_and_public_names_stay(line):
    check(line)


def test_a_value_is_masked_again_where_nothing_announces_it():
    check("Ticket ⟦reference:7741⟧ is new. Was ⟦reference:7741⟧ paid? It cost $7741.")


def test_nul_and_lone_surrogates_pass_through():
    check("paid\0twice \ud800 by ⟦email:jo@example.com⟧ \\ud800")
