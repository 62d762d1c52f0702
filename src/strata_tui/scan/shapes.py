"""How much evidence a value needs, going by its own shape, to count as a secret."""

import binascii
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from strata_tui.documents.regex import regex
from strata_tui.scan import cues
from strata_tui.scan.evidence import Strength
from strata_tui.scan.randomness import surprise
from strata_tui.scan.values import is_filler


class Shape(NamedTuple):
    needs: Strength
    is_prefixed: bool = False
    may_be_a_commit: bool = False


_PREFIX = regex(
    r"(?:(?:[a-z]{1,14}+\d{0,2}+|[A-Z][a-z]{2,12}+|[A-Z]{2,10}+\d?|\d)[-_.~]{1,2}+){1,5}"
)
# Three or more parts in one case, none with digits scattered through it.
_SNAKE_CASE = regex(
    r"(?:[a-z]{1,15}+(?:\d++[a-z]*+)?+_){2,}+[a-z]{1,15}+(?:\d++[a-z]*+){0,2}+"
    r"|(?:[A-Z]{1,15}+\d*+_){2,}+[A-Z]{1,15}+\d*+"
)
_PREFIX_PART = regex(r"[a-z]++")
_KEY_PREFIX = regex(
    r"(?:^|[-_.])(?:[a-z]{0,8}(?:key|token|secret|tok|tkn|sec|pat)|sk|^[b-df-hj-np-tv-z]{0,3}[sa]k"
    r"|live|priv|private|auth|access|refresh|pwd?|api(?=_))\d?[-_.]"
)
_ABBREVIATION = regex(r"[^aeiouy]{2,5}")
_PUBLIC_PARTS = frozenset({"pk", "pub", "public", "publishable", "cache", "cs", "sha", "site"})
# Public keys, addresses, content IDs, mangled symbols and the first bytes of images and archives.
_PUBLIC = regex(
    r"(?:sha\d{1,3}|md5|blake\w{1,3})[-_]|0x[0-9A-F]{16}$|_{1,2}Z[A-Z\d]"
    r"|AAAA[BCEG]|iVBOR|/9j/|R0lGOD|UklGR|H4sI|UEsDB|JVBER|d09G|PHN2Zy|MII[BC]IjAN|MFkwEw|MIGfMA"
    r"|(?:age|npub|bc|tb|addr|cosmos)1[a-z0-9]{30}|baf[ky][a-z2-7]{40}|Qm\w{44}$"
    r"|[13][^\W0OIl_]{32,33}$|12D3Koo"
    r"|0x[0-9a-fA-F]{40}$|6L[\w-]{38}$|0x4AAAA|00-[0-9a-f]{32}-"
    r"|1-[0-9a-f]{8}-[0-9a-f]{24}$|(?:AC|PN|SM|MG|CA)[0-9a-f]{32}$"
    r"|I[0-9a-f]{40}$|.{0,40}(?:-g|\.\.)[0-9a-f]{7,40}$|\d{4}-?[01]\d-?[0-3]\d[-_T]|v?\d++\.\d++\."
)
_FILE_OR_HOST = regex(r"\.(?:[a-z]{2,5}|[ach]|[a-z]{1,4}\d)$")
_HEX = regex(r"(?:0x)?(?:[0-9a-f]++|[0-9A-F]++)")
_MARKED_HEX = regex(r"(?:[A-Z][A-Z0-9]{1,5}?)?([0-9a-f]{16,}+)(?:-?[A-Z]{2,6}+)?")
_UUID = regex(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_GROUPS = regex(
    r"(?:[A-Z0-9]{1,8}+-){0,2}(?:(?:[A-Z0-9]{4}-){2,}+[A-Z0-9]{4}|(?:[A-Z0-9]{5,8}+-){2,}+[A-Z0-9]{5,8}+)"
    r"|(?=.*\d)[a-z0-9]{4,6}+(?:-[a-z0-9]{4,6}+){3,}+"
)
_SEPARATOR = regex(r"[-_.~/+]")
_ENCODED_CREDENTIAL = regex(
    rb"[A-Za-z0-9+/]{24}|^[\w.@-]{2,40}:(?=\S*\d)(?=\S*[A-Za-z])[^\s:/]{8,}$"
)
_PRINTABLE = regex(rb"[ -~\n\r\t]++")
_DIGEST_SIZES = (32, 56, 64, 66, 96, 128)
_LONGEST_KEY = 400


@lru_cache(maxsize=1024)
def shape_of(value: str) -> Shape | None:
    """None for what no evidence would make a secret: a name, a file or a public value."""
    if _UUID.fullmatch(value):
        return None if is_filler(value) else Shape(Strength.NAMED)
    if _SNAKE_CASE.fullmatch(value[:200]):
        return None
    prefix = match[0] if (match := _PREFIX.match(value)) else ""
    if _GROUPS.fullmatch(value):
        is_code = surprise(value) > 0 or bool(_HEX.fullmatch(value.replace("-", "")))
        if not is_code or _is_excluded(value):
            return None
        return Shape(Strength.HINT if len(value) >= 24 else Strength.MENTION)
    body = value[len(prefix) :].rstrip("=")
    if len(body) < 16 and not _KEY_PREFIX.search(prefix):
        prefix, body = "", value  # a random value may start as a prefix does
    needs = _body_needs(body)
    if needs is None or _is_excluded(value):
        return None
    if not prefix:
        return Shape(needs, may_be_a_commit=len(body) == 40 and bool(_HEX.fullmatch(body)))
    return _prefixed(prefix.lower(), body, needs)


def _is_excluded(value: str) -> bool:
    return bool(_PUBLIC.match(value) or _FILE_OR_HOST.search(value[-8:]) or is_filler(value))


def _body_needs(body: str) -> Strength | None:
    size = len(body)
    if size < 12 or body.isdigit() or _is_in_order(body):
        return None
    if "-" in body and not _UUID.search(body[:100]) and _HEX.fullmatch(body.replace("-", "")):
        return Strength.MENTION if size > 24 else None
    if _HEX.fullmatch(body):
        if size < 14:
            return None
        if size <= 24 or size == 40:
            return Strength.NAMED
        return Strength.MENTION if size in _DIGEST_SIZES else Strength.HINT
    if _UUID.search(body[:100]):
        return Strength.NAMED
    if marked := _MARKED_HEX.fullmatch(body):
        return Strength.NAMED if len(marked[1]) < 24 else Strength.HINT
    is_mixed = body not in (body.lower(), body.upper())
    bits = surprise(body)
    # Names with abbreviations score a little above zero; long random values score far above.
    if bits < min(size, 60) / (3 if is_mixed else 6):
        return None
    longest = max(map(len, _SEPARATOR.split(body)))
    if longest < (8 if is_mixed else 12):
        return None
    if size < 20:
        if sum(map(str.isdigit, body)) < 2 and bits < (size if is_mixed else size / 2):
            return None
        return Strength.MENTION if is_mixed else Strength.NAMED
    if size > _LONGEST_KEY or body.startswith("MII") or _is_encoded_text(body):
        return Strength.MENTION
    if bits < min(size, 60) / 2:
        return Strength.MENTION
    if is_mixed and size >= 48:
        return Strength.THING  # longer than almost any ID
    return Strength.NONE if size >= (30 if is_mixed else 40) and bits > 24 else Strength.HINT


def _is_in_order(body: str) -> bool:
    """As the letters of an alphabet or a character class are."""
    return sum(a < b for a, b in pairwise(body[:40])) > 0.85 * min(len(body), 40)


def _prefixed(prefix: str, body: str, needs: Strength) -> Shape | None:
    parts = _PREFIX_PART.findall(prefix)
    is_hex = bool(_HEX.fullmatch(body) or _UUID.fullmatch(body))
    if _PUBLIC_PARTS.intersection(parts):
        return Shape(Strength.NAMED, is_prefixed=True) if is_hex and len(prefix) == 3 else None
    if len(body) >= 20 and len(parts) <= 3 and _KEY_PREFIX.search(prefix):
        is_plain_name = (
            is_hex
            and prefix.endswith("-")
            and parts[-1] not in ("key", "token", "secret", "sk", "pat", "live")
        )
        if not is_plain_name:
            return Shape(Strength.THING, is_prefixed=True)
    if cues.ID_PREFIXES.intersection(parts[:1] + parts[-1:]):
        return Shape(Strength.NAMED, is_prefixed=True) if len(body) >= 20 else None
    # Tags and folders are named with a hyphen and a digest; tokens favour the underscore.
    if is_hex and len(body) >= 32 and "-" not in body and prefix.endswith("_"):
        needs = Strength.NONE
    elif is_hex and len(body) >= 32 and 0 < len(parts) <= 3 and _ABBREVIATION.fullmatch(parts[0]):
        needs = Strength.HINT if "-" in body else Strength.NONE
    elif _UUID.fullmatch(body) and len(prefix) <= 5:
        needs = Strength.MENTION
    elif len(parts) > 2 and len(body) < 30:
        needs = Strength.NAMED
    return Shape(needs, is_prefixed=True)


def _is_encoded_text(body: str) -> bool:
    """Cursors and global IDs are base64 of plain text, with no random value inside."""
    try:
        decoded = binascii.a2b_base64(body[: len(body) // 4 * 4], strict_mode=True)
    except binascii.Error:
        return False
    return bool(_PRINTABLE.fullmatch(decoded)) and not _ENCODED_CREDENTIAL.search(decoded)
