"""Secrets that their place gives away: in a URL, a header, a command or a statement."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from strata_tui.documents.regex import regex
from strata_tui.scan.matching import Literals, matches_at
from strata_tui.scan.spans import Span
from strata_tui.scan.values import is_code, is_password, is_stand_in, is_token


class _Shape(NamedTuple):
    """A pattern for lower-cased text; the last group that matches is the secret."""

    rule: str
    literals: tuple[str, ...]
    pattern: re.Pattern[str]
    accepts: Callable[[str], bool]


_DEFAULTS = frozenset({"postgres", "root", "admin", "guest", "test", "user", "x-oauth-basic"})


def _is_literal(value: str) -> bool:
    """In a slot that only a password fills, even a plain word is one."""
    return len(value) >= 4 and value.lower() not in _DEFAULTS and not is_stand_in(value)


def _is_long_token(value: str) -> bool:
    return is_token(value, 20)


def _is_unmistakable(value: str) -> bool:
    return len(value) >= 8 and is_password(value, strict=True) and not is_code(value)


_TOKEN = r"([a-z0-9+/_~|-][a-z0-9+/=_~|:%-]*+(?:\.[a-z0-9+/=_~%-]++)*+)"
_ARGUMENT = r"""(?:"([^"\n]{1,200}+)"|'([^'\n]{1,200}+)'|([^\s"'`;|-][^\s"'`;|]*+))"""
_BRIEF_ARGUMENT = r"""["']?([^\s"'|]{1,200}+)["']?"""
_SAME_COMMAND = r"(?:[^\n|;&]|(?<!&)&(?!&)|(?<=\\)\n){0,200}?"
_START = r"(?<![a-z0-9])"

# Each of these patterns opens with one of its literals.
_SHAPES = (
    _Shape(
        "webhook-url",
        ("hooks.slack.com/", "discord.com/api/", "discordapp.com/api/", "hooks.zapier.com/"),
        regex(
            r"[a-z.]++/(?:services|workflows|triggers|api/webhooks|hooks/catch)/([a-z0-9_/-]{12,}+)"
        ),
        is_token,
    ),
    _Shape(
        "webhook-url",
        ("office.com/webhook",),
        regex(r"[a-z.]++/\w++/([a-z0-9@/_-]{40,}+)"),
        is_token,
    ),
    _Shape(
        "url-password",
        ("://",),
        regex(r"""://[^\s:/"'`]{0,100}+:(?!\d{1,5}[/?#,;&)])([^\s/"`]{1,300})@(?=[\w\[$<{])"""),
        _is_literal,
    ),
    _Shape(
        "url-password",
        ("://",),
        regex(r"://([a-z0-9_-]{32,200}+):?@(?![\w.-]{0,60}sentry)"),
        is_token,
    ),
    # Base64 is pasted into a URL with its slashes unescaped.
    _Shape(
        "url-password",
        ("://",),
        regex(r"://[\w.-]{0,100}+:(?!\d++/)([a-z0-9+/=]{20,200}+)@"),
        is_token,
    ),
    _Shape(
        "signed-url",
        ("sig=", "signature=", "hmac=", "code="),
        regex(r"(?<=[?&;-])[a-z]++=([a-z0-9%+/=_~-]{20,}+)"),
        is_token,
    ),
    _Shape(
        "auth-header",
        ("authorization",),
        regex(
            rf"""authorization[\\"'\]*` ]{{0,5}}+[:=,][\\"'*` ]{{0,8}}+"""
            rf"(?:[a-z-]{{3,16}}+ )?{_TOKEN}"
        ),
        is_token,
    ),
    _Shape("auth-header", ("bearer ",), regex(rf"bearer `?{_TOKEN}"), _is_long_token),
    _Shape(
        "command-password",
        ("curl ",),
        regex(
            rf"""curl{_SAME_COMMAND} (?:-u ?|--(?:proxy-)?user[ =])"""
            r"""["']?[^\s:]{0,100}+:([^\s"'`]++)"""
        ),
        _is_literal,
    ),
    _Shape(
        "command-password",
        ("--pass", "--http-password", "-storepass", "-keypass"),
        regex(r"[a-z-]{0,8}pass(?:word|wd|phrase)?(?:=| (?=[\"']))" + _ARGUMENT),
        _is_literal,
    ),
    _Shape(
        "command-password",
        ("-pass", "-storepass", "-keypass", "requirepass "),
        regex(rf"{_START}[a-z-]{{0,8}}pass(?:word|wd|phrase|in|out)? (?:pass:)?{_ARGUMENT}"),
        is_password,
    ),
    _Shape("command-password", ("sshpass ",), regex(rf"sshpass -p ?{_ARGUMENT}"), _is_literal),
    _Shape(
        "command-password",
        ("mysql", "mariadb"),
        regex(rf"{_START}[a-z]{{5,12}}+(?= ){_SAME_COMMAND} -p{_ARGUMENT}"),
        is_password,
    ),
    _Shape(
        "command-password",
        ("login ", "mongo", "sqlcmd "),
        regex(rf"{_START}[a-z]{{5,12}}+(?= ){_SAME_COMMAND} -p (?![\d:]++(?!\S)){_ARGUMENT}"),
        is_password,
    ),
    _Shape(
        "command-password",
        ("sqlplus ", "expdp ", "impdp ", "sqlldr ", "oracle:thin:"),
        regex(
            r"(?:oracle:thin:|[a-z]++(?: -\w++){0,3}+ )[a-z_]\w{0,30}+/"
            r"""["']?([^\s@"']{1,100}+)"""
        ),
        is_password,
    ),
    _Shape(
        "command-password",
        ("redis-cli",),
        regex(rf"redis-cli{_SAME_COMMAND} -a {_ARGUMENT}"),
        _is_literal,
    ),
    _Shape(
        "command-password",
        ("echo ",),
        regex(
            rf"echo (?:-n )?{_BRIEF_ARGUMENT} ?\|{_SAME_COMMAND}(?:--password-stdin|--with-token)"
        ),
        is_password,
    ),
    _Shape(
        "password",
        ("login", "credentials", "creds", "identifiants", "account", "compte"),
        regex(
            r"[a-z]{5,12}+[*\s]{0,2}+(?::|are|is|with)[* ]{1,4}+`?[\w.@+-]{2,60}+`?(?: / |:)"
            r"`?([^\s`/]{1,80}(?<![.,;)]))(?![^\s`.,;)])"
        ),
        _is_unmistakable,
    ),
    _Shape(
        "command-password",
        ("convertto-securestring ",),
        regex(r"""[a-z-]++ (?:-string )?["']([^"'\n]{1,200}+)"""),
        _is_literal,
    ),
    _Shape(
        "password",
        ("auth=(", "auth("),
        regex(r"""auth=?\([^,()\n]{1,80}+, ?["']([^"'\n]{1,200}+)["']\)"""),
        is_password,
    ),
    _Shape(
        "sql-password",
        ("identified ", "password '"),
        regex(r"(?:identified (?:with \w{1,30} )?by|(?<= )password) '([^'\s]{1,200}+)'"),
        _is_literal,
    ),
    _Shape(
        "connection-string",
        (";password=", "; password=", ";pwd=", "; pwd="),
        regex(r"""; ?[a-z]++=([^;\s"'`]++)"""),
        _is_literal,
    ),
)

# Formats whose fixed part is not at the start: rule, literal, pattern on the original case.
_INFIXED = (
    (
        "password-hash",
        "$",
        regex(
            r"(?:\$(?:2[abxy]|[1569y]|apr1|argon2i?d?|scrypt|pbkdf2[\w-]{0,8}+|[PH])|pbkdf2_sha\d{1,3}+"
            r"|SCRAM-SHA-256)\$[\w$./+=,:-]{0,80}?([\w./+]{20}[\w$./+=]*+)"
        ),
    ),
    ("password-hash", "SHA}", regex(r"\{S?SHA\}([A-Za-z0-9+/=]{26,}+)")),
    ("telegram-token", ":AA", regex(r"(?<!\d)\d{8,10}:AA[\w-]{30,}+")),
    ("terraform-token", ".atlasv1.", regex(r"\b[A-Za-z0-9]{14}\.atlasv1\.[\w=-]{40,}+")),
    ("mailchimp-key", "-us", regex(r"\b[0-9a-f]{32}-us\d{1,2}\b")),
    ("azure-secret", "Q~", regex(r"(?<![\w~.-])[\w~.-]{3}\dQ~[\w~.-]{30,33}[\w~-]")),
    ("azure-secret", "JQQJ99", regex(r"\b[A-Za-z0-9]{52}JQQJ99[A-Za-z0-9]{20,}+")),
    ("discord-token", ".G", regex(r"\b[MNO][\w-]{23,27}+\.G[\w-]{5}\.[\w-]{27,}+")),
)
# Places where what gives the secret away comes after it or around it.
_TRAILED = (
    _Shape(
        "connection-string",
        ("@tcp(", "@unix("),
        regex(r"(?<=\w):([^\s:@]{1,100}+)@(?:tcp|unix)\("),
        _is_literal,
    ),
    _Shape(
        "connection-string",
        (":5432:", ":6432:"),
        regex(r":[56]432:[\w*-]{1,64}+:[a-z*][\w.-]{0,64}+:([^\s`]++)"),
        is_password,
    ),
    _Shape(
        "password",
        (" password", " mot de passe"),
        regex(
            r"""(?<![^\s`"'])([^\s`"']{8,100}+)[`"']? (?:(?:as|is) (?:the|my|our)(?: \w{1,16})? """
            r"password|(?:comme|est le) mot de passe)\b(?! (?!for |of |on |du |de |pour )[a-z])"
        ),
        _is_unmistakable,
    ),
)
_COOKIE_HEADER = regex(r"""cookie["'*]{0,2}[: ] ?["']?([\w.-]{1,80}+=[^\n"'`]*+)""")
_COOKIE = regex(r"(?<![\w.-])([\w.-]++)=([^;\s\\]++)")
_LOGIN_COOKIE = regex(r"sess|sid|auth|token|jwt|login|remember")
_OPENINGS = Literals(shape.literals for shape in _SHAPES)
_TRAILS = Literals(shape.literals for shape in _TRAILED)

RULES = frozenset({"cookie", *(row[0] for row in (*_SHAPES, *_TRAILED, *_INFIXED))})


def find(text: str, lowered: str) -> Iterator[Span]:
    for rule, literal, pattern in _INFIXED:
        if literal in text:
            for match in pattern.finditer(text):
                if is_token(match[match.lastindex or 0]):
                    yield Span(*match.span(), "secret", rule)
    for row, literals in _OPENINGS.rows_in(lowered):
        shape = _SHAPES[row]
        yield from _accepted(text, shape, matches_at(lowered, literals, shape.pattern))
    for row, _ in _TRAILS.rows_in(lowered):
        shape = _TRAILED[row]
        yield from _accepted(text, shape, shape.pattern.finditer(lowered))
    yield from _cookies(text, lowered)


def _accepted(text: str, shape: _Shape, matches: Iterator[re.Match[str]]) -> Iterator[Span]:
    for match in matches:
        start, end = match.span(match.lastindex or 0)
        if shape.accepts(text[start:end]):
            yield Span(start, end, "secret", shape.rule)


def _cookies(text: str, lowered: str) -> Iterator[Span]:
    for header in matches_at(lowered, ("cookie",), _COOKIE_HEADER):
        for cookie in _COOKIE.finditer(lowered, *header.span(1)):
            start, end = cookie.span(2)
            shortest = 12 if _LOGIN_COOKIE.search(cookie[1]) else 32
            if is_token(text[start:end], shortest):
                yield Span(start, end, "secret", "cookie")
