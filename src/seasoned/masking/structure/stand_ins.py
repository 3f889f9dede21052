"""Objects and lists in which one value says what another is."""

from collections.abc import Sequence
from typing import Any

from seasoned.masking.structure import keys, tables
from seasoned.masking.vocabulary import words

NAMING = words("labels", "naming")
VALUE = words("labels", "value")
ELEMENT = words("labels", "element")
TYPED = words("labels", "typed")
_COLUMNS = words("labels", "columns")
_HOLDING = VALUE | TYPED
_LABELLING = NAMING | ELEMENT


def _bare(key: object) -> str:
    return str(key).lower().replace("_", "").replace("-", "")


def stand_in_keys(record: dict[Any, Any]) -> dict[Any, str]:
    """For `{"name": "PIN", "value": 4921}`: `value` stands under `PIN`, and `name` is no person."""
    if len(record) < 2 or not (holding := [key for key in record if _bare(key) in _HOLDING]):
        return {}
    result: dict[Any, str] = {}
    for key, text in record.items():
        if (bare := _bare(key)) not in _LABELLING or not isinstance(text, str):
            continue
        field = keys.from_label(text)
        held = [other for other in holding if bare in ELEMENT or _bare(other) in VALUE]
        if held and keys.meaning(field):
            result = dict.fromkeys(held, field) | result | {key: "field"}
    return result


def columns(record: dict[Any, Any]) -> list[str]:
    """The column names that an object gives for the rows beside them."""
    for key, listed in record.items():
        if isinstance(listed, list) and _bare(key) in _COLUMNS:
            names = [item.get("name") if isinstance(item, dict) else item for item in listed]
            if all(isinstance(name, str) for name in names):
                return [str(name) for name in names]
    return []


def row_keys(rows: Sequence[Sequence[Any]], header: Sequence[str]) -> list[list[str]]:
    """The key of each cell in a list of lists, by the `header` or else by the rows themselves."""
    texts = [[cell if isinstance(cell, str) else "0" for cell in row] for row in rows]
    if not header:
        return tables.cell_keys(texts)
    fields = [keys.from_label(name) for name in header]
    return [(fields + [""] * len(row))[: len(row)] for row in texts]
