"""Credentials that their form gives away: keys, tokens, PEM blocks, logins in URLs and commands."""

import re

from seasoned.masking.view import Span

_PREFIXES = "[sprw]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|npm_|whsec_|shpat_|SG\\."
_FORMS = re.compile(
    r"(?P<pem>-----BEGIN [A-Z0-9 ]{0,40}(?:KEY|CERTIFICATE|MESSAGE)[A-Z ]{0,10}-----"
    r"(?>[^-\"']++|-(?!----))*+(?:-----END [A-Z0-9 ]{1,60}-----)?)"
    r"|://[^\s:/@\"']{0,128}+:(?P<in_url>[^\s/\"']{1,256}|(?![0-9]+/)[^\s@\"']{1,64})@(?=[\w\[])"
    r"|\b(?:(?P<jwt>eyJ[\w-]{8,}+(?:\.[\w-]++){0,4})"
    rf"|(?P<key>(?:{_PREFIXES})(?=[\w-]{{0,40}}[0-9A-Z])[\w-]{{12,}}+(?:\.[\w-]{{16,}}+)?"
    r"|A[KS]IA[0-9A-Z]{12,}|AIza[\w-]{20,})"
    r"|(?:Bearer|Basic) (?=[\w.~+/-]{1,40}[0-9A-Z=])(?P<header>[\w.~+/-]{8,}+=*)"
    r"|mysql [^\n]{0,100}? -p(?P<in_mysql>[^\s\"'\0]+))"
    r"|(?: -u| --user) [^\s:]{1,64}+:(?P<in_curl>[^\s\"'\0]+)"
    r"|(?:ass ?|eed |ecovery )phrase: (?P<phrase>[^\n.,;\"\0]{8,200})",
    re.ASCII,
)
# Each form has one of these, and looking for them costs a tenth of looking for the forms.
_HINT = re.compile(
    r"[-_:.JIB](?:(?<=-)(?:---|[up]|-user)|(?<=[ktr]-|[a-z]_|G\.)[\w-]{12}|(?<=xox.-)|(?<=:)//"
    r"|(?<=phrase:)|(?<=eyJ)|(?<=A[KS]I)|(?<=AI)z|(?<=B)(?:earer|asic) )"
)


def find(text: str) -> list[Span]:
    if not _HINT.search(text):
        return []
    return [(*match.span(match.lastgroup or 0), "credential") for match in _FORMS.finditer(text)]
