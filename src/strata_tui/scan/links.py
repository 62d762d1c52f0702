"""Weigh a random value inside a URL. Most only name a page; some are the right to use it."""

from strata_tui.documents.regex import regex
from strata_tui.scan.evidence import Strength, read
from strata_tui.scan.layout import introduction, line_before
from strata_tui.scan.sentences import sentence_before, words_of

_URL = regex(
    r"(?:(?:(?<![a-z])[a-z+]{2,20}+)?://|(?<![\w./-])(?:[a-z0-9-]{1,40}+\.){1,5}[a-z]{2,6}+(?=/))[^\s\"'`<>()|]*+$"
)
_PARAMETER = regex(r"[?&#;]([\w.\[\]-]{1,40}+)=$")
_SHORT_NAMES = frozenset(
    {"k", "t", "tk", "tok", "pass", "auth", "jwt", "ticket", "access", "invite"}
)
_GRANTING = (
    r"(?:web)?hooks?|webhookb|ping|heartbeat|triggers?|reset|magic|invites?|invitation|rpc|mainnet"
    r"|sepolia|testnet|private|secret|ingest|push|unsubscribe|activate|confirm|dsn|bot(?=/)|réinitialisation"
)
_GRANTING_PART = regex(
    rf"(?i)(?:[/._-](?:{_GRANTING})(?![a-z])|/(?:token|key|apikey|auth|login)/$)"
)
_GRANTING_WORD = regex(_GRANTING)
_READING = regex(
    r"(?i)[/.](?:docs?|blog|wiki|commits?|blob|tree|compare|issues|pull|gist|runs|watch|dashboard"
    r"|settings|deliveries|console|notion)[/.?]"
)
_USER_ONLY = regex(r":?@(?![\w.-]{0,60}sentry)")
_WORDS_OF_A_LABEL = 5


def url_before(text: str, position: int) -> str:
    """The part of a URL that leads up to ``position``, or nothing."""
    word = line_before(text, position).rpartition(" ")[2]
    if "/" not in word:
        return ""
    return match[0] if (match := _URL.search(word)) else ""


def weigh(text: str, start: int, end: int, url: str) -> Strength:
    # Sentry's are meant for public pages, so only calling one a DSN makes it a secret.
    if url.endswith("://") and _USER_ONLY.match(text, end):
        return Strength.NAMED
    if parameter := _PARAMETER.search(url):
        if parameter[1].lower() in _SHORT_NAMES:
            return Strength.MENTION
        if said := read(words_of(parameter[0])):
            return said
    if _READING.search(url):
        return Strength.LABELLED
    label = sentence_before(text, start - len(url))[-_WORDS_OF_A_LABEL - 1 :]
    label = label or words_of(introduction(text, start - len(url)))[-_WORDS_OF_A_LABEL:]
    if _GRANTING_PART.search(url) or any(_GRANTING_WORD.fullmatch(word.text) for word in label):
        return Strength.NAMED
    return Strength.THING
