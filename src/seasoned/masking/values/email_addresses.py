"""Email addresses, read outwards from each `@`."""

import re
from collections.abc import Iterator

from seasoned.masking.view import SPACED, Span

_LABEL = f"[0-9{SPACED}][0-9{SPACED}_-]{{0,62}}+"
_AT = re.compile(r"@(?=[\w\[])| ?[\[(]at[\])] ?|\[email protected\]")
_DOMAIN = re.compile(
    rf"(?P<host>{_LABEL})(?P<rest>(?:(?:\.| ?[\[(]dot[\])] ?){_LABEL}){{0,8}})"
    r"|\[[0-9a-fA-F.:IPv]{7,45}\]"
)
_LOCAL_BACKWARDS = re.compile(
    rf"(?>[0-9{SPACED}._%+-]|'(?=[A-Za-z]\b)){{1,128}}+|\"[^\"\n@]{{1,64}}\""
)
_UNSPACED_LOCAL = re.compile(r"\w{1,8}")
_UNSPACED_DOMAIN = re.compile(r"\w{1,20}\.(?:[a-z]{2,10}(?:\.[a-z]{2})?|\w{2})")
_SPOKEN = re.compile(
    r"(?<![\w.+-])[\w.+-]{1,64}+(?: dot \w{1,30}+){0,3} at [\w-]{1,63}+(?: dot \w{2,30}+){1,3}"
    r"|(?<![\w.+-])[A-Za-z]{1,30}+[._0-9][\w.+-]{1,40}+ @ (?:[\w-]{1,63}+\.){1,4}[A-Za-z]{2,10}\b"
)
_TAGS = frozenset({"latest", "next", "main", "master", "head", "stable", "beta", "localhost"})


def find(text: str) -> Iterator[Span]:
    backwards = text[::-1]
    for at in _AT.finditer(text):
        if at[0].endswith("protected]"):  # What Cloudflare leaves of an address.
            yield (*at.span(), "email")
            continue
        behind = len(text) - at.start()
        local, domain = _LOCAL_BACKWARDS.match(backwards, behind), _DOMAIN.match(text, at.end())
        if local and domain:
            name = local[0].rstrip(".-")
            if name and _is_host(domain, dotted_local="." in name):
                yield at.start() - len(name), domain.end(), "email"
        elif (local := local or _UNSPACED_LOCAL.match(backwards, behind)) and (
            domain := _UNSPACED_DOMAIN.match(text, at.end())
        ):
            yield at.start() - len(local[0]), domain.end(), "email"


def find_spoken(text: str) -> list[Span]:
    """`jo at example dot com`, and `jo.doe @ example.com`."""
    return [(*match.span(), "email") for match in _SPOKEN.finditer(text)]


def _is_host(domain: re.Match[str], dotted_local: bool) -> bool:
    """Not the `18.2.0` of `react@18.2.0`, nor the price in `3@4.50`."""
    host, rest = domain["host"], domain["rest"]
    if host is None:
        return True
    if rest:
        return not rest[-1].isdigit() or rest.count(".") == 3
    return host[0].isalpha() and (dotted_local or (len(host) > 2 and host.lower() not in _TAGS))
