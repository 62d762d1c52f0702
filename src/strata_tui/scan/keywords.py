"""Secrets that only a nearby name gives away, in configuration, code and prose."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from strata_tui.documents.regex import regex
from strata_tui.scan.matching import matches_at
from strata_tui.scan.spans import Span
from strata_tui.scan.values import is_code, is_password, is_path, is_stand_in, is_token

PASSWORD_RULE = "password"
SECRET_RULE = "named-secret"
RULES = frozenset({PASSWORD_RULE, SECRET_RULE})

PASSWORD = r"pass(?:word|wd|phrase|code)|(?<=de[ _-])passe|(?<![a-z])(?:pass|pwd?|mdp|psk)"
# These keys are chosen by a person.
_CHOSEN_KEY = (
    r"(?:(?<=pre-shared )|(?<=wifi )|(?<=wi-fi )|(?<=wpa )|(?<=wpa2 ))key|clé (?:wi-?fi|wpa2?)"
)
_SECRET = "secret|token|key|credential|auth|jeton|clef|clé|_pat"
_OPENINGS = ("pass", "pw", "mdp", "psk", *_SECRET.split("|"))
_NAME = regex(
    rf"(?:(?P<password>{PASSWORD}|{_CHOSEN_KEY})|(?P<secret>{_SECRET})(?:(?<=credential)s)?)"
    r"(?P<suffix>(?:_[a-z0-9]{1,12}+){1,3}+|[.-]?(?:value|data|base64|prod|staging|dev|\d\d?))?"
    r"(?!\w)"
)
# Unlike "_PROD" or "_EU_WEST", these make the name that of something about a secret.
_ABOUT_A_SECRET = regex(
    r"_(?:u?u?ids?|name|file|path|dir|ur[il]|arn|ref|hash\w*|digest|sha\d*|md5|type|kind|len\w*|min"
    r"|max|size|count|ttl|exp\w+|time\w*|at|date|prefix|header|field|label|re|regex|pattern|policy"
    r"|version|env|var|address|endpoint|fingerprint|alg\w*|mode|method|format|reset|provider"
    r"|domain|host|user\w*|email|error|message|prompt|chars|pub\w*)(?:_|$)"
)

_SPACE = r"[ \t\xa0\u202f]"
_CLOSE = r"""[\\"'`*\]]{0,4}+"""
_ASSIGNMENT = (
    rf"{_CLOSE}(?:: ?(?:str|string|&str)(?= ?=))?{_SPACE}{{0,40}}+"
    r"(?:: [>|][-+]?\r?\n[-+]?|:=|=>|\?=|=(?!=)|:-(?=[^\s}]{1,200}+\})|:(?!:)|：)(?:\*\*(?= ))?"
    r"""|>|["']? value=|["']?\r?\n[-+ ]{1,40}+value:|</key>\s{0,40}+<string>"""
)
# A setter, a second argument or a fallback: only a quoted value is a literal there.
_ARGUMENT = r"""(?:\(|["'],|["'\])]{0,2}+ (?:\|\||\?\?|or))(?= ?["'])"""
_QUALIFIER = (
    r"(?: (?:(?:for|of|to|on|de|du|des|pour) |d['’])[^\s:=]{1,30}+(?: [^\s:=]{1,30}+){0,4}?"
    r"| \([^()\n]{1,40}+\)| (?:admin\w{0,9}|root|wi-?fi|api|ssh|s?ftp|smtp|vpn|prod|secrète))?"
)
_VERB = r" (?:is|was|est|était|to|c['’]est)(?: now| still| maintenant| désormais| toujours)?(?= |:)"
_SENTENCE = (
    rf"{_CLOSE}{_QUALIFIER}{_CLOSE}(?:{_VERB}(?: ?:)?|{_SPACE}?:(?:\*\*)?(?=\s)"
    rf"|{_SPACE}{{1,40}}+(?:[|→—–]|->))(?:\s{{1,4}}+```[a-z]{{0,8}}\s{{1,8}}+)?"
)
_FEW_WORDS = r"(?:(?: [^\s.:=]{1,20}+){1,6}?(?: is| est| ?:)| --(?:body|value))(?= )"
_BARE = r"""(?:[^\s"'`<\\&;,)]++|(?!</|\\n|\)\]\(|[&;,][a-z_-]{1,30}+=)[<\\&;,)])++"""
_VALUE = (
    rf"{_SPACE}{{0,40}}+(?:[bru]?\\?(?P<quote>[\"'`])(?P<quoted>[^\n]{{1,300}}?)\\?(?P=quote)"
    rf"|(?:\*\*|«{_SPACE}?|“)(?P<marked>[^\s*»”]{{1,300}}+){_SPACE}?(?:\*\*|»|”)"
    rf"""|["'`]?(?P<bare>{_BARE}))"""
)
_Link = Literal["assignment", "argument", "sentence", "adjacent", "distant"]
_LINKS: dict[_Link, re.Pattern[str]] = {
    "assignment": regex(f"(?:{_ASSIGNMENT}){_VALUE}"),
    "argument": regex(_ARGUMENT + _VALUE),
    "sentence": regex(_SENTENCE + _VALUE),
    "adjacent": regex(f"{_CLOSE}(?= ){_VALUE}"),
    "distant": regex(_FEW_WORDS + _VALUE),
}

_NOT_A_SECRET = regex(
    r"(?:pub(?:lic|lishable)?|primary|foreign|cache|sort|partition|idempotency|object|row|host"
    r"|site|ssh|gpg|page|next|continuation|sync|cancel\w{0,8}|s3|dedupe?)[ _.-]?$"
)
_KEY_OWNER = regex(
    r"(?:api|access|secret|private|priv|auth|app|account|master|encryption|signing|license|admin"
    r"|service|subscription|client|shared|session|hmac|role|write|deploy)[ _.-]?$"
)
_NOT_PASSWORDS = regex(
    r"(?i)false|required|optional|string|undefined|hidden|masked|postgres|disabled|enabled"
    r"|default|prompt|.*(?:password|passwd|secret|your ).*"
)
_BARE_WORD = regex(_BARE)
_FIRST_ARGUMENT = regex(r"\( ?[\"'][\w.-]*$")
_REST_OF_WORD = regex(r"[^\s\"'`]*+")
_PASSWORD_VARIABLE = regex(r"[a-z_]+(?:Pass|_pass)[A-Za-z_]*\d?")
_ONE_WORD = regex(r"[a-z][A-Za-z-]++")
_JOINED_WORDS = regex(r"[a-z]{3,}+(?:-[a-z]{3,}+){3,}")
_QUOTED_WORDS = regex(r"[a-z]{6,}+|[a-z]{3,}+(?:[ -][a-z]{3,}+){2,}(?:[ -][a-z]{3,}+| ?\d++)")
_LONG_BASE64 = regex(r"[A-Za-z0-9+/=_-]{20,}")
_SEPARATOR = regex(r"[-_/.:]")
# Words that make the value in a sentence a secret's digest or ID, or the commit that changed it.
_LABEL = regex(
    r"\b(?:id|hash|digest|sha\d*|md5|fingerprint|checksum|commit|fix|fixed"
    r"|identifiant|empreinte)\b|publi[cq]"
)
_OWN_NAME = regex(r"[a-z_]{2,}+=[^=]")
# A name inside a template's expression or an ARN says where the secret is kept.
_IN_A_REFERENCE = regex(r"(?:\{\{-? ?[\w.]*+|arn:aws[\w:-]*+)$")
_REFERENCE_REACH = 80
_LOOK_BACK = 24
# How far a value is read before it is judged, which keeps a line of repeated names linear.
_WINDOW = 400
# In one unbroken word, each name's value is the rest of that word. So many of those that are
# longer than the window are judged; the names in its last window always are.
_LONG_VALUES_A_WORD = 8


class _NamedValue(NamedTuple):
    name: re.Match[str]
    before: str
    link: _Link
    value: str
    bare: bool
    start: int


def find(text: str, lowered: str) -> Iterator[Span]:
    covered = word_end = long_values = 0
    openings = [opening for opening in _OPENINGS if opening in lowered]
    for name in sorted(matches_at(lowered, openings, _NAME), key=re.Match.start):
        if name.end() <= covered or _ABOUT_A_SECRET.search(name["suffix"] or ""):
            continue
        if _IN_A_REFERENCE.search(lowered, max(name.start() - _REFERENCE_REACH, 0), name.start()):
            continue
        if name.start() >= word_end:
            word = _BARE_WORD.match(lowered, name.start())
            word_end, long_values = word.end() if word else 0, 0
        long_values += 1
        if long_values > _LONG_VALUES_A_WORD and name.end() + _WINDOW < word_end:
            continue
        if span := _value_after(text, lowered, name):
            covered = span.end
            yield span


def _value_after(text: str, lowered: str, name: re.Match[str]) -> Span | None:
    limit = name.end() + _WINDOW
    shortest = 6 if name["password"] or name[0] == "secret" else 12
    # Most names are words of a sentence, with nothing as long as a token after them.
    if shortest == 12 and max(map(len, lowered[name.end() : limit].split()), default=0) < shortest:
        return None
    for link, pattern in _LINKS.items():
        match = pattern.match(lowered, name.end(), limit)
        if not match:
            continue
        bare = match["bare"] is not None
        start, end = match.span(match.lastgroup or 0)
        value = text[start:end].rstrip(".,;:)]}>|\\" if bare else "")
        if len(value) < shortest or (bare and (is_code(value) or is_code(text[start:end]))):
            continue
        if link == "distant" and not _is_mixed_case_token(value):
            continue
        before = lowered[max(name.start() - _LOOK_BACK, 0) : name.start()]
        # Outside a call, two strings in a row are items of a list.
        if match[0][1:2] == "," and not _FIRST_ARGUMENT.search(before):
            continue
        candidate = _NamedValue(name, before, link, value, bare, start)
        accepts = _accepts_password if name["password"] else _accepts_secret
        if accepts(text, candidate):
            tail = _REST_OF_WORD.match(text, end) if end == limit else None
            rule = PASSWORD_RULE if name["password"] else SECRET_RULE
            return Span(start, tail.end() if tail else start + len(value), "secret", rule)
    return None


def _accepts_password(text: str, candidate: _NamedValue) -> bool:
    name, before, link, value, bare, _ = candidate
    # "Pass" is also a verb and a test result.
    if name["password"] == "pass" and not before.endswith(("_", "--", "db-", ".")):
        is_given = text.startswith("=", name.end()) or "user" in before
        return is_given and not name["suffix"] and is_password(value, strict=True)
    if link == "adjacent":
        return is_password(value, strict=bare) or (not bare and _is_joined_words(value))
    if bare and _PASSWORD_VARIABLE.fullmatch(value):
        return False
    if is_password(value):
        return True
    # Plain words count only where they cannot be prose or a variable.
    if link == "argument" or name["suffix"] or _NOT_PASSWORDS.fullmatch(value):
        return False
    if bare:
        in_environment = text[name.start() : name.end()].isupper() and text[name.end()] == "="
        words = _ONE_WORD if in_environment else _JOINED_WORDS
    else:
        words = _QUOTED_WORDS
    return words.fullmatch(value) is not None and not is_stand_in(value)


def _is_joined_words(value: str) -> bool:
    return _JOINED_WORDS.fullmatch(value) is not None and not is_stand_in(value)


def _accepts_secret(text: str, candidate: _NamedValue) -> bool:
    name, before, link, value, _, start = candidate
    if not is_token(value, 20 if link in ("adjacent", "argument") else 12):
        return name[0] == "secret" and link == "assignment" and _is_chosen_secret(value)
    if link == "adjacent" and _OWN_NAME.match(value):
        return False
    if _NOT_A_SECRET.search(before) or value.startswith(("pk_", "SHA256:", "phc_")):
        return False
    in_prose = link != "assignment" or before.endswith(" ")
    if in_prose and _LABEL.search(before.rpartition("\n")[2] + text[name.start() : start].lower()):
        return False
    if name["secret"] != "key":
        return True
    if before.endswith("signing"):
        return len(value) > 16  # Git's setting of that name holds a public key's ID
    if _KEY_OWNER.search(before):
        return True
    # Maps and caches have keys too, and theirs are often digests or UUIDs.
    if text.endswith("_KEY", 0, name.end("secret")) or before.endswith(("?", "&")):
        return len(value) >= 16
    return _is_mixed_case_token(value)


def _is_mixed_case_token(value: str) -> bool:
    """Digests, commit names and UUIDs are written in one case; most keys are not."""
    if value in (value.lower(), value.upper()) or is_path(value):
        return False
    return _LONG_BASE64.fullmatch(value) is not None and is_token(value)


def _is_chosen_secret(value: str) -> bool:
    return len(value) >= 8 and is_password(value) and not _SEPARATOR.search(value)
