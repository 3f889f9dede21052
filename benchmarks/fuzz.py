"""Fuzzes masking or decoding: `python -m benchmarks.fuzz TARGET [SECONDS]`.

Needs the `bench` dependency group. An input that fails is saved, and its path printed.
"""

import argparse
import contextlib
import json
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["seasoned"]):
    from seasoned.domain.decoding import Delivery, decode
    from seasoned.domain.errors import Unreadable
    from seasoned.domain.events import EVENT_MODELS
    from seasoned.masking import Masker, fingerprint
    from seasoned.masking.dropped import unchecked_secrets
    from seasoned.masking.reduction import Reducer, to_json
    from seasoned.masking.structure import (
        commands,
        lines,
        literals,
        markup,
        pairs,
        tables,
        typed_values,
    )
    from seasoned.masking.view import View

MASKER = Masker(redactions=[fingerprint("Ana Ruiz", b"salt")], salt=b"salt")
TEXTS = [
    "Order no. 58113 and 58114 for 1 250 000 IDR, call +44 (0) 20 7946 0958 x2 on 3 May 2024",
    "My password is Xy7!kq, PIN 4921, jo@example.com, postgres://a:b@db/x?token=abc%40",
    '{"user": {"name": "Ana Will", "ids": ["ABCDEF", 7]}, "note": "{\\"city\\": \\"Gra\\u007a',
    "订单４５８２１，2024年3月8日，密码是abc123，DE89 3704 0044 0532 0130 00, booking XKCDQP",
    'id,"pin",name\n7,4921,"Ruiz, Ana"\n\n| user | password |\n|--|--|\n| ops | fox |',
    '<table><tr><th>PIN</th><td><b>49</b>&nbsp;</td></tr></table><a:b c="d"><![CDATA[x]]></a:b>',
    '[{"name": "pin", "value": [1]}, ("id", 7)] INSERT INTO t (pin) VALUES (1), (\'a\')',
    "mysql -pb; sshpass -p 'a b' ssh \\\n --token c; page.fill('#pin', '1'); \x1b[1mpin\x1b[0m=1",
    "From: Ana de Ruiz <a@b.c>\n> Mr. A. O'Neil, maria lopez,\n> Apt. 4, 12 Elm St, Via Roma 1",
]
EVENT = {
    "id": "1",
    "agent": "a",
    "time": "2026-01-05T08:00:00+01:00",
    "labels": ["intent:refund"],
    "steps": ["look", {"action": "pay", "input": {"n": 1.5e3}}],
    "failure": {"kind": "business", "reason": "no"},
    "question": "ok?",
    "kind": "refund",
    "outcome": "worked",
}
EVENTS = [json.dumps(EVENT), json.dumps({"specversion": "1.0", "id": "2", "data": EVENT})]


def masker(data):
    """Never raises, and masking twice changes nothing."""
    text = data.decode(errors="surrogateescape")
    once = MASKER.mask(text)
    assert MASKER.mask(once) == once
    key, _, value = text.partition(" ")
    fields, _ = MASKER.mask_fields({"title": value[::2], "input": {key: value, "name": key}})
    assert MASKER.mask_fields(fields)[0] == fields


def parsers(data):
    """Each parser by itself, which is quicker: it never raises, and its spans are in the text."""
    text = data.decode(errors="surrogateescape")
    view = View(text)
    for parser in (tables, markup, literals, pairs, lines, commands, typed_values):
        for start, end, _ in view.as_written([*parser.find(view.text)]):
            assert 0 <= start < end <= len(text)


def cutter(data):
    """Reducing a huge event never raises, wherever the cuts fall."""
    text = data.decode(errors="surrogateescape")
    reducer = Reducer(lambda _: [])
    long = text * (20_000 // (len(text) + 1))
    kept = reducer.fields({"input": long, "output": {text: [long, [text] * 500]}}, 10_000)
    assert len(to_json(kept)) < 200_000
    list(unchecked_secrets(text, reducer.dropped[:3], lambda _: []))


def decoder(data):
    """Raises nothing but `Unreadable`."""
    cloud = {"ce_specversion": b"1.0", "ce_id": data[:8], "ce_time": data[-25:]}
    for type in EVENT_MODELS:
        for headers in ({}, cloud):
            with contextlib.suppress(Unreadable):
                decode(Delivery(type, "topic", 0, 0, datetime.now(UTC), data, headers))


def main():
    targets = {
        "masker": (masker, TEXTS),
        "parsers": (parsers, TEXTS),
        "cutter": (cutter, TEXTS),
        "decoder": (decoder, EVENTS),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=targets)
    parser.add_argument("seconds", type=int, nargs="?", default=60)
    args = parser.parse_args()
    target, seeds = targets[args.target]
    corpus = Path(tempfile.mkdtemp(prefix="seasoned-fuzz-"))
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_text(seed, encoding="utf-8")
    options = [f"-max_total_time={args.seconds}", "-max_len=512", f"-artifact_prefix={corpus}/"]
    atheris.Setup([sys.argv[0], str(corpus), *options], target)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
