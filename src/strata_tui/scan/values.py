"""Tell a real credential from a placeholder, a reference or an ordinary word."""

from functools import lru_cache

from strata_tui.scan.matching import compiled

# The start of a value is enough to judge it, and keeps the cost of judging constant.
_SAMPLE = 200

_FILLER = (
    r"(?i:x{6}|example|redacted|placeholder|change[-_]?(?:me|this|it)|replace[-_]?(?:me|with))"
    r"|0{16}|\*{3}|•{3}|(?<![A-Za-z0-9])(?:your|YOUR|votre|VOTRE)[-_ ]"
)
_PLACEHOLDER = (
    r"\.\.\.|…|\[removed\]|^(?:[xX*#?._-]+|[Yy]our\w*)$"
    r"|(?i:(?:^|[-_ ])(?:dummy|fake|sample|todo|tbd|here|insert|xxx+)(?:[-_ ]|$))"
    r"|(?i:^(?:(?:my|the|a|some|new|old|test|dev|db|api|access|auth|client|mon|user)[-_ ]?){0,3}"
    r"(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key|mot[-_ ]?de[-_ ]?passe|mdp)"
    r"(?:[-_ ]?(?:key|value|token))?\d?$)"
)
_REFERENCE = (
    r"^\\?\$(?:[{(]|[A-Z_][A-Z0-9_]*(?![a-zA-Z0-9_!@#%^&*])|[a-z_][A-Za-z_]*\d?$|env:|\d$)"
    r"|\$\{|\{\{|#\{|^\{[\w.\[\]'\"():!, ]*(?:\}|$)|^<[^>]*>|^<[A-Za-z_%=-]*$|^\[[^\]]*\]$"
    r"|^%(?:[sdrv]$|\(|\w+%$)|^[!*&@:][A-Za-z_/-]+$|^__\w+__$|^ENC[\[(]"
    r"|^[a-z][a-z0-9+]*://|^(?:arn|vault|env|file|ssm|keychain|sha\d+):"
    r"|^(?:~|\.\.?)/|^(?:/[a-z_.][\w.-]*)+/?$(?<![A-Za-z0-9]{16})|^[A-Z]:\\"
    r"|^[\w./-]+\.(?:pem|key|json|ya?ml|txt|env|toml|md|py|[jt]sx?|p12|sh|rs|go)(?::\d+)*$"
    r"|^[\w.-]+/[\w./-]+\.[a-z]{2,4}$|\\[sSdw][*+{]|\[\^|\[[aA]-[zZ]|\(\?:|%[sd]\W+%[sd]"
)
_NAME_OR_NUMBER = (
    r"^[a-z]+\d?(?:[-_.:/]+(?:[a-z]+\d{0,2}|\d{1,4}))+$|^[A-Z]+\d?(?:_[A-Z]*\d{0,4})+$"
    r"|^\d{4}-\d\d-\d\d|^[\d.,_]{,19}$|(?i:sha-?(?:256|384|512)$)|^0x[0-9a-fA-F]{40}$"
    r"|^[\w.-]+@[\w.-]+\.[a-z]{2,}$"
)
_TECHNICAL_TERM = (
    r"(?i:^(?:argon2|bcrypt|pbkdf2|sha-?\d|aes-?\d|scram-|base64|utf-?8|oauth2|1password))"
    r"|^v?\d+\.\d|^\d{4}-\d\d-\d\d|^\d{1,3}(?:[-+]|[a-z]+$)|^[A-Z]+\d?(?:_[A-Z0-9]+)+$"
)
_CALL = r"([A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*)!?([(\[<].*)?"
_WORD = r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])"
_UNSPEAKABLE = r"[^aeiouy]{5}|[aeiou]{4}|q[^ul]|[jvwz][bcdfgjkmpqtvx]|[bcfgkp][jqvxz]|^[^aeiouy]{4}"


def is_filler(value: str) -> bool:
    """Whether a token-shaped value was typed to stand for one."""
    return _has(_FILLER, value)


def is_stand_in(value: str) -> bool:
    """Whether the value is a placeholder or says where the real one is kept."""
    return is_filler(value) or _has(_PLACEHOLDER, value) or _has(_REFERENCE, value)


def is_code(value: str) -> bool:
    """Whether an unquoted value reads as a call, a subscript or an attribute."""
    if _has(r"^[A-Za-z_][\w.]*\([a-z_]*(?:\)[,;)]*|,)$", value):
        return True
    match = compiled(_CALL).fullmatch(value[:_SAMPLE])
    if not match or not (match[2] or _has(r"\.|::|->", match[1])):
        return False
    # Abbreviations such as "os.getcwd" spell no word, but random text is not this regular.
    return _has(r"^[a-z_.]+(?:[(\[][\w.:,'\"()\[\]-]*)?$", value) or word_share(match[1]) >= 0.65


def word_share(value: str) -> float:
    """The share of letters and digits that sit in pronounceable words."""
    sample = value[:_SAMPLE]
    words = compiled(_WORD).findall(sample)
    spoken = sum(len(word) for word in words if _is_word(word))
    return spoken / max(sum(map(str.isalnum, sample)), 1)


@lru_cache(maxsize=4096)
def _is_word(word: str) -> bool:
    if len(word) == 2:
        return word.lower() in {"db", "id", "in", "is", "of", "on", "or", "os", "to", "by"}
    if len(word) == 3:
        return (word[1:].islower() and _has("[aeiouy]", word.lower())) or word == "API"
    return not _has(_UNSPEAKABLE, word.lower())


def is_token(value: str, shortest: int = 12) -> bool:
    """Whether the value looks machine-made."""
    if len(value) < shortest or not compiled(r"[!-~]+").fullmatch(value):
        return False
    if word_share(value) >= _wordy_from(value) or is_stand_in(value):
        return False
    return not _has(_NAME_OR_NUMBER, value)


def is_password(value: str, *, strict: bool = False) -> bool:
    """Whether a person could have chosen the value, and would not write it in a sentence.

    ``strict`` is for places that often hold something else, and asks for mixed characters.
    """
    if len(value) < 6 or _has(r"\s", value) or not _has(r"[^\W_]", value):
        return False
    if strict and not (_has("[a-z]", value) and _has(r"\d", value) and _has("[A-Z!@#]", value)):
        return is_token(value, 16) and not is_code(value)
    if not (_has(r"\d|\w[!@#$%^&*+?~]+\w", value) or is_token(value, 10)):
        return False
    return not (_has(_TECHNICAL_TERM, value) or is_stand_in(value))


def _wordy_from(value: str) -> float:
    """Random letters spell short words by chance, but seldom with a capital in every other."""
    return 0.9 if _has(r"^[A-Za-z0-9]+$", value) and _has(r"[a-z][A-Z][a-z]?[A-Z]", value) else 0.75


def _has(pattern: str, value: str) -> bool:
    return compiled(pattern).search(value[:_SAMPLE]) is not None
