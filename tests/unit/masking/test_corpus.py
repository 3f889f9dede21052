import json
import re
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


@pytest.mark.skipif(not (SHARED / "data").exists(), reason="../shared/data is absent")
def test_what_is_not_private_in_the_airline_runs_stays_and_no_date_does():
    public = re.compile(
        r'"(?:price|amount|flight_number|cabin|status|origin|destination|economy|business|source'
        r'|total_baggages|scheduled_\w+)": [^,}]+|T\d\d:\d\d:\d\d'
    )
    masker = Masker()
    for line in (SHARED / "data" / "airline-runs.jsonl").read_text("utf-8").splitlines()[::5]:
        policy, *turns = (message["content"] or "" for message in json.loads(line)["messages"])
        fields, _ = masker.mask_fields({"steps": turns, "context": policy}, numbered=True)
        assert fields["context"] == policy.replace("2024-05-15", "[date 1]")
        assert public.findall("".join(fields["steps"])) == public.findall("".join(turns))
        assert not re.search(r"\b2024\b|\bMay \d", "".join(fields["steps"]))
