"""How often recall finds the right episode, and how often it keeps silent when it should.

Run `python -m benchmarks.eval_recall`. The embedder is the one that the settings name.
Half of the queries, chosen by a checksum of their text, took no part in choosing any constant.
"""

import asyncio
import csv
import json
import random
import statistics
import time
import zlib
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from seasoned.domain.words import normal_kind
from seasoned.recall.embedder import load_embedder
from seasoned.recall.index import Document, Index
from seasoned.settings import Settings, load

ROOT = Path(__file__).resolve().parents[1]
BANKING = ROOT.parent / "shared/data/recall.jsonl"
KINDS = ROOT / "tests/unit/recall/data/kinds.csv"
SEEN = datetime(2026, 1, 1, tzinfo=UTC)
GENERIC_LESSON = "Handled the customer's request and confirmed that it was resolved."
OFF_TOPIC_AGENTS = 10


@dataclass(frozen=True)
class Corpus:
    """Episodes, whose ids are their kinds, and queries: text, right kind or None, held out."""

    documents: list[Document]
    queries: list[tuple[str, str | None, bool]]

    def with_cases(self, count):
        return Corpus([replace(d, cases=d.cases[:count]) for d in self.documents], self.queries)

    def with_lesson(self, lesson):
        return Corpus([replace(d, lesson=lesson) for d in self.documents], self.queries)

    def misspelt(self):
        """Each query with two neighbouring letters swapped in its longest word."""

        def spoil(text):
            word = max(text.split(), key=len)
            at = len(word) // 2
            return text.replace(word, word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :])

        return Corpus(self.documents, [(spoil(text), *rest) for text, *rest in self.queries])

    def texts(self):
        return {t for d in self.documents for t in d.texts} | {q[0] for q in self.queries}


@dataclass(frozen=True)
class Scenario:
    name: str
    corpus: Corpus
    episodes: int | None = None
    """Deal the documents out to agents of this size."""
    embedded: float = 1
    """The share of the documents that have vectors."""


def banking():
    cases, queries = defaultdict(list), []
    for line in BANKING.read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        kind = row["kind"] and normal_kind(row["kind"])
        if row["role"] == "past":
            cases[kind].append(row["text"])
        else:
            queries.append((row["text"], kind, is_held_out(row["text"])))
    return Corpus([Document(k, (k,), None, tuple(c), SEEN) for k, c in cases.items()], queries)


def unrelated_kinds(off_topic):
    """Model-written kinds. Their queries are paraphrases that mostly share no word with them."""
    with KINDS.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file, delimiter="|"))[1:]
    documents = [
        Document(kind, (kind,), lesson, tuple(cases), SEEN) for kind, lesson, *cases, _ in rows
    ]
    return Corpus(documents, [(row[-1], row[0], is_held_out(row[-1])) for row in rows] + off_topic)


def scenarios():
    bank = banking()
    wide = unrelated_kinds([query for query in bank.queries if query[1] is None])
    many = len(wide.documents)
    return [
        Scenario("banking, 77 kinds, 10 cases", bank),
        Scenario("  one lesson for all", bank.with_lesson(GENERIC_LESSON)),
        Scenario("  misspelt queries", bank.misspelt()),
        Scenario("  half without vectors", bank, embedded=0.5),
        Scenario("  lexical only", bank, embedded=0),
        Scenario("  lexical only, misspelt", bank.misspelt(), embedded=0),
        Scenario("banking, 77 kinds, 1 case", bank.with_cases(1)),
        Scenario("banking, 3 kinds, 10 cases", bank, 3),
        Scenario("  lexical only", bank, 3, embedded=0),
        Scenario("banking, 3 kinds, 1 case", bank.with_cases(1), 3),
        Scenario("banking, 1 kind, 1 case", bank.with_cases(1), 1),
        Scenario(f"paraphrases, {many} kinds, 3 cases", wide),
        Scenario(f"paraphrases, {many} kinds, lesson only", wide.with_cases(0)),
        Scenario("paraphrases, 3 kinds, 3 cases", wide, 3),
        Scenario("paraphrases, 3 kinds, lesson only", wide.with_cases(0), 3),
        Scenario("paraphrases, 1 kind, 1 case", wide.with_cases(1), 1),
    ]


def is_held_out(query):
    return zlib.crc32(query.encode()) % 2 == 1


def outcomes(scenario, vectors):
    """For each search: whether it is held out, the right kind, and the first answer."""
    documents = list(scenario.corpus.documents)
    random.Random(0).shuffle(documents)
    size = scenario.episodes or len(documents)
    for agent, start in enumerate(range(0, len(documents), size)):
        own = documents[start : start + size]
        index = Index()
        for at, document in enumerate(own):
            index.put(document, vectors if at < scenario.embedded * len(own) else {})
        kinds = {document.id for document in own}
        for query, kind, held_out in scenario.corpus.queries:
            if kind in kinds or (kind is None and agent < OFF_TOPIC_AGENTS):
                found = index.search(query, vectors.get(query) if scenario.embedded else None)
                yield held_out, kind, found[0][0] if found else None


def figures(results):
    """hit@1 of the queries that have an answer, and silence on those that have none."""
    hits = statistics.fmean(first == kind for _, kind, first in results if kind)
    silent = statistics.fmean(first is None for _, kind, first in results if not kind)
    return f"{hits:.3f} {silent:6.1%}"


def median_ms(action, arguments):
    times = []
    for argument in arguments:
        start = time.perf_counter()
        action(argument)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


async def speed(embedder, vectors):
    """A full agent: 500 episodes of a kind, a lesson and 16 cases from neighbouring kinds."""
    bank, rng = banking(), random.Random(0)
    cases = [case for document in bank.documents for case in document.cases]
    documents = []
    for number in range(500):
        at = rng.randrange(len(cases) - 17)
        kinds = bank.documents[at // 10].kinds
        documents.append(
            Document(str(number), kinds, cases[at], tuple(cases[at + 1 : at + 17]), SEEN)
        )
    index = Index()
    put = median_ms(lambda document: index.put(document, vectors), documents)
    queries = [text for text, kind, _ in bank.queries if kind]
    search = median_ms(lambda query: index.search(query, vectors[query]), queries)
    start = time.perf_counter()
    for query in queries:
        await embedder.embed([query])
    embed = 1000 * (time.perf_counter() - start) / len(queries)
    print(
        f"\n500 episodes of 18 texts: {index.nbytes / 1e6:.1f} MB, put {put:.2f} ms, search"
        f" {search:.2f} ms, one embedding {embed:.2f} ms (search / embedding {search / embed:.2f})"
    )


async def main():
    if not BANKING.exists():
        raise SystemExit(f"{BANKING} is missing")
    embedder = await load_embedder(load(Settings))
    every = scenarios()
    texts = sorted(set().union(*(scenario.corpus.texts() for scenario in every)))
    vectors = dict(zip(texts, await embedder.embed(texts), strict=True)) if embedder else {}
    print(f"{'hit@1, then silence off topic':38}{'tuning':15}{'held out':15}all")
    for scenario in every:
        results = list(outcomes(scenario, vectors))
        tuning = [result for result in results if not result[0]]
        held_out = [result for result in results if result[0]]
        print(f"{scenario.name:38}" + "   ".join(map(figures, (tuning, held_out, results))))
    if embedder:
        await speed(embedder, vectors)


if __name__ == "__main__":
    asyncio.run(main())
