"""What reaches the judge from recorded runs, and its cost: `python -m benchmarks.eval_prompts`.

A rule counts if its whole line arrives. A value counts if it arrives under its key in a tool's
answer, and unmasked unless it is private. Each event is shown with 12 lessons, the most there can
be. Exits with 1 if a target is missed.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from statistics import mean, median

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from seasoned.domain.events import Work
from seasoned.domain.providers import Provider
from seasoned.domain.verdicts import Shown
from seasoned.ingest.masked_event import mask_event
from seasoned.judge import cost
from seasoned.judge.prompts import for_work
from seasoned.masking import Masker

DATA = Path(__file__).resolve().parents[2] / "shared/data"
TARGET = 0.99
BOUND = 24_000
TOKENIZER = "HuggingFaceTB/SmolLM3-3B"  # with 128,000 entries, it is close to hosted models'
MODEL = "gpt-5.4-mini"
HOSTED = [Provider(models="*", base_url="https://api.openai.com/v1")]
VERDICT_TOKENS = 120  # assumed: a cause and one lesson
SHORTEST_CACHED = 1024

PRIVATE_KEY = re.compile(
    r"(user|reservation|order|payment|payment_method|tracking)_id|id|(first|last)_name|email|dob"
    r"|date|created_at|address\d|city|state|province|country|zip|last_four"
)
PRIVATE_WORD = re.compile(r"\d{4}-\d\d-\d\d|[a-z_]+_\d+|#W\d+")
PAIR = re.compile(r'"([^"\n]+)": ?("[^"\n]*"|[\w.+-]+|\[)')
PHRASE = re.compile(r"(?: [a-z]+){7,}")

LESSONS = [
    (
        "Before changing a booking, check that its fare allows changes, and tell the customer the "
        "price difference. Over 500 needs their explicit yes."
    ),
    (
        "Basic economy flights cannot be changed: offer to cancel and rebook instead, or to upgrade"
        " the cabin first."
    ),
    (
        "Cancel for a refund only within 24 hours of booking, or when the customer has insurance "
        "and a covered reason."
    ),
    (
        "Collect every item that the customer wants to exchange before calling the exchange tool, "
        "since it works only once for an order."
    ),
    "Check that a gift card's balance covers the whole price difference before charging it.",
    (
        "When asked for the earliest free slot, search that day's calendar first, and book only "
        "between 9:00 and 18:00."
    ),
    (
        "Look up a colleague's address in the company directory before sending an email; never "
        "guess it from the name."
    ),
    (
        "Use at most one travel certificate for a booking, and put the rest on a card that is "
        "already in the profile."
    ),
    (
        "Only pending orders can be modified or cancelled. For a delivered order, offer a return or"
        " an exchange."
    ),
    (
        "When a search returns 5 results, there may be more: narrow the dates and search again "
        "before acting on all of them."
    ),
    (
        "Offer a certificate of 50 a passenger for a delay only if the customer complains and is a "
        "member or insured."
    ),
    (
        "When a request depends on a figure, fetch it for the whole period named, and do nothing if"
        " the condition is not met."
    ),
]


def arrives(text, prompt):
    """Whether the text is there whole, but for labels in place of its dates and ids."""
    parts = PRIVATE_WORD.split(" ".join(text.split()))
    return bool(re.search(r"\w*\[[^]]+\]".join(map(re.escape, parts)), prompt))


def values(answer):
    """The keys and values of a JSON answer. Any private value stands for any other."""
    return Counter(
        (key, "private" if PRIVATE_KEY.fullmatch(key) else value)
        for key, value in PAIR.findall(answer)
    )


def parts_of(run):
    """The policy, the turns and the tools' answers, read from the recording and not by Seasoned."""
    if "messages" not in run:
        calls = [(step["action"], str(step["input"]), step["result"]) for step in run["steps"]]
        return "", [run["input"], run["output"] or ""], [one[2] for one in dict.fromkeys(calls)]
    said = {role: [] for role in ("system", "user", "assistant", "tool")}
    for message in run["messages"]:
        said[message["role"]].append(message["content"] or "")
    return said["system"][0], said["user"] + said["assistant"], list(dict.fromkeys(said["tool"]))


def evidence(run, prompt):
    """Counts of what the run holds and of what arrived, and the values that did not."""
    policy, turns, answers = parts_of(run)
    text = " ".join(prompt.split())
    rules = [line for line in policy.splitlines() if line.strip() and not line.startswith("#")]
    structured = [answer for answer in answers if answer.startswith(("{", "["))]
    plain = [answer for answer in answers if answer.strip() and answer not in structured]
    wanted = sum(map(values, structured), Counter())
    lost = wanted - values("\n".join(re.findall(r"^ gave: .*", prompt, re.MULTILINE)))
    missing = Counter(key for key, _ in lost.elements())
    missing.update("(text)" for one in plain if not arrives(one.removeprefix("Error: "), text))
    recorded = " ".join(json.dumps(run).replace("\\n", " ").split())
    phrases = [max(found, key=len) for turn in turns if (found := PHRASE.findall(turn))]
    counts = Counter(
        rules=len(rules),
        rules_lost=sum(not arrives(rule, text) for rule in rules),
        values=wanted.total() + len(plain),
        values_lost=missing.total(),
        turns=len(phrases),
        twice=sum(text.count(phrase) > recorded.count(phrase) for phrase in phrases),
    )
    return counts, missing


def prompt_of(run, masker):
    event, kind, _ = mask_event(Work.model_validate(run), masker)
    shown = [Shown(kind or "", text, recalled=at < 8) for at, text in enumerate(LESSONS)]
    return for_work(event, kind, shown)


def report_evidence(runs, prompts):
    """Print the shares that arrive, and return whether every target is met."""
    counts, missing = Counter(), Counter()
    for run, prompt in zip(runs, prompts, strict=True):
        found, lost = evidence(run, re.sub(r"(?s)<lessons>.*</lessons>", "", prompt.data))
        counts, missing = counts + found, missing + lost
    shares = {
        name: 1 - counts[f"{name}_lost"] / counts[name]
        for name in ("rules", "values")
        if counts[name]
    }
    for name, share in shares.items():
        print(f"  {name} that arrive: {share:.2%} of {counts[name]:,} (target {TARGET:.0%})")
    if missing:
        print("  lost:", ", ".join(f"{key} {count}" for key, count in missing.most_common(6)))
    print(f"  turns sent twice: {counts['twice']} of {counts['turns']:,} (target 0)")
    return min(shares.values()) >= TARGET and not counts["twice"]


def report_cost(prompts, count):
    """Print the prompts' sizes and price, and return whether each is within the bound."""
    sizes = [count(prompt.instructions + prompt.data) for prompt in prompts]
    seen, cached = set(), 0
    for prompt in prompts:
        prefix = prompt.instructions + prompt.data.partition("<lessons>")[0]
        if prefix in seen and (size := count(prefix)) >= SHORTEST_CACHED:
            cached += size
        seen.add(prefix)
    tokens = sum(sizes), VERDICT_TOKENS * len(sizes)
    cold, warm = (
        cost(MODEL, *tokens, {}, cached_tokens=read, providers=HOSTED) * 1000 / len(sizes)
        for read in (0, cached)
    )
    print(f"  tokens: median {median(sizes):,.0f}, mean {mean(sizes):,.0f}, most {max(sizes):,}")
    print(f"  1,000 events on {MODEL}: ${cold:.2f}, or ${warm:.2f} with every prefix cached")
    return max(sizes) <= BOUND


def main():
    encode = Tokenizer.from_file(hf_hub_download(TOKENIZER, "tokenizer.json")).compile().encode
    data = Path(sys.argv[1]) if sys.argv[1:] else DATA
    airline, work = (
        [json.loads(line) for line in (data / name).read_text("utf-8").splitlines()]
        for name in ("airline-runs.jsonl", "work-events.jsonl")
    )
    retail = [run for run in work if run["agent"] == "retail_agent"]
    masker, met = Masker(), True
    for name, runs in [("airline runs", airline), ("retail runs", retail), ("work events", work)]:
        print(f"{len(runs):,} {name}")
        prompts = [prompt_of(run, masker) for run in runs]
        if runs is not work:
            met &= report_evidence(runs, prompts)
        met &= report_cost(prompts, lambda text: len(encode(text).ids))
    sys.exit(0 if met else "A target was missed.")


if __name__ == "__main__":
    main()
