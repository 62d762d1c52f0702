"""Tell a real credential from a placeholder, a reference or an ordinary word."""

import re
from functools import lru_cache

from strata_tui.documents.regex import regex

# The start of a value is enough to judge it, and keeps the cost of judging constant.
_SAMPLE = 200

_FILLER = regex(
    r"(?i:x{6}|example|redacted|placeholder|change[-_]?(?:me|this|it)|replace[-_]?(?:me|with))"
    r"|0{16}|([0-9a-f])\1{7}-|\*{3}|•{3}|(?<![A-Za-z0-9])(?:your|YOUR|votre|VOTRE)[-_ ]"
)
_PLACEHOLDER = regex(
    r"\.\.\.|…|\[removed\]|^(?:[xX*#?._-]+|[Yy]our\w*)$"
    r"|(?i:(?:^|[-_ ])(?:dummy|fake|sample|todo|tbd|here|insert|xxx+)(?:[-_ ]|$))"
    r"|(?i:^(?:(?:my|the|a|some|new|old|test|dev|db|api|access|auth|client|mon|user)[-_ ]?){0,3}"
    r"(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key|mot[-_ ]?de[-_ ]?passe|mdp)"
    r"(?:[-_ ]?(?:key|value|token))?\d?$)"
)
_REFERENCE = regex(
    r"^\\?\$(?:[{(]|[A-Z_][A-Z0-9_]*(?![a-zA-Z0-9_!@#%^&*])|[a-z_][A-Za-z_]*\d?$|env:|\d$)"
    r"|\$\{|\{\{|#\{|^\{[\w.\[\]'\"():!, ]*(?:\}|$)|^<[^>]*>|^<[A-Za-z_%=-]*$|^\[[^\]]*\]$"
    r"|^%(?:[sdrv]$|\(|\w+%$)|^[!*&@:][A-Za-z_/-]+$|^__\w+__$|^ENC[\[(]"
    r"|^[a-z][a-z0-9+]*://|^(?:arn|vault|env|file|ssm|keychain|sha\d+):"
    r"|^(?:~|\.\.?)/|^(?:/[a-z_.][\w.-]*)+/?$(?<![A-Za-z0-9]{16})|^[A-Z]:\\"
    r"|^[\w./-]+\.(?:pem|key|json|ya?ml|txt|env|toml|md|py|[jt]sx?|p12|sh|rs|go)(?::\d+)*$"
    r"|^[\w.-]+/[\w./-]+\.[a-z]{2,4}$|\\[sSdw][*+{]|\[\^|\[[aA]-[zZ]|\(\?:|%[sd]\W+%[sd]"
)
_NAME_OR_NUMBER = regex(
    r"^[a-z]+\d?(?:[-_.:/]+(?:[a-z]+\d{0,2}|\d{1,4}))+$|^[A-Z]+\d?(?:_[A-Z]*\d{0,4})+$"
    r"|^\d{4}-\d\d-\d\d|^[\d.,_]{,19}$|(?i:sha-?(?:256|384|512)$)|^0x[0-9a-fA-F]{40}$"
    r"|^[\w.-]+@[\w.-]+\.[a-z]{2,}$"
)
_TECHNICAL_TERM = regex(
    r"(?i:^(?:argon2|bcrypt|pbkdf2|sha-?\d|aes-?\d|scram-|base64|utf-?8|oauth2|1password|x?chacha|ed25519|curve\d|secp\d))"
    r"|^v?\d+\.\d|^\d{4}-\d\d-\d\d|^\d{1,3}(?:[-+]|[a-z]+$)|^[A-Z]+\d?(?:_[A-Z0-9]+)+$"
)
_PATH = regex(
    r"(?:^|/)(?:[a-z.][a-z_.-]{2,}+\d?|[A-Z][a-z]{4,}+|[0-9a-f]{12,}+)/|/[a-z]{4,}+$|^[~.]*/.*[-_.]"
)
_CALL = regex(r"([A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*)!?([(\[<].*)?")
_WORD = regex(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
_UNSPEAKABLE = regex(
    r"[^aeiouy]{5}|[aeiou]{4}|q[^ul]|[jvwz][bcdfgjkmpqtvx]|[bcfgkp][jqvxz]|^[^aeiouy]{4}"
)
_SIMPLE_CALL = regex(r"^[A-Za-z_][\w.]*\([a-z_]*(?:\)[,;)]*|,)$")
_MEMBER = regex(r"\.|::|->")
_LOWER_CASE_CODE = regex(r"^[a-z_.]+(?:[(\[][\w.:,'\"()\[\]-]*)?$")
_VOWEL = regex("[aeiouy]")
_PRINTABLE = regex(r"[!-~]+")
_BLANK = regex(r"\s")
_LETTER_OR_DIGIT = regex(r"[^\W_]")
_MIXED = regex(r"^(?=.*[a-z])(?=.*\d).*[A-Z!@#]")
_DIGIT_OR_SYMBOL = regex(r"\d|\w[!@#$%^&*+?~]+\w")
_RESTLESS_CASE = regex(r"^(?=[A-Za-z0-9]+$).*[a-z][A-Z][a-z]?[A-Z]")


def is_path(value: str) -> bool:
    """Whether slashes part names here, and are not two of base64's letters."""
    return _has(_PATH, value)


def is_filler(value: str) -> bool:
    """Whether a token-shaped value was typed to stand for one."""
    return _has(_FILLER, value)


def is_stand_in(value: str) -> bool:
    """Whether the value is a placeholder or says where the real one is kept."""
    return is_filler(value) or _has(_PLACEHOLDER, value) or _has(_REFERENCE, value)


def is_code(value: str) -> bool:
    """Whether an unquoted value reads as a call, a subscript or an attribute."""
    if _has(_SIMPLE_CALL, value):
        return True
    match = _CALL.fullmatch(value[:_SAMPLE])
    if not match or not (match[2] or _has(_MEMBER, match[1])):
        return False
    # Abbreviations such as "os.getcwd" spell no word, but random text is not this regular.
    return _has(_LOWER_CASE_CODE, value) or word_share(match[1]) >= 0.65


def word_share(value: str) -> float:
    """The share of letters and digits that sit in pronounceable words."""
    sample = value[:_SAMPLE]
    words = _WORD.findall(sample)
    spoken = sum(len(word) for word in words if _is_word(word))
    return spoken / max(sum(map(str.isalnum, sample)), 1)


@lru_cache(maxsize=4096)
def _is_word(word: str) -> bool:
    if len(word) == 2:
        return word.lower() in {"db", "id", "in", "is", "of", "on", "or", "os", "to", "by"}
    if len(word) == 3:
        return (word[1:].islower() and _has(_VOWEL, word.lower())) or word == "API"
    return not _has(_UNSPEAKABLE, word.lower())


def is_token(value: str, shortest: int = 12) -> bool:
    """Whether the value looks machine-made."""
    if len(value) < shortest or not _PRINTABLE.fullmatch(value):
        return False
    if word_share(value) >= _wordy_from(value) or is_stand_in(value):
        return False
    return not _has(_NAME_OR_NUMBER, value)


def is_password(value: str, *, strict: bool = False) -> bool:
    """Whether a person could have chosen the value, and would not write it in a sentence.

    ``strict`` is for places that often hold something else, and asks for mixed characters.
    """
    if len(value) < 6 or _has(_BLANK, value) or not _has(_LETTER_OR_DIGIT, value):
        return False
    if strict and not _has(_MIXED, value):
        return is_token(value, 16) and not is_code(value)
    if not (_has(_DIGIT_OR_SYMBOL, value) or is_token(value, 10)):
        return False
    return not (_has(_TECHNICAL_TERM, value) or is_stand_in(value))


def _wordy_from(value: str) -> float:
    """Random letters spell short words by chance, but seldom with a capital in every other."""
    return 0.9 if _has(_RESTLESS_CASE, value) else 0.75


def _has(pattern: re.Pattern[str], value: str) -> bool:
    return pattern.search(value[:_SAMPLE]) is not None
