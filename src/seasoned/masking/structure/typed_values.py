"""Values that a step types into a field, in a browser script or in words."""

import re
from collections.abc import Iterator

from seasoned.masking.structure import keys
from seasoned.masking.view import Span

_VERB = r"(?i:typ(?:e|ed|es|ing)|enter(?:ed|s|ing)?|fill(?:ed|s|ing)?|input(?:ted)?|pasted?|set)"
_VALUE = r"""\\*+(?P<quote>["'`“])(?P<value>(?>(?!\\*+(?P=quote)|”).){1,200}+)\\*+["'`”]"""
_FIELD = r"""(?P<field>[\w#.\[\]="'\\-]{1,50}+(?: [\w"'\\-]{1,20}+){0,3}?)"""
_WIDGET = r"(?:field|box|input|textbox|prompt)\b"
# Each form has one of these, in some letter case. `"type": …` in JSON has none.
_HINT = re.compile(
    r"(?:typ|enter|fill|input|paste)[a-z]{0,3}[ (]|set |keys\(|value ?[=(]|sequentially\(|textbox "
)
_FORMS = [
    re.compile(form)
    for form in (
        # getByLabel("Password").fill("..."), and querySelector("#pin").value = "..."
        r"""["'](?P<field>[^"'\n]{1,80}+)["'][\]'"\\ }]{0,6}\)\s*+\."""
        rf"(?:(?:fill|type|send_?[kK]eys|setValue|press_?[sS]equentially)\(|value ?= ?){_VALUE}",
        rf"\b{_VERB} (?:in )?{_VALUE} (?:in|into|as|for|on) (?:the |my |their )?"
        rf"{_FIELD}(?= {_WIDGET}|[.,;\n]| and | then |$)",
        rf"\b{_VERB} (?P<value>[^\s\"']{{3,100}}+) (?:in|into) (?:the )?{_FIELD} {_WIDGET}",
        r"\b(?:fill|type) (?P<field>[#.][\w-]{1,50}+) (?:with )?(?P<value>[^\s\"',;]{3,100}+)",
        rf"\b{_VERB} (?:in |out |into )?(?:the )?{_FIELD}(?: {_WIDGET})?(?: with| to|:)? {_VALUE}",
        rf"\b{_VERB} (?:in |out )?the {_FIELD} {_WIDGET} with (?P<value>[^\s\"',;]{{3,100}}+)",
        rf"\b{_VERB} (?:in )?[\"'](?P<field>[^\"'\n]{{1,50}}+)[\"'](?: {_WIDGET})? with "
        r"(?P<value>[^\s\"',;]{3,100}+)",
        # page.type("#pin", "...", options)
        r"""\b(?:fill|type|setValue)\(\\*+(?P<mark>["'])(?P<field>(?>(?!\\*+(?P=mark)).){1,80}+)"""
        rf"""\\*+["'], ?{_VALUE}""",
        # type [password] [...], and an accessibility tree's `textbox "Password": ...`
        r"\b(?:type|fill) \[(?P<field>[^\]\n]{1,60}+)\] \[(?P<value>[^\]\n]{1,200}+)\]",
        r"""textbox \\*+"(?P<field>[^"\n]{1,60}+)"(?: \[[^\]\n]{1,20}\]){0,3}: """
        r'(?P<value>[^\n"]++)',
    )
]
_NO_VALUE = frozenset({"it", "them", "text", "something", "anything", "nothing", "password"})


def find(text: str) -> Iterator[Span]:
    if not _HINT.search(text.lower()):
        return
    for form in _FORMS:
        for entry in form.finditer(text):
            key, value = keys.from_label(entry["field"]), entry["value"]
            if key and value not in _NO_VALUE and (label := keys.label(key, "", value, list)):
                yield (*entry.span("value"), label)
