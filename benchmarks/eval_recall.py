"""How often recall finds the right episode, and how often it keeps silent when it should.

Run `python -m benchmarks.eval_recall`. The embedder is the one that the settings name.
Cases and queries are masked first, as in the service.
Half of the queries, chosen by a checksum of their text, took no part in choosing any constant.
"""

import asyncio
import csv
import json
import random
import statistics
import time
import tracemalloc
import zlib
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from seasoned.domain.words import normal_kind
from seasoned.masking import Masker
from seasoned.recall.document import Document, Search
from seasoned.recall.embedder import load_embedder
from seasoned.recall.index import Index
from seasoned.recall.terms import telling, words
from seasoned.settings import Settings, load

ROOT = Path(__file__).resolve().parents[1]
BANKING = ROOT.parent / "shared/data/recall.jsonl"
WORK = ROOT.parent / "shared/data/work-events.jsonl"
KINDS = ROOT / "tests/unit/recall/data/kinds.csv"
LANGUAGES = KINDS.with_name("languages.csv")
SEEN = datetime(2026, 1, 1, tzinfo=UTC)
GENERIC_LESSON = "Handled the customer's request and confirmed that it was resolved."
OFF_TOPIC_AGENTS = 10
OFFICE_AGENTS = {"analytics_agent", "calendar_agent", "crm_agent", "email_agent", "project_agent"}
MASKER = Masker()


@dataclass(frozen=True)
class Corpus:
    """Episodes, whose ids are their kinds, and queries: text, right kind or None, held out."""

    documents: list[Document]
    queries: list[tuple[str, str | None, bool]]

    def with_cases(self, count):
        return Corpus([replace(d, cases=d.cases[:count]) for d in self.documents], self.queries)

    def with_situations(self, situation):
        """Each case replaced by what a function of the kind and the case makes of it."""
        documents = [
            replace(d, cases=tuple(situation(d.id, case) for case in d.cases))
            for d in self.documents
        ]
        return Corpus(documents, self.queries)

    def with_lesson(self, lesson):
        return Corpus([replace(d, lesson=lesson) for d in self.documents], self.queries)

    def misspelt(self):
        """Each query with two neighbouring letters swapped in its longest word."""

        def spoil(text):
            word = max(text.split(), key=len)
            at = len(word) // 2
            return text.replace(word, word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :])

        return Corpus(self.documents, [(spoil(text), *rest) for text, *rest in self.queries])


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
            cases[kind].append(as_case(row["text"]))
        else:
            queries.append(as_query(row["text"], kind))
    return Corpus([Document(k, (k,), None, tuple(c), SEEN) for k, c in cases.items()], queries)


def unrelated_kinds(off_topic):
    """Model-written kinds. Their queries are paraphrases that mostly share no word with them."""
    with KINDS.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file, delimiter="|"))[1:]
    documents = [
        Document(kind, (kind,), lesson, tuple(map(as_case, cases)), SEEN)
        for kind, lesson, *cases, _ in rows
    ]
    return Corpus(documents, [as_query(row[-1], row[0]) for row in rows] + off_topic)


def in_language(language):
    """A small model-written desk, with queries on and off its subject in the same language."""
    with LANGUAGES.open(encoding="utf-8", newline="") as file:
        rows = [row[1:] for row in csv.reader(file, delimiter="|") if row[0] == language]
    documents = [Document(k, (k,), lesson, (case,), SEEN) for k, lesson, case, *_ in rows if k]
    return Corpus(documents, [as_query(text, row[0] or None) for row in rows for text in row[3:]])


def office_tasks(off_topic):
    """WorkBench's tasks by intent: 5 of each as cases, the rest as queries. Never tuned on."""
    tasks = defaultdict(set)
    for line in WORK.read_text(encoding="utf-8").splitlines():
        event = json.loads(line)
        for label in event.get("labels", ()) if event["agent"] in OFFICE_AGENTS else ():
            if label.startswith("intent:"):
                tasks[label.removeprefix("intent:")].add(event["input"])
    documents, queries = [], []
    for kind, inputs in tasks.items():
        texts = random.Random(0).sample(sorted(inputs), len(inputs))
        documents.append(Document(kind, (kind,), None, tuple(map(as_case, texts[:5])), SEEN))
        queries += [as_query(text, kind) for text in texts[5:]]
    return Corpus(documents, queries + off_topic)


def scenarios(bank):
    off_topic = [query for query in bank.queries if query[1] is None]
    wide, office = unrelated_kinds(off_topic), office_tasks(off_topic)
    many = len(wide.documents)
    return [
        Scenario("banking, 77 kinds, 10 cases", bank),
        Scenario("  one lesson for all", bank.with_lesson(GENERIC_LESSON)),
        Scenario("  misspelt queries", bank.misspelt()),
        Scenario("  half without vectors", bank, embedded=0.5),
        Scenario("  lexical only", bank, embedded=0),
        Scenario("  lexical only, misspelt", bank.misspelt(), embedded=0),
        Scenario("  situations: content words", bank.with_situations(content_words)),
        Scenario("  situations: the kind, restated", bank.with_situations(restated_kind)),
        Scenario("  no cases", bank.with_cases(0)),
        Scenario("banking, 77 kinds, 1 case", bank.with_cases(1)),
        Scenario("banking, 3 kinds, 10 cases", bank, 3),
        Scenario("  lexical only", bank, 3, embedded=0),
        Scenario("banking, 3 kinds, 1 case", bank.with_cases(1), 3),
        Scenario("banking, 1 kind, 1 case", bank.with_cases(1), 1),
        Scenario(f"office tasks, {len(office.documents)} kinds, 5 cases", office),
        Scenario("  lexical only", office, embedded=0),
        Scenario(f"paraphrases, {many} kinds, 3 cases", wide),
        Scenario("  lexical only", wide, embedded=0),
        Scenario(f"paraphrases, {many} kinds, lesson only", wide.with_cases(0)),
        Scenario("paraphrases, 3 kinds, 3 cases", wide, 3),
        Scenario("paraphrases, 3 kinds, lesson only", wide.with_cases(0), 3),
        Scenario("paraphrases, 1 kind, 1 case", wide.with_cases(1), 1),
        *(Scenario(f"4 kinds, in {code}", in_language(code)) for code in ("en", "de", "es", "fr")),
    ]


def content_words(_kind, case):
    """A stand-in for a judge's `situation` that keeps much: no figures or grammar, but the rest."""
    return " ".join(word for word in telling(words(case)).values() if word.isalpha())


def restated_kind(kind, _case):
    """A stand-in that keeps nothing of the case."""
    return f"A customer asks about {kind.replace('_', ' ')}."


def as_case(text):
    return MASKER.mask(text)[:300]


def as_query(text, kind):
    return MASKER.mask(text), kind, zlib.crc32(text.encode()) % 2 == 1


def outcomes(scenario, vectors, searches):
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
                found = index.search(searches[query] if scenario.embedded else Search(query))
                yield held_out, kind, found[0][0] if found else None


def figures(results):
    """hit@1 of the queries that have an answer, and silence on those that have none."""
    hits = statistics.fmean(first == kind for _, kind, first in results if kind)
    silent = statistics.fmean(first is None for _, kind, first in results if not kind)
    return f"{hits:.3f} {silent:6.1%}"


def cpu_ms(action, *arguments):
    start = time.process_time()
    action(*arguments)
    return 1000 * (time.process_time() - start)


def index_of(documents, vectors):
    index = Index()
    for document in documents:
        index.put(document, vectors)
    return index


async def speed(embedder, bank, vectors):
    """Median CPU time for a full agent, with the steps in the order of a recall during ingest."""
    rng = random.Random(0)
    cases = [case for document in bank.documents for case in document.cases]

    def episode(id):
        at = rng.randrange(len(cases) - 17)
        kinds = bank.documents[at // 10].kinds
        return Document(str(id), kinds, cases[at], tuple(cases[at + 1 : at + 17]), SEEN)

    index = index_of(map(episode, range(500)), vectors)
    times = []
    for query in [text for text, kind, _ in bank.queries if kind]:
        put = cpu_ms(index.put, episode(rng.randrange(500)), vectors)
        start = time.process_time()
        search = await embedder.embed_query(query)
        times.append((put, 1000 * (time.process_time() - start), cpu_ms(index.search, search)))
    put, embed, search = np.median(times, axis=0)
    print(
        f"\n500 episodes of 16 cases: {index.nbytes / 1e6:.1f} MB, put {put:.2f} ms, then search"
        f" {search:.2f} ms, one embedding {embed:.2f} ms (search / embedding {search / embed:.2f})"
    )

    agents = [rng.sample(bank.with_cases(3).documents, 3) for _ in range(300)]
    build = statistics.median(cpu_ms(index_of, documents, vectors) for documents in agents)
    tracemalloc.start()
    small = [index_of(documents, vectors) for documents in agents]
    traced = tracemalloc.get_traced_memory()[0] / len(small)
    tracemalloc.stop()
    print(
        f"3 episodes of 3 cases: built in {build:.2f} ms, {traced / 1000:.0f} kB less their text"
        f" (nbytes says {statistics.fmean(index.nbytes for index in small) / 1000:.0f} kB)"
    )


async def main():
    if not BANKING.exists():
        raise SystemExit(f"{BANKING} is missing")
    embedder = await load_embedder(load(Settings))
    bank = banking()
    every = scenarios(bank)
    texts = sorted({text for one in every for d in one.corpus.documents for text in d.texts})
    # Vectors are stored at half precision.
    rows = (await embedder.embed(texts)).astype(np.float16) if embedder else ()
    vectors = {text: row.astype(np.float32) for text, row in zip(texts, rows, strict=False)}
    queries = {query for one in every for query, *_ in one.corpus.queries}
    searches = {q: await embedder.embed_query(q) if embedder else Search(q) for q in queries}
    print(f"{'hit@1, then silence off topic':38}{'tuning':15}{'held out':15}all")
    for scenario in every:
        results = list(outcomes(scenario, vectors, searches))
        tuning = [result for result in results if not result[0]]
        held_out = [result for result in results if result[0]]
        print(f"{scenario.name:38}" + "   ".join(map(figures, (tuning, held_out, results))))
    if embedder:
        await speed(embedder, bank, vectors)


if __name__ == "__main__":
    asyncio.run(main())
