"""Recall by meaning, and without it while the embedder is missing or new."""

import pytest

from seasoned.domain.words import digest
from tests.integration.service.desk import Desk, measured, probe
from tests.integration.service.mocks import Embeddings, serving
from tests.support.stack import open_stack, until

BY_MEANING = {"query": "automobile"}
BY_TERMS = {"query": "car"}


@pytest.fixture(scope="module")
def own(tmp_path_factory, postgres, kafka):
    with (
        serving(Embeddings()) as embeddings,
        open_stack(
            tmp_path_factory.mktemp("embedding"),
            postgres,
            kafka,
            embedder="first",
            embedder_url=embeddings.url,
        ) as stack,
    ):
        stack.embeddings = embeddings
        stack.start("serve")
        yield stack
        embeddings.open.set()


@pytest.fixture
def desk(own):
    desk = Desk(own)
    desk.remember("car", "Car.")
    desk.remember("baking", "Warm the oven.")
    settle(own)
    return desk


def state(stack):
    answer = probe(stack.running[-1], "/readyz")
    return answer.status_code, answer.json()["embedder"], answer.json()["recall"]


def settle(stack):
    waiting = """SELECT FROM kinds WHERE embedded NOT LIKE $1
        UNION ALL SELECT FROM lessons WHERE embedded NOT LIKE $1"""
    model = stack.env["SEASONED_EMBEDDER"]
    until(lambda: not stack.sql(waiting, f"endpoint:{model}:%"), what="the vectors")
    until(lambda: state(stack) == (200, "ready", "hybrid"))


def restart(stack, **settings):
    assert stack.running[-1].stop() == 0
    stack.env |= {f"SEASONED_{name.upper()}": value for name, value in settings.items()}
    return stack.start("serve")[0]


def test_recall_and_the_list_rank_alike_by_meaning(desk):
    assert desk.recalled(**BY_MEANING) == desk.listed(**BY_MEANING) == ["car"]


def test_a_lesson_filed_a_moment_ago_is_found_by_meaning(desk):
    assert desk.recall(**BY_MEANING)["lessons"]
    for number in "one", "two", "three":
        desk.remember("baking", lesson := f"Rule {number}.", input=f"car {number}")
        found = desk.recall(query=f"automobile {number}", kind="baking")["lessons"]
        assert found[0]["text"] == lesson
    desk.remember("parking", "Car.", input="car car")
    assert "parking" in desk.recalled(**BY_MEANING)


def test_a_text_is_embedded_and_stored_once_and_its_vector_goes_when_it_does(own, desk):
    def stored(text):
        return len(own.sql("SELECT FROM vectors WHERE digest = $1", digest(text)))

    desk.remember("otters", "Feed the otter.", input="The first otter")
    desk.recall(query="otters")
    settle(own)
    for text in "Feed the otter.", "The first otter":
        assert (own.embeddings.texts.count(text), stored(text)) == (1, 1)

    for number in range(16):
        desk.remember("otters", "Wash the otter.", input=f"Wet otter {number}")
    settle(own)
    assert stored("The first otter") == 1  # The episode has let go of it, but not its lesson.
    for number in range(16):
        desk.remember("otters", "Feed the otter.", input=f"Hungry otter {number}")
    settle(own)
    assert (stored("The first otter"), stored("Wet otter 0")) == (0, 1)


def test_a_replaced_lesson_has_no_vector_until_it_is_taught_again(own, desk):
    old, new = (f"Ask a manager about any beaver over {limit} EUR." for limit in (50, 500))

    def with_vectors_after(lesson):
        desk.remember("beavers", lesson)
        settle(own)
        stored = {row["digest"].hex for row in own.sql("SELECT digest FROM vectors")}
        return [text for text in (old, new) if digest(text) in stored]

    assert [with_vectors_after(lesson) for lesson in (old, new, old)] == [[old], [new], [old]]
    found = desk.get("/api/agents/clerk/lessons", query="beaver", kind="beavers")["lessons"]
    assert {one["text"] for one in found} == {old, new}


@pytest.mark.parametrize("command", ["redact", "forget"])
def test_a_removed_case_loses_its_vector_and_finds_nothing_at_once(own, desk, command):
    case, kept = f"automobile {command}", f"lawnmower for {command}s"
    desk.remember("storage", "Lock the shed.", input=case, subject="customer-7")
    desk.remember("storage", "Lock the shed.", input=kept)
    settle(own)
    assert desk.recalled(query=case)[0] == desk.listed(query=case)[0] == "storage"

    own.run(
        command, case if command == "redact" else "customer-7", "--tenant", desk.tenant, "--yes"
    )
    recalled = desk.recall(**BY_MEANING)
    assert {one["kind"] for one in recalled["episodes"] + recalled["lessons"]} == {"car"}
    assert desk.listed(**BY_MEANING) == ["car"]
    settle(own)
    stored = {row["digest"].hex for row in own.sql("SELECT digest FROM vectors")}
    assert (digest(case) in stored, digest(kept) in stored) == (False, True)


def test_the_embedding_service_sees_only_masked_text(own, desk):
    desk.remember("mail", "Write to jo@example.com first.", input="al@example.com asked")
    desk.recall(query="ring +44 20 7946 0958 about the otter")
    desk.listed(query="mail bo@example.com about the badger")
    settle(own)
    sent = "\n".join(own.embeddings.texts)
    assert all(word in sent for word in ("otter", "badger", "Write to"))
    assert "example.com" not in sent
    assert "7946" not in sent


def test_a_write_does_not_wait_for_an_embedder_that_hangs(own, desk):
    own.embeddings.slow_on = "tortoise"
    own.embeddings.open.clear()
    desk.remember("tortoise", "Be patient.")
    until(lambda: "tortoise" in own.embeddings.texts)
    assert desk.remember("tortoise", "Be very patient.")["seen"] == 2
    assert own.sql("SELECT FROM kinds WHERE embedded = ''")
    own.embeddings.open.set()


def test_a_text_that_the_embedder_refuses_holds_up_no_other(own, desk):
    desk.remember("cooking", "Something indigestible.", input="A stew")
    desk.remember("car wash", "Car.")
    settle(own)
    assert "car_wash" in desk.recalled(**BY_MEANING)
    assert desk.recalled(query="indigestible") == ["cooking"]
    assert state(own) == (200, "ready", "hybrid")


def test_through_an_outage_recall_goes_on_by_terms_and_says_so(own, desk):
    own.embeddings.down = True
    assert desk.recalled(**BY_MEANING) == []
    assert desk.recalled(**BY_TERMS) == ["car"]
    assert state(own) == (200, "unavailable", "lexical")
    assert measured(own.running[-1:], "seasoned_embedder_down") == 1
    own.embeddings.down = False
    until(lambda: desk.recalled(**BY_MEANING) == ["car"])
    assert measured(own.running[-1:], "seasoned_embedder_down") == 0


def test_an_embedder_that_is_missing_and_then_another_loses_nothing(own, desk):
    before = own.episodes("clerk", desk.tenant)
    own.embeddings.down = True
    service = restart(own, embedder="second")
    assert state(own) == (200, "unavailable", "lexical")
    assert "embedder_unavailable" in service.log.read_text()
    assert desk.recalled(**BY_TERMS) == ["car"]

    own.embeddings.slow_on = "Warm the oven."
    own.embeddings.open.clear()
    own.embeddings.down = False
    until(lambda: state(own) == (200, "rebuilding", "lexical"))
    assert "embedder_rebuilding" in service.log.read_text()
    assert desk.recalled(**BY_TERMS) == ["car"]

    own.embeddings.open.set()
    settle(own)
    until(lambda: desk.recalled(**BY_MEANING) == ["car"])
    assert own.episodes("clerk", desk.tenant) == before
