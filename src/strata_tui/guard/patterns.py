"""The patterns of grep and sed, as Python's."""

import re
import warnings

_LONGEST = 500
_CLASSES = {"space": r"\s", "blank": r" \t", "digit": "0-9", "alpha": "a-zA-Z"}
_CLASSES |= {"alnum": "a-zA-Z0-9", "upper": "A-Z", "lower": "a-z"}


def compiled(pattern: str, is_extended: bool, ignores_case: bool) -> re.Pattern[str] | None:
    """Nothing if Python cannot read it, or might take very long over it."""
    if len(pattern) > _LONGEST:
        return None
    if not is_extended:
        # There, these signs are operators only after a backslash.
        pattern = re.sub(r"\\([|(){}+?])|([|(){}+?])|\\.", _swapped, pattern)
    for name, members in _CLASSES.items():
        pattern = pattern.replace(f"[:{name}:]", members)
    pattern = pattern.replace(r"\<", r"\b").replace(r"\>", r"\b")
    repeats = max(sum(map(part.count, "*+{")) for part in pattern.split("|"))
    if repeats > 3 or re.search(r"(?<!\\)\)[*+{]", pattern):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile(pattern, re.IGNORECASE if ignores_case else 0)
    except (re.error, OverflowError, RecursionError):
        return None


def _swapped(found: re.Match[str]) -> str:
    return found[1] or ("\\" + found[2] if found[2] else found[0])
