import json
import re
from pathlib import Path

import pytest

from seasoned.masking import Masker

MASKER = Masker()
WRITTEN = Path(__file__).with_name("forms.txt").read_text("utf-8").strip()
CASES = WRITTEN.translate({ord("␛"): "\x1b", ord("⇥"): "\t"}).split("\n\n")[1:]


def faults(case, mask):
    masked = mask(re.sub("[«»‹›]", "", case))
    leaked = [value for value in re.findall("«(.*?)»", case) if value in masked]
    lost = [value for value in re.findall("‹(.*?)›", case) if value not in masked]
    return (leaked, lost, masked) if leaked or lost else None


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_a_value_is_masked_by_its_label_wherever_that_stands(case):
    assert not faults(case, MASKER.mask)
    assert not faults(case, lambda text: MASKER.mask(text.replace("\n", "\r\n")))


@pytest.mark.parametrize("case", [case for case in CASES if re.match(r'\[?[{\[]"', case)], ids=len)
def test_json_is_read_alike_as_a_field_and_as_text_within_text(case):
    def as_field(text):
        return str(MASKER.mask_fields({"input": json.loads(text)})[0])

    assert not faults(case, as_field)
    assert not faults(case, lambda text: MASKER.mask(json.dumps({"body": text})))


def test_code_and_public_codes_stay_and_what_is_private_among_them_does_not():
    lines = Path(__file__).with_name("code.txt").read_text("utf-8").splitlines()[2:]
    found = (faults(line.replace("⏎", "\n"), MASKER.mask) for line in lines)
    assert [fault for fault in found if fault] == []


PROGRAM = """\
from typing import Annotated

def connect(addr, port, password: Annotated[str, Doc], *, token: frozenset[str]):
    if password is None:
        password = val
    dsn_auth = dsn_hostspec = ''
    sock = open_socket(
        addr, timeout, params,
        ssl=params.ssl, retry=True,
    )
    # Ask «Ana Ruiz» at «ana@example.com»
    backup = login(user, password="«plumharbour»", pin=«4921»)
    raise ClientError(self.check_token(FlowSequenceEndToken))
$ cat db.ini
password = «swordfish»
name,pin
«Tom Berg»,«7946»
"""


@pytest.mark.parametrize("margin", ["", "12: "])
def test_in_a_program_only_strings_comments_and_numbers_are_masked(margin):
    source, prompt, rest = PROGRAM.partition("$ cat")
    text = "".join(margin + line for line in source.splitlines(keepends=True)) + prompt + rest
    masked = MASKER.mask(re.sub("[«»]", "", text))
    assert re.sub(r"\[(name|email|credential)\]", "?", masked) == re.sub("«.*?»", "?", text)
