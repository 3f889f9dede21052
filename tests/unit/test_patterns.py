"""Before Python 3.11.5, as on Debian 12, `(?:ab)++` can match wrongly or never end.

`(?>ab)++` means the same and is sound there.
"""

import pkgutil
import re
from importlib import import_module
from re import _constants as sre
from re import _parser

import seasoned
from seasoned.masking.structure import pairs, tables, typed_values
from seasoned.masking.values import credentials

SOUND = (sre.ATOMIC_GROUP, sre.IN, sre.ANY, sre.LITERAL, sre.NOT_LITERAL)


def is_unsound(part):
    if not isinstance(part, tuple | list | _parser.SubPattern):
        return False
    if isinstance(part, tuple) and part and part[0] is sre.POSSESSIVE_REPEAT:
        (first, _), *others = part[1][2]
        if others or first not in SOUND:
            return True
    return any(map(is_unsound, part))


def patterns():
    yield from (pairs._string_body("", quote) for quote in "\"'")
    for module in pkgutil.walk_packages(seasoned.__path__, "seasoned."):
        if module.name != "seasoned.__main__":
            yield from vars(import_module(module.name)).values()
    yield from (
        *typed_values._FORMS,
        *tables._CELLS.values(),
        *dict(credentials._STATEMENTS).values(),
    )


def test_every_possessive_group_is_atomic():
    assert is_unsound(_parser.parse("x(?:ab)++"))
    ours = [one for one in patterns() if isinstance(one, re.Pattern)]
    assert len(ours) > 50
    assert [one.pattern for one in ours if is_unsound(_parser.parse(one.pattern, one.flags))] == []
