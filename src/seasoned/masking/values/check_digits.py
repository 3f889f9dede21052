"""Check digits and numbering plans. Each library is loaded when a number first needs it."""

import re
from importlib import import_module

_NATIONAL_IDS = {
    "us.ssn": r"\d{3}-\d\d-\d{4}",
    "br.cpf": r"\d{3}\.\d{3}\.\d{3}-\d\d",
    "br.cnpj": r"\d\d\.\d{3}\.\d{3}/\d{4}-\d\d",
    "cl.rut": r"\d\d?\.\d{3}\.\d{3}-[\dK]",
    "cn.ric": r"\d{17}[\dX]",
    "in_.aadhaar": r"\d{4} \d{4} \d{4}",
    "in_.pan": r"[A-Z]{5}\d{4}[A-Z]",
    "kr.rrn": r"\d{6}-\d{7}",
    "se.personnummer": r"(?:\d\d)?\d{6}-\d{4}",
    "fr.nir": r"[12] \d\d \d\d \d\d \d{3} \d{3} \d\d",
    "es.dni": r"\d{8}-?[A-Z]",
    "es.nie": r"[XYZ]-?\d{7}-?[A-Z]",
    "it.codicefiscale": r"[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]",
    "mx.curp": r"[A-Z]{4}\d{6}[A-Z]{6}\w\d",
}
_FORM = re.compile("|".join(f"({form})" for form in _NATIONAL_IDS.values()))
_MODULES = list(_NATIONAL_IDS)
_NATIONAL_PHONE = re.compile(r"0[1-9].*|00[1-9].{9,}|[2-9]\d{9}|1[3-9]\d{9}|.*\d[-. )]+\d{2,4}")


def is_national_id(value: str) -> bool:
    form = _FORM.fullmatch(value)
    if not form or not form.lastindex:
        return False
    return bool(import_module(f"stdnum.{_MODULES[form.lastindex - 1]}").is_valid(value))


def is_card(digits: str) -> bool:
    return len(digits) < 20 and bool(import_module("stdnum.luhn").is_valid(digits))


def is_iban(value: str) -> bool:
    compact = value.replace(" ", "").replace("-", "").upper()
    return bool(import_module("stdnum.iso7064.mod_97_10").is_valid(compact[4:] + compact[:4]))


def is_phone(international: str) -> bool:
    import phonenumbers

    return phonenumbers.is_possible_number_string(international, "ZZ")


def could_be_phone(run: str, digits: str) -> bool:
    """With no country to go by, a national number can be told by its form alone."""
    return 7 <= len(digits) <= 15 and bool(_NATIONAL_PHONE.fullmatch(run))
