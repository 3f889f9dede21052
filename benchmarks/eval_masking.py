"""Scores the masker on sentences, forms and code, and times it beside datafog's regex engine.

A third of the lines, picked by a hash of each, is held out: it is never read or tuned on, so
`--misses` lists the misses of the other two thirds only. Needs the `bench` dependency group.
"""

import argparse
import json
import runpy
import time
from hashlib import sha256
from pathlib import Path

from seasoned.masking import Masker

SHARED = Path(__file__).resolve().parents[2] / "shared"
SHORT_EVENT = {
    "title": "Refund for a damaged kettle",
    "input": "My kettle arrived broken and I want my money back for order 48213.",
    "output": "Refunded 39 EUR to the original payment method.",
}


def is_held_out(line):
    return int.from_bytes(sha256(line.encode()).digest()[:8]) % 3 == 0


def print_scores(parts, score, masker):
    results = {
        name: score(cases, [masker.mask(case["text"]) for case in cases])
        for name, cases in parts.items()
    }
    print(" " * 12 + "".join(f"{name:>20}" for name in results))
    kinds = sorted(results["all"]["all"].keys() - {"mask", "keep"})
    for kind in [*kinds, "mask", "keep"]:
        tallies = (result["all"].get(kind) for result in results.values())
        cells = ("{passed}/{total} {rate:6.1%}".format(**t) if t else "-" for t in tallies)
        print(f"{kind:<12}" + "".join(f"{cell:>20}" for cell in cells))
    return results["tuned"]["misses"]


def print_forms(corpus, score, masker):
    cases = [json.loads(line) for line in corpus.read_text("utf-8").split("\n") if line.strip()]
    tallies = score(cases, [masker.mask(case["text"]) for case in cases])["all"]
    print(f"\n{corpus.name}, all of it tuned on")
    for kind in ("mask", "keep"):
        print(f"{kind:<12}" + "{passed}/{total} {rate:6.1%}".format(**tallies[kind]).rjust(20))


def microseconds(contenders, inputs, rounds):
    """CPU time for one input: the best of several rounds, with the contenders taking turns."""
    best = dict.fromkeys(contenders, float("inf"))
    for _ in range(rounds):
        for name, call in contenders.items():
            start = time.process_time()
            for value in inputs:
                call(value)
            best[name] = min(best[name], time.process_time() - start)
    return {name: seconds / len(inputs) * 1e6 for name, seconds in best.items()}


def print_speed(texts, masker, rounds):
    import datafog
    from datafog.processing.text_processing.regex_annotator import RegexAnnotator

    contenders = {
        "seasoned": masker.mask,
        "datafog": lambda text: datafog.sanitize(text, engine="regex"),
        "datafog, finding without replacing": RegexAnnotator().annotate_with_spans,
    }
    times = microseconds(contenders, texts, rounds)
    print()
    for name, each in times.items():
        print(f"{name:<36}{each:7.1f} µs a line, {each / times['seasoned']:.2f} of our time")
    event = microseconds({"event": masker.mask_fields}, [SHORT_EVENT] * 500, rounds)["event"]
    print(f"{'seasoned, a short event':<36}{event:7.1f} µs")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=SHARED, help="holds data/ and tools/")
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--rounds", type=int, default=7, help="of timing; 0 for none")
    args = parser.parse_args()
    corpus = args.shared / "data" / "masking.jsonl"
    if not corpus.exists():
        parser.error(f"{corpus} is absent")
    score = runpy.run_path(str(args.shared / "tools" / "score_masking.py"))["score"]
    lines = [line.strip() for line in corpus.read_text("utf-8").split("\n") if line.strip()]
    parts = {
        "tuned": [json.loads(line) for line in lines if not is_held_out(line)],
        "held out": [json.loads(line) for line in lines if is_held_out(line)],
        "all": [json.loads(line) for line in lines],
    }
    masker = Masker()
    misses = print_scores(parts, score, masker)
    for miss in misses if args.misses else ():
        print("{kind} {value!r} -> {output!r}".format(**miss))
    for name in ("masking-forms.jsonl", "masking-code.jsonl"):
        print_forms(args.shared / "data" / name, score, masker)
    if args.rounds:
        print_speed([case["text"] for case in parts["all"]], masker, args.rounds)


if __name__ == "__main__":
    main()
