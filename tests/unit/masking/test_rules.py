import pytest

from seasoned.config import read_roster
from seasoned.domain.errors import SeasonedError
from seasoned.domain.masking_rules import Masking
from seasoned.masking import Masker


def masker(**rules):
    return Masker(Masking.model_validate(rules))


def test_an_operators_pattern_gets_its_own_label():
    own = masker(patterns=[{"pattern": r"(?i)project \p{L}+", "label": "project"}])
    assert own.mask("Project Ölbaum needs order 58113") == "[project] needs order [reference]"


def test_a_pattern_never_masks_a_label_again():
    own = masker(patterns=[{"pattern": "[a-z]{5,}", "label": "longword"}])
    assert own.mask("a kettle, jo@ex.io") == "a [longword], [email]"


def test_what_a_pattern_finds_is_masked_in_every_field():
    own = masker(patterns=[{"pattern": r"(?<=codename )\w+"}])
    fields, _ = own.mask_fields({"input": "codename Bluebird", "output": "BLUEBIRD is late"})
    assert fields == {"input": "codename [reference]", "output": "[reference] is late"}


def test_an_exception_keeps_a_value_that_it_covers_whole():
    own = masker(exceptions=[r"SKU-\d+", r"help@example\.com"])
    text = "SKU-88213 from help@example.com, not selfhelp@example.com"
    assert own.mask(text) == "SKU-88213 from help@example.com, not [email]"


def test_an_exception_holds_against_a_key_and_a_value_found_elsewhere():
    fields = {"input": {"item_id": "SKU-88213", "order_id": "88213"}}
    result, _ = masker(exceptions=[r"SKU-\d+"]).mask_fields(fields)
    assert result["input"] == {"item_id": "SKU-88213", "order_id": "[reference]"}


@pytest.mark.timeout(30)
def test_a_pattern_that_runs_out_of_time_masks_the_whole_text_and_is_logged(caplog):
    masker = Masker(Masking(patterns=[{"pattern": "(a|aa)+$", "label": "code"}]))
    notes = [f"{'a' * 90}!{n}" for n in range(200)]
    assert masker.mask_fields({"input": notes})[0] == {"input": ["[code]"] * 200}
    assert masker.mask("It is done.") == "It is done."
    assert "masking.patterns.0 ran out of time" in caplog.text


@pytest.mark.timeout(30)
def test_an_exception_that_runs_out_of_time_keeps_nothing():
    masker = Masker(Masking(exceptions=[r"(a|aa)+$|jo@example\.com"]))
    assert masker.mask(f"{'a' * 90}! jo@example.com").endswith("! [email]")


def test_many_patterns_with_lookarounds_and_backreferences_work_on_many_values():
    patterns = [{"pattern": rf"(?<=p{n} )(\w)\1+(?!\w)"} for n in range(30)]
    fields, _ = Masker(Masking(patterns=patterns)).mask_fields(
        {"input": [f"p{n % 30} zz {n}" for n in range(300)]}
    )
    assert fields["input"] == [f"p{n % 30} [reference] {n}" for n in range(300)]


@pytest.mark.parametrize(
    ("section", "place"),
    [
        ("paterns: [{pattern: x}]", "masking.paterns"),
        ("Patterns: [{pattern: x, lable: y}]", "masking.patterns.0.lable"),
    ],
)
def test_a_misspelt_key_is_refused_with_its_place(tmp_path, section, place):
    (path := tmp_path / "roster.yaml").write_text(f"masking:\n  {section}\n")
    with pytest.raises(SeasonedError, match=place):
        read_roster(path)
