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
    r"|(?:(?:Bearer|Basic) (?=[\w.~+/-]{1,40}[0-9A-Z=])"
    r"|[Aa]uthorization: (?:Bearer|Basic|[Tt]oken) )"
    r"(?P<header>[\w.~+/-]{8,}+=*))"
    r"|(?: -[uU] ?| --(?:proxy-)?user[ =]| --auth[ =])[\"']?[^\s:%]{1,64}+[:%]"
    r"(?![0-9]{1,5}\s|\$|//)(?P<in_curl>[^\s\"'\0]+)"
    r"|(?:ass ?|eed |ecovery )phrase: (?P<phrase>[^\n.,;\"\0]{8,200})",
    re.ASCII,
)
# Each form has one of these, and looking for them costs a tenth of looking for the forms.
_HINT = re.compile(
    r"[-_:.JIB](?:(?<=-)(?:---|[uU]|-user|-auth|-proxy)|(?<=[ktr]-|[a-z]_|G\.)[\w-]{12}|(?<=xox.-)|(?<=:)//"
    r"|(?<=phrase:)|(?<=ization:)|(?<=eyJ)|(?<=A[KS]I)|(?<=AI)z|(?<=B)(?:earer|asic) )"
)


_SECRET = r"""\\*+["']?(?P<secret>(?<=["'])[^"'\n\\]{1,200}+|[^\s"'\\|;$<\0-][^\s"'\\|;]{0,200}+)"""
# Passwords whose place in a statement gives them away, each after a piece of text that it has.
_STATEMENTS = [
    (hint, re.compile(pattern, re.IGNORECASE))
    for hint, pattern in {
        "identified ": rf"identified (?:with \w{{1,40}} )?by (?:password )?"
        rf"(?=\\*[\"']|\S+;){_SECRET}",
        "oracle:": r"oracle:\w{1,10}:\w{1,64}/(?P<secret>[^\s@]{1,100}+)@",
        "sqlplus": r"sqlplus (?:-\w )?\w{1,64}/(?P<secret>[^\s@]{1,100}+)",
        "@tcp(": r"\w:(?P<secret>[^\s:@]{1,100}+)@tcp\(",
        "-securestring": rf"ConvertTo-SecureString (?:-String )?{_SECRET}",
        "requirepass": rf"requirepass {_SECRET}",
        "htpasswd": rf"htpasswd -\w{{0,4}}b\w{{0,4}} (?:-\w )?"
        rf"(?:\S{{1,99}}[./]\S*+ )?\S++ {_SECRET}",
        "net user": rf"net user \S{{1,64}} (?!/){_SECRET}",
        " pass:": rf"-pass(?:in|out|word)? pass:{_SECRET}",
        "echo ": rf"echo (?:-n )?{_SECRET}\\*+[\"']? ?\|[^|\n]{{0,150}}?"
        r"(?:-stdin|sudo -S|chpasswd|--with-token|kinit)",
        "vault login ": rf"vault login {_SECRET}",
        "rabbitmqctl ": rf"rabbitmqctl (?:add|authenticate|change)_\w{{4,8}} \S{{1,64}} {_SECRET}",
        "lftp ": rf"lftp (?:\S{{1,64}} ){{0,4}}-u [\"']?[^\s,]{{1,64}},{_SECRET}",
        "={": r"(?:pwd|password)=\{(?P<secret>[^\s{}\"':][^{}\n\"':]{0,99}+)\}(?=;|$)",
        ":5432:": r":5432:[\w*-]{1,64}+:[\w*-]{1,64}+:(?P<secret>[^\s\"'\\]{1,200}+)",
        "http -a ": rf"http -a [^\s:]{{1,64}}+:{_SECRET}",
        " /p:": r" /u:\S{1,64}+ /p:(?P<secret>[^\s\"']{1,200}+)",
        " /password:": rf" /password:{_SECRET}",
        " /user:": rf" /user:\S{{1,64}}+ (?!/){_SECRET}",
        "secret set ": rf"secret set \S{{1,64}}+ (?:--body|-b|--value) {_SECRET}",
        "@//": r"(?<![\w/])\w{1,64}+/(?P<secret>[^\s@/]{1,100}+)@//",
        "auth=(": rf"auth=\([^\s,()]{{1,64}}+, ?(?=\\*[\"']){_SECRET}",
        "auth(": rf"auth\([^\s,()]{{1,64}}+, ?(?=\\*[\"']){_SECRET}",
        "login(": rf"login\([^\s,()]{{1,64}}+, ?(?=\\*[\"']){_SECRET}",
        "machine ": r"machine \S{1,99}\s+login \S{1,64}\s+password (?P<secret>\S++)",
        "auth ": r"(?-i:(?:^|> |\n)AUTH) (?:\w{1,30} )?(?P<secret>\S{4,100}+)(?=\r?\n|$)",
    }.items()
]
_ANY_STATEMENT = re.compile("|".join(re.escape(hint) for hint, _ in _STATEMENTS))


def find(text: str) -> list[Span]:
    matches = [*_FORMS.finditer(text)] if _HINT.search(text) else []
    if _ANY_STATEMENT.search(lower := text.lower()):
        matches += [m for hint, form in _STATEMENTS if hint in lower for m in form.finditer(text)]
    return [(*match.span(match.lastgroup or 0), "credential") for match in matches]
