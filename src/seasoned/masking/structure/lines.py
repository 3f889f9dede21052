"""Lines of `Label: value`, as in mail headers, forms and YAML."""

import re
from collections.abc import Iterator

from seasoned.masking.structure import keys, stand_ins
from seasoned.masking.view import Span

_LINE = re.compile(
    r"^[ \t>*•-]*+(?P<label>[^\W\d][\w #./'()-]{0,40}+)\**+:\**+[ \t]++"
    r"[\"']?(?P<value>[^\r\n\"]{1,120}+)\"?\r?$",
    re.MULTILINE,
)
_SENTENCE = re.compile(r"[.!?;:] | [a-z]++ [a-z]++ ")


def find(text: str) -> Iterator[Span]:
    named, named_until = "", 0
    for line in _LINE.finditer(text):
        value = line["value"].rstrip(" ',.")
        word, key = line["label"].lower(), keys.from_label(line["label"])
        if word in stand_ins.NAMING and keys.meaning(field := keys.from_label(value)):
            named, named_until = field, line.end() + 2
            continue
        stands_in = word in stand_ins.VALUE and line.start() <= named_until
        label = keys.label(named if stands_in else key, "", value, list) if key or stands_in else ""
        if label and (stands_in or _is_whole_value(value, label)):
            yield line.start("value"), line.start("value") + len(value), label


def _is_whole_value(value: str, label: str) -> bool:
    """After a colon there may also stand a remark: `Password: must be changed`."""
    if label in ("name", "address"):
        return not _SENTENCE.search(value) and not keys.is_plain_wording(value)
    is_word = value.isalpha() and not value.isupper()
    return (
        " " not in value
        and not keys.is_plain_wording(value)
        and (label == "credential" or not is_word)
    )
