"""Secrets that only a nearby name gives away, in configuration, code, tables and prose."""

import re
from collections.abc import Iterator

from strata_tui.scan.hit import Span
from strata_tui.scan.matching import compiled, matches_at
from strata_tui.scan.values import is_code, is_password, is_stand_in, is_token

_PASSWORD_RULE = "password"
_SECRET_RULE = "named-secret"
RULES = frozenset({_PASSWORD_RULE, _SECRET_RULE})

_PASSWORD_OPENINGS = ("pass", "pw", "mdp", "psk")
_PASSWORD = r"pass(?:word|wd|phrase|code)|(?<=de[ _-])passe|(?<![a-z])(?:pass|pwd?|mdp|psk)"
_SECRET_OPENINGS = ("secret", "token", "key", "credential", "auth", "jeton", "clé", "clef")
_SECRET = r"secret|token|key|credentials?|auth|jeton|clé|clef"
# Suffixes that leave the meaning alone, unlike "_id", "_file" or "_hash".
_SUFFIX = (
    r"(?:[_.-]?(?:value|base|data|b64|base64|prod(?:uction)?|staging|dev|live|test|old|new"
    r"|v?\d{1,2}))?(?!\w)"
)
_SPACE = r"[ \t\xa0\u202f]"
_CLOSE = r"""[\\"'`*\]]{0,4}+"""
_ASSIGN = (
    rf"{_CLOSE}(?:: ?(?:str|string|&str)(?= ?=))?{_SPACE}{{0,40}}+"
    r"(?::=|=>|\?=|=(?!=)|:(?!:)|：|\||->|→|—|–)(?:\*\*(?= ))?"
)
_MARKUP = r""">|["'],|["']? value=|["']?\r?\n[-+ ]{1,40}+value:|</key>\s{0,40}+<string>"""
_QUALIFIER = (
    r"(?: (?:(?:for|of|to|on|de|du|des|pour) |d['’])[^\s:=]{1,30}+(?: [^\s:=]{1,30}+){0,3}?"
    r"| \([^()\n]{1,40}+\)| [a-zé-]{2,16}+){0,2}?"
)
_VERB = r" (?:is|was|est|était|to|c['’]est)(?: now| still| maintenant| désormais| toujours)?(?= |:)"
_SENTENCE = rf"{_CLOSE}{_QUALIFIER}{_CLOSE}(?:{_VERB}(?: ?:)?|{_SPACE}?:(?:\*\*)?(?={_SPACE}))"
_VALUE = (
    rf"{_SPACE}{{0,40}}+(?:[bru]?\\?(?P<quote>[\"'`])(?P<quoted>[^\n]{{1,300}}?)\\?(?P=quote)"
    rf"|(?:\*\*|«{_SPACE}?|“)(?P<marked>[^\s*»”]{{1,300}}+){_SPACE}?(?:\*\*|»|”)"
    r"""|["'`]?(?P<bare>(?:(?!</|\\n|[&;,][a-z_-]{1,30}+=)[^\s"'`])++))"""
)
# Looking ahead lets a rejected value hold the next name, as in "auth: token=...".
_LINKS = (
    ("assignment", rf"(?:{_ASSIGN}|{_MARKUP})"),
    ("sentence", _SENTENCE),
    ("adjacent", rf"{_CLOSE}(?= )"),
)
_NOT_A_SECRET = (
    r"(?:pub(?:lic|lishable)?|primary|foreign|cache|sort|partition|idempotency|object|row|host"
    r"|site|ssh|gpg|page|next|continuation|sync|cancel\w{0,8}|s3|dedupe?)[ _.-]?$"
)
_KEY_OWNER = (
    r"(?:api|access|secret|private|priv|auth|app|account|master|encryption|signing|license|admin"
    r"|service|subscription|client|shared|session|hmac|role|write|deploy)[ _.-]?$"
)
_NOT_PASSWORDS = (
    r"(?i)true|false|null|none|required|optional|string|undefined|hidden|masked|unset|empty"
    r"|postgres|mysql|admin|disabled|enabled|default|prompt|.*(?:password|passwd|secret)"
)
_NAME = f"(?:(?P<password>{_PASSWORD})|{_SECRET}){_SUFFIX}"
_LOOK_BACK = 24


def find(text: str, lowered: str) -> Iterator[Span]:
    for name in matches_at(lowered, (*_PASSWORD_OPENINGS, *_SECRET_OPENINGS), _NAME):
        if span := _value_after(text, lowered, name):
            yield span
    if "|" in text:
        yield from _table_columns(text, lowered)


def _value_after(text: str, lowered: str, name: re.Match[str]) -> Span | None:
    for link, pattern in _LINKS:
        # The window keeps a line of repeated names linear; the tail is taken once accepted.
        match = compiled(pattern + _VALUE).match(lowered, name.end(), name.end() + 400)
        if not match:
            continue
        bare = match["bare"] is not None
        start, end = match.span(match.lastgroup or 0)
        value = text[start:end]
        if bare:
            if is_code(value):
                continue
            value = value.rstrip(".,;:)]}>|\\")
        if name["password"]:
            if _accepts_password(text, name, link, value, bare):
                return Span(start, _end(text, match, start + len(value)), "secret", _PASSWORD_RULE)
        elif _accepts_secret(text, lowered, name, link, value):
            return Span(start, _end(text, match, start + len(value)), "secret", _SECRET_RULE)
    return None


def _end(text: str, match: re.Match[str], end: int) -> int:
    tail = compiled(r"[A-Za-z0-9+/=_.-]{0,8000}").match(text, end)
    return tail.end() if tail and end >= match.start() + 300 else end


def _accepts_password(text: str, name: re.Match[str], link: str, value: str, bare: bool) -> bool:
    written = text[name.start() : name.end()]
    before = text[max(name.start() - 1, 0) : name.start()]
    # "Pass" is also a verb and a test result.
    if name["password"] == "pass" and before not in ("_", "-", "."):
        return link == "assignment" and is_password(value) and is_token(value, 8)
    if link == "adjacent" and bare:
        return is_password(value) and is_token(value, 8)
    if is_password(value):
        return True
    if link == "adjacent" or len(value) < 6 or is_stand_in(value):
        return False
    if compiled(_NOT_PASSWORDS).fullmatch(value):
        return False
    # Plain words count only where they cannot be prose or a variable.
    if bare:
        is_variable = written.isupper() and text.startswith("=", name.end())
        return is_variable and compiled(r"[a-z][A-Za-z-]++").fullmatch(value) is not None
    return compiled(r"[a-z]{6,}|[a-z]{3,}(?:[ -][a-z]{3,}){3,}").fullmatch(value) is not None


def _accepts_secret(text: str, lowered: str, name: re.Match[str], link: str, value: str) -> bool:
    if not is_token(value, 20 if link == "adjacent" else 12):
        return name[0] == "secret" and link == "assignment" and _is_chosen_secret(value)
    before = lowered[max(name.start() - _LOOK_BACK, 0) : name.start()]
    if compiled(_NOT_A_SECRET).search(before) or value.startswith(("pk_", "SHA256:", "phc_")):
        return False
    if name[0].startswith("key") and not compiled(_KEY_OWNER).search(before):
        # Maps and caches have keys too, and theirs are often digests or UUIDs.
        if text.startswith("_KEY", name.start() - 1) or before.endswith(("?", "&")):
            return len(value) >= 16
        return len(value) >= 20 and value not in (value.lower(), value.upper())
    return True


def _is_chosen_secret(value: str) -> bool:
    return len(value) >= 8 and is_password(value) and not compiled(r"[-_/.:]").search(value)


def _table_columns(text: str, lowered: str) -> Iterator[Span]:
    """Cells of a Markdown table under a heading such as "Password"."""
    columns: dict[int, re.Match[str]] = {}
    previous, previous_end = "", -1
    for row in compiled(r"(?m)^[-+]?[ \t]*+\|.*").finditer(lowered):
        if row.start() != previous_end + 1:
            previous, columns = "", {}
        cells = row[0].split("|")
        if "--" in row[0] and not row[0].strip("|-+: \t\r"):
            heading = rf"(?:(?P<password>{_PASSWORD})|secret|token|api[ _]key|jeton)[*` ]{{0,40}}$"
            found = (compiled(heading).search(cell) for cell in previous.split("|"))
            columns = {index: name for index, name in enumerate(found) if name}
        elif columns:
            position = row.start()
            for index, cell in enumerate(cells):
                if name := columns.get(index):
                    start = position + len(cell) - len(cell.lstrip(" `*"))
                    end = position + len(cell.rstrip(" `*\r"))
                    if name["password"] and name["password"] != "pass":
                        if is_password(text[start:end]):
                            yield Span(start, end, "secret", _PASSWORD_RULE)
                    elif is_token(text[start:end]):
                        yield Span(start, end, "secret", _SECRET_RULE)
                position += len(cell) + 1
        previous, previous_end = row[0], row.end()
