import json

import pytest

from seasoned.masking import Masker, cutting

MASKER = Masker()
FILLER = "The queue was quiet and nothing of note took place. "
PEM = "-----BEGIN PRIVATE KEY-----\n" + "qzxvkwj/zzqx+vkwj\n" * 60 + "-----END PRIVATE KEY-----"
SECRETS = {
    "my password is zzqxvkwj7 ": ("zzq", "kwj"),
    "the passphrase: zzqx plum vkwj. ": ("zzq", "kwj"),
    "card 4111 1111 1111 1111 ": ("111",),
    "write to zzqx.vkwj@example.com ": ("zzq", "kwj", "example"),
    "call +44 20 7946 0958 ": ("7946", "0958"),
    '{"pin": 7946, "first_name": "zzqx"} ': ("7946", "zzq"),
    "sshpass -p 'zzqx plum vkwj' ssh host ": ("zzq", "kwj"),
    PEM + " ": ("zzq", "kwj"),
    "\nuser,password\n" + "ops,zzqxvkwj\n" * 60 + "\n": ("zzq", "kwj"),
    "\n| user | pin |\n|--|--|\n" + "| ops | 7946 |\n" * 60 + "\n": ("7946",),
    "\n password \n----------\n" + " zzqxvkwj\n" * 60 + "\n": ("zzq", "kwj"),
    "<table><tr><th>PIN</th></tr>" + "<tr><td>7946</td></tr>" * 40 + "</table> ": ("7946",),
    '{"passwords": [' + '"zzqxvkwj", ' * 60 + '"zzqx"]} ': ("zzq", "kwj"),
    '{"secret": "' + "zzqx vkwj " * 70 + '"} ': ("zzq", "kwj"),
    "<secret>" + "zzqx vkwj " * 70 + "</secret> ": ("zzq", "kwj"),
}


def masked(**fields):
    return json.dumps(MASKER.mask_fields(fields)[0], ensure_ascii=False)


def filler(size):
    return (FILLER * (size // len(FILLER) + 1))[: max(0, size - 2)] + ". "


@pytest.mark.parametrize("secret", SECRETS, ids=lambda secret: secret.strip()[:14])
def test_a_cut_exposes_no_part_of_a_secret_and_loses_neither_end(secret):
    kept = 4000 * 95 // 100 // 2
    for inside in range(1, len(secret), len(secret) // 5):
        head = filler(kept - inside) + secret + filler(5000)
        tail = filler(5000) + secret + filler(kept - len(secret) + inside)
        for text in (head, tail):
            result = MASKER.mask_fields({"input": text}, whole_chars=4000)[0]["input"]
            assert cutting.GAP in result
            assert [part for part in SECRETS[secret] if part in result] == []
            assert (result[:100], result[-100:]) == (text[:100], text[-100:])


@pytest.mark.parametrize(
    "labelling",
    [
        {"password": "zzqxvkwj"},
        {"customer": {"last_name": "Zzqxvkwj"}},
        "the password is zzqxvkwj.",
        "user,password\nops,zzqxvkwj",
        [{"name": "API_KEY", "value": "zzqxvkwj"}],
    ],
    ids=str,
)
def test_a_value_that_only_a_dropped_step_labels_is_masked_in_the_rest(labelling):
    steps = [{"action": "look_up", "result": f"{FILLER}{n}"} for n in range(3000)]
    steps[1500] = {"action": "look_up", "result": labelling}
    result = masked(steps=steps, output="It worked with zzqxvkwj in the end")
    assert "zzq" not in result.lower()
    assert "in the end" in result


def test_a_value_that_only_the_dropped_middle_of_a_text_labels_is_masked_in_the_rest():
    text = f"{filler(50_000)}The PIN is 7946. {filler(50_000)}"
    assert "7946" not in masked(input=text, output="Tried 7946 twice")


def test_the_request_the_errors_the_reasoning_and_the_answer_are_kept():
    steps = [{"action": "look_up", "result": FILLER * 4} for _ in range(5000)]
    steps[1200] = {"action": "pay", "result": "Error: the gift card has too little on it"}
    steps[2400] = {"action": "think", "input": {"thought": "Split it over two cards"}}
    steps[3600] = {"action": "run", "result": f"{filler(9000)}\nKeyError: seat\n{filler(9000)}"}
    request, answer = f"Change my flight. {filler(3000)}", f"{filler(3000)}It is changed."
    fields, _ = MASKER.mask_fields(
        {"input": request, "context": filler(300_000), "steps": steps, "output": answer}
    )
    assert (fields["input"], fields["output"]) == (request, answer)
    for wanted in ("too little on it", "Split it over two cards", "KeyError: seat"):
        assert wanted in json.dumps(fields["steps"])
    assert len(json.dumps(fields)) < 101_000


def test_what_is_left_of_a_huge_event_is_not_changed_by_masking_it_again():
    once, _ = MASKER.mask_fields({"input": {f"u{n}@example.com": n for n in range(10_000)}})
    assert 100 < len(once["input"]) < 10_000
    assert MASKER.mask_fields(once)[0] == once


def coding_run(steps, lines):
    def log(step):
        return "".join(f"token = numpy.lib_{step}_{n}(AttributeError)\n" for n in range(lines))

    return {
        "input": "Fix the AttributeError in numpy. " + filler(20_000),
        "context": filler(20_000),
        "steps": [
            {"action": "read", "input": "core.py", "result": "ok\n" * 80 + log(n)}
            for n in range(steps)
        ]
        + [{"action": "test", "result": "Error: " + filler(9000)}],
        "output": "numpy no longer raises AttributeError. " + filler(5000),
    }


def test_an_event_within_the_limit_loses_nothing():
    run = coding_run(steps=10, lines=100)
    assert 95_000 < len(json.dumps(run)) < 100_000
    assert MASKER.mask_fields(run)[0] == run


@pytest.mark.parametrize(("steps", "lines"), [(10, 150), (200, 100)])
def test_past_the_limit_only_the_middle_of_large_answers_goes(steps, lines):
    run = coding_run(steps, lines)
    fields, _ = MASKER.mask_fields(run)
    assert fields | {"steps": None} == run | {"steps": None}
    assert fields["steps"][-1] == run["steps"][-1]
    assert [step.get("input") for step in fields["steps"]] == ["core.py"] * steps + [None]
    head, *_, tail = fields["steps"][0]["result"].split(cutting.GAP)
    assert run["steps"][0]["result"].startswith(head)
    assert run["steps"][0]["result"].endswith(tail)
    assert 90_000 < len(json.dumps(fields, ensure_ascii=False)) < 105_000
    assert MASKER.mask_fields(fields)[0] == fields
