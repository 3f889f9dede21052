"""Writes the masker's cldr.json from Babel's locale data: `python -m scripts.build_cldr`.

Loading this many locales takes about a second, which no command should pay when it starts.
"""

import json
import re
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from babel import Locale
from babel.core import get_cldr_version, get_global
from babel.numbers import get_territory_currencies

from seasoned.masking import view
from seasoned.masking.view import fold

_MAIN = "ar de en es fr hi id it ja ko nl pl pt ru sv th tr vi zh zh_Hant"
_MORE = (
    "af ar_DZ ar_MA ar_SY bg bn ca cs da de_AT el en_GB es_MX et fa fi fil gu he hr hu kn lt lv"
    " ml mr ms nb pa ro sk sl sr sr_Latn sw ta te uk ur"
)
_MARKETS = (
    "AE AR AU BD BR CA CH CL CN CO CZ DE DK EG GB HK HU ID IL IN IR JP KE KR KW KZ MA MX MY NG"
    " NO NZ PE PH PK PL QA RO RU SA SE SG TH TR TW UA US VN ZA"
)
_UNITS = re.compile(
    r"duration-(year|month|week|day|hour|minute|second|millisecond|night)$|concentr-percent"
    r"|mass-(kilogram|gram|tonne|ton|pound|ounce)$|length-(kilo|centi|milli)?meter$|length-mile$"
    r"|volume-(milli)?liter$|digital-.*byte|energy-kilowatt-hour$"
)


def _months(locales: list[Locale], width: str) -> set[str]:
    """Each name with its number, as in `mai=5`. The first locale to have a name wins."""
    numbers: dict[str, int] = {}
    for locale, context in product(locales, ("format", "stand-alone")):
        for number, name in locale.months[context][width].items():
            word = fold(name).rstrip(".").removeprefix("de ")
            if len(word) > (1 if word > "\u0590" else 2) and not re.search(r"[\d月]", word):
                numbers.setdefault(word, number)
    return {f"{word}={number}" for word, number in numbers.items()}


def _weekdays(locales: list[Locale], width: str) -> set[str]:
    names = (name for locale in locales for name in locale.days["format"][width].values())
    return {name.lower().rstrip(".") for name in names}


def _words(phrase: str) -> Iterator[str]:
    for word in re.split(r"[\s\d{}().,/'’-]+", fold(phrase)):
        if len(word) > (1 if word > "\u0e00" else 3):
            yield word


def _currencies() -> set[str]:
    lands = get_global("territory_currencies")
    return {code for land in lands for code in get_territory_currencies(land)}


def _listed(words: set[str]) -> str:
    return "|".join(sorted(words))


def build() -> dict[str, str]:
    main = [Locale.parse(name) for name in _MAIN.split()]
    every = main + [Locale.parse(name) for name in _MORE.split()]
    traded = {code for land in _MARKETS.split() for code in get_territory_currencies(land)}
    money = [
        name
        for locale in main
        for code in traded
        for name in locale._data["currency_names_plural"].get(code, {}).values()
    ]
    units = [
        pattern
        for locale in main
        for unit, widths in locale._data["unit_patterns"].items()
        if _UNITS.match(unit)
        for pattern in widths.get("long", {}).values()
        if isinstance(pattern, str)
    ]
    units += [
        pattern.pattern
        for locale in main
        for sizes in locale.compact_decimal_formats["long"].values()
        for pattern in sizes.values()
    ]
    return {
        "source": f"Unicode CLDR {get_cldr_version()} (Unicode License v3), through Babel",
        "months": _listed(_months(every, "wide")),
        "short_months": _listed(_months(every, "abbreviated")),
        "weekdays": _listed(_weekdays(every, "wide")),
        "short_weekdays": _listed(_weekdays(main, "abbreviated")),
        "currency_codes": _listed(_currencies()),
        "currencies": _listed({word for name in money for word in _words(name)}),
        "units": _listed({word for pattern in units for word in _words(pattern)}),
    }


if __name__ == "__main__":
    text = json.dumps(build(), ensure_ascii=False, indent=1)
    Path(view.__file__).with_name("cldr.json").write_text(text + "\n", encoding="utf-8")
