"""What comes back for a query, with the default model and with none."""

import csv
import json
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from seasoned.recall.document import Document, Search
from seasoned.recall.index import Index

TODAY = datetime(2026, 6, 1, tzinfo=UTC)
BANKING = Path(__file__).parents[4] / "shared/data/recall.jsonl"
OFF_TOPIC = [
    "how do volcanoes form",
    "who painted the Sistine Chapel",
    "what do pandas eat",
    "北京有哪些好吃的餐厅",
    "明日の天気はどうですか",
    "¿qué tiempo hace en Madrid?",
    "какая погода в Москве",
    "[email] [phone]",
    "please help me with this",
    "",
]


def episode(kind, lesson=None, *cases, id=None, days_ago=0):
    return Document(id or kind, (kind,), lesson, cases, TODAY - timedelta(days=days_ago))


DESK = [
    episode("chargeback", "Send the signed proof to the issuer within 7 days.", days_ago=365),
    episode("shipping", "Check the carrier's tracking before promising a new date."),
    episode("access", None, "I forgot my password, write to me at [email] or call [phone]"),
]
ABROAD = [
    episode("approval", "退款超过500元需要经理批准", id="zh-refund"),
    episode("dispatch", "发货前请确认收货地址", id="zh-address"),
    episode("escalation", "返金は必ず上司の承認を得てから行う", id="ja-refund"),
    episode("identity", "パスワードの再設定には本人確認が必要です", id="ja-password"),
    episode("signoff", "환불은 관리자의 승인이 필요합니다", id="ko-refund"),
    episode("limit", "Los reembolsos grandes necesitan la aprobación del gerente.", id="es-refund"),
    episode("cashier", "Возврат денег требует одобрения менеджера.", id="ru-refund"),
]


async def agent(documents, embedder, unembedded=()):
    """A function from a query to the ids that it recalls."""
    texts = [text for document in documents for text in document.texts if text not in unembedded]
    vectors = dict(zip(texts, await embedder.embed(texts), strict=True)) if embedder else {}
    index = Index()
    for document in documents:
        index.put(document, vectors)

    async def recall(query):
        search = await embedder.embed_query(query) if embedder else Search(query)
        return [id for id, _ in index.search(search)]

    return recall


@pytest.fixture(params=["default model", "no embedder"])
def either(request):
    return request.getfixturevalue("embedder") if request.param == "default model" else None


@pytest.mark.parametrize(
    "query",
    ["a chargeback", "the customer filed a chargeback after her lamp arrived broken last week"],
)
async def test_an_old_lesson_on_the_subject_beats_a_new_one_that_is_not(either, query):
    recall = await agent(DESK, either)
    assert (await recall(query))[0] == "chargeback"


async def test_of_two_equal_episodes_the_newer_is_first(either):
    lesson = "Ask for the receipt before a refund."
    twins = [episode("refund", lesson, id=str(age), days_ago=age) for age in (9, 1, 30)]
    recall = await agent(twins + DESK, either)
    assert (await recall("refund with no receipt"))[:3] == ["1", "9", "30"]


@pytest.mark.parametrize("documents", [DESK[:1], DESK, DESK + ABROAD], ids=len)
async def test_an_off_topic_query_recalls_nothing(either, documents):
    recall = await agent(documents, either)
    assert [query for query in OFF_TOPIC if await recall(query)] == []


@pytest.mark.parametrize(
    ("query", "id"),
    [
        ("退款", "zh-refund"),
        ("客户要求退款", "zh-refund"),
        ("返金してください", "ja-refund"),
        ("パスワードを忘れました", "ja-password"),
        ("ﾊﾟｽﾜｰﾄﾞ", "ja-password"),
        ("환불 요청", "ko-refund"),
        ("APROBACION de un reembolso", "es-refund"),
        ("как сделать возврат", "ru-refund"),
    ],
)
async def test_other_languages_match_by_their_terms(either, query, id):
    recall = await agent(DESK + ABROAD, either)
    assert await recall(query) == [id]


@pytest.mark.parametrize(
    ("query", "id"),
    [("chargbak", "chargeback"), ("shiping trakcing", "shipping"), ("pasword", "access")],
)
async def test_a_misspelt_query_matches(either, query, id):
    recall = await agent(DESK + ABROAD, either)
    assert (await recall(query))[0] == id


@pytest.mark.parametrize(
    ("query", "id"), [("can't log in", "access"), ("where is my parcel", "shipping")]
)
async def test_a_paraphrase_that_shares_no_word_matches_by_meaning(embedder, query, id):
    assert await (await agent(DESK, None))(query) == []
    assert (await (await agent(DESK, embedder))(query))[0] == id


@pytest.mark.parametrize("language", ["de", "es", "fr", "it"])
async def test_in_a_language_that_the_model_does_not_know_the_subject_decides(embedder, language):
    with (Path(__file__).parent / "data/languages.csv").open(encoding="utf-8", newline="") as file:
        rows = [row[1:] for row in csv.reader(file, delimiter="|") if row[0] == language]
    recall = await agent([episode(*row[:3]) for row in rows if row[0]], embedder)
    found = [(row[0], "".join((await recall(query))[:1])) for row in rows for query in row[3:]]
    assert sum(first != kind for kind, first in found if kind) <= 1
    assert sum(first != kind for kind, first in found if not kind) <= 2


@pytest.mark.parametrize("query", ["refund my vase", "my son lost his van key", "do a chargeback"])
async def test_english_words_that_other_languages_have_too_are_english(embedder, query):
    assert (await embedder.embed_query(query)).understood


async def test_an_episode_is_found_before_its_vectors_are_made(embedder):
    fresh = episode("warranty", "Ask for the serial number first.")
    recall = await agent([*DESK, fresh], embedder, unembedded=fresh.texts)
    assert (await recall("is this under warranty"))[0] == "warranty"


async def test_among_lessons_of_one_kind_the_closest_is_first(either):
    lessons = {
        "gift": "Gift cards are never refunded.",
        "limit": "Refunds over 500 need a manager.",
        "damage": "Ask for a photo of damaged goods.",
    }
    recall = await agent([episode("refund", text, id=id) for id, text in lessons.items()], either)
    assert (await recall("refund for a gift card"))[0] == "gift"
    assert (await recall("refund for a damaged vase"))[0] == "damage"


async def test_an_agent_of_many_unrelated_kinds_finds_its_cases_and_keeps_silent(embedder):
    with (Path(__file__).parent / "data/kinds.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file, delimiter="|"))[1:]
    recall = await agent([episode(*row[:4]) for row in rows], embedder)
    assert (await recall("my bag never showed up at the airport"))[0] == "lost_luggage"
    assert (await recall("the database disk is nearly full"))[0] == "disk_full"
    assert [query for query in OFF_TOPIC[:3] if await recall(query)] == []


@pytest.mark.skipif(not BANKING.exists(), reason="../shared/data/recall.jsonl is absent")
async def test_banking_queries_find_their_kind_and_off_topic_ones_nothing(embedder):
    rows = [json.loads(line) for line in BANKING.read_text(encoding="utf-8").splitlines()]
    cases = defaultdict(list)
    for row in rows:
        if row["role"] == "past":
            cases[row["kind"]].append(row["text"])
    recall = await agent([episode(kind, None, *texts) for kind, texts in cases.items()], embedder)
    queries = [row for row in rows if row["role"] == "query"]
    hits = [(await recall(row["text"]))[:1] == [row["kind"]] for row in queries if row["kind"]]
    silent = [not await recall(row["text"]) for row in queries if not row["kind"]]
    # A guard against regression. The quantised model's vectors differ a little between CPUs.
    assert sum(hits) / len(hits) >= 0.865
    assert sum(silent) / len(silent) >= 0.9


async def leading_lessons(embedder, lessons, *texts, kind=""):
    """What a recall gives by default. `lessons` has each text's kind."""
    index = Index()
    for text, of in lessons.items():
        vectors = {text: (await embedder.embed([text]))[0]} if embedder else {}
        index.put(Document(text, (of,), text, (), TODAY, embeds_kinds=False), vectors)
    searches = [await embedder.embed_query(text) if embedder else Search(text) for text in texts]
    return list(index.search_by_kind(searches, None, 8, kind, {}, leading_only=True))


RULES = {f"Use form {number} for exchanges.": "desk" for number in range(12)}
PHOTO, GIFT = "Ask for a photo of broken glassware.", "Gift cards go back as store credit."


async def test_lessons_stop_where_relevance_drops_off(either):
    lessons = RULES | {PHOTO: "desk"}
    assert await leading_lessons(either, lessons, "broken glassware", kind="desk") == [PHOTO]
    found = await leading_lessons(either, lessons, "broken glassware", "Yes, please.", kind="desk")
    assert found == [PHOTO]


async def test_a_close_lesson_of_another_kind_is_not_crowded_out_by_the_exact_kind(either):
    lessons = RULES | {GIFT: "general"}
    first, *rest = await leading_lessons(either, lessons, "gift card credit", kind="desk")
    assert (first in RULES, rest) == (True, [GIFT])


async def test_an_exact_kind_gives_its_lessons_when_the_query_tells_none_apart():
    lessons = {PHOTO: "desk", GIFT: "desk"}
    assert set(await leading_lessons(None, lessons, "hello", kind="desk")) == {PHOTO, GIFT}


OPENING = "Good morning. Yes, this is my account."
REQUESTS = {
    PHOTO: "My vase arrived in pieces",
    GIFT: "Can I cash in my voucher?",
    "Ship by courier.": "I need the parcel by tomorrow",
    "Offer a pause first.": "Please cancel my subscription",
    "Quote net prices.": "What would fifty licences cost?",
    "Book the workshop.": "The brakes of my bicycle squeak",
    "Send the link only to the address on file.": "I cannot sign in, I lost my password",
    "Resend it as a PDF.": "I never got the invoice",
}


async def lessons_in_a_chat(embedder, requests, *turns):
    """Each lesson was taught by a conversation that opened in the same way."""
    index = Index()
    for text, request in requests.items():
        document = Document(text, ("desk",), text, (f"{OPENING} {request}",), TODAY, False)
        rows = await embedder.embed(document.texts)
        index.put(document, dict(zip(document.texts, rows, strict=True)))
    texts = dict.fromkeys([" ".join(turns), turns[-1]])
    searches = [await embedder.embed_query(text) for text in texts]
    return list(index.search_by_kind(searches, None, 8, "desk", {}, leading_only=True, chat=True))


@pytest.mark.parametrize("turns", [["Hey, anyone around?"], ["Morning!", "Yep, that's me."]])
async def test_small_talk_in_a_chat_brings_no_lesson_unless_the_kind_has_few(embedder, turns):
    assert await lessons_in_a_chat(embedder, REQUESTS, *turns) == []
    assert await lessons_in_a_chat(embedder, {PHOTO: REQUESTS[PHOTO]}, *turns) == [PHOTO]


@pytest.mark.parametrize("then", [[], ["Yes, please."]])
@pytest.mark.parametrize("lesson", REQUESTS)
async def test_a_request_amid_small_talk_finds_its_lesson(embedder, lesson, then):
    found = await lessons_in_a_chat(embedder, REQUESTS, "Hello!", REQUESTS[lesson], *then)
    assert found[0] == lesson
