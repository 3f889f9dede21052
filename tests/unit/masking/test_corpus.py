import json
import runpy
from pathlib import Path

import pytest

from scripts import build_cldr
from seasoned.masking import Masker, vocabulary

SHARED = Path(__file__).resolve().parents[4] / "shared"


@pytest.mark.skipif(not (SHARED / "data").exists(), reason="../shared/data is absent")
@pytest.mark.parametrize(
    ("corpus", "masked", "kept"),
    [
        ("masking", 0.97, 0.99),
        ("masking-forms", 0.97, 0.99),
        ("masking-code", 0.95, 0.95),
        ("names", 0.90, 0.95),
    ],
)
def test_the_labelled_lines_are_masked_and_the_rest_kept(corpus, masked, kept):
    score = runpy.run_path(str(SHARED / "tools" / "score_masking.py"))["score"]
    lines = (SHARED / "data" / f"{corpus}.jsonl").read_text("utf-8").strip().split("\n")
    cases, masker = [json.loads(line) for line in lines], Masker()
    tallies = score(cases, [masker.mask(case["text"]) for case in cases])["all"]
    rates = {kind: tally["rate"] for kind, tally in tallies.items()}
    assert rates["mask"] >= masked
    assert rates["keep"] >= kept
    assert min(rates.values()) >= 0.90


def test_the_shipped_locale_words_are_what_babel_gives():
    built = build_cldr.build()
    if {built.pop("source")} != vocabulary.cldr("source"):
        pytest.skip("the installed Babel has another release of CLDR")
    for name, listed in built.items():
        assert vocabulary.cldr(name) == set(listed.split("|"))
