"""Tell a real credential from a placeholder, a reference or an ordinary word."""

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
    match = compiled(_CALL).fullmatch(value[:_SAMPLE])
    if not match or not (match[2] or _has(r"\.|::|->", match[1])):
        return False
    return word_share(match[1]) >= 0.65


def word_share(value: str) -> float:
    """The share of letters and digits that sit in pronounceable words."""
    sample = value[:_SAMPLE]
    words = compiled(_WORD).findall(sample)
    spoken = sum(len(word) for word in words if _is_word(word))
    return spoken / max(sum(map(str.isalnum, sample)), 1)


def _is_word(word: str) -> bool:
    if len(word) == 2:
        return word.lower() in {"db", "id", "in", "is", "of", "on", "or", "os", "to", "by"}
    if len(word) == 3:
        return (word[1:].islower() and _has("[aeiouy]", word.lower())) or word == "API"
    return not _has(_UNSPEAKABLE, word.lower())


def is_token(value: str, shortest: int = 12) -> bool:
    """Whether the value looks machine-made."""
    if len(value) < shortest or not compiled(r"[!-~]+").fullmatch(value) or is_stand_in(value):
        return False
    if _has(
        r"^[a-z]+(?:[-_.:/]+(?:[a-z]+\d{0,2}|\d{1,4}))+$|^[A-Z]+\d?(?:_[A-Z]*\d{0,4})+$", value
    ):
        return False
    return not _has(r"^\d{4}-\d\d-\d\d|^[\d.,_]{,19}$", value) and word_share(value) < 0.75


def is_password(value: str) -> bool:
    """Whether a person could have chosen the value, and would not write it in a sentence."""
    if len(value) < 6 or is_stand_in(value) or _has(r"\s", value):
        return False
    if _has(r"(?i)^(?:argon2|bcrypt|pbkdf2|sha-?\d|aes-?\d|scram-|base64|utf-?8|v?\d+\.\d)", value):
        return False
    if _has(r"^\d{4}-\d\d-\d\d|^\d{1,3}[-+]|^[A-Z]+\d?(?:_[A-Z0-9]+)+$|^1[Pp]assword", value):
        return False
    if not _has(r"[^\W_]", value):
        return False
    return _has(r"\d|\w[!@#$%^&*+?~]+\w", value) or (value.isascii() and is_token(value, 10))


def _has(pattern: str, value: str) -> bool:
    return compiled(pattern).search(value[:_SAMPLE]) is not None
