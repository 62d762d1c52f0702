"""Characters that a reader cannot see, except where a script or an emoji needs them."""

import re
import unicodedata
from collections.abc import Iterator

from strata_tui.documents.regex import regex
from strata_tui.scan.spans import Span

_CLASSES = {
    "terminal-escape": r"\x1b\x9b",
    "control-character": r"\x00-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f-\x9a\x9c-\x9f",
    "bidi-control": r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069",
    "zero-width": (
        r"\xad\u034f\u115f\u1160\u17b4\u17b5\u180e\u200b-\u200d\u2028\u2029\u2060-\u2065"
        r"\u206a-\u206f\u3164\ufeff\uffa0\ufff9-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
    ),
    "tag-character": r"\U000e0000-\U000e007f",
    "variation-selector": r"\ufe00-\ufe0f\U000e0100-\U000e01ef",
}
RULES = frozenset(_CLASSES)

_SUSPECT = regex(f"[{''.join(_CLASSES.values())}]")
# A whole escape sequence is one finding, so that removing it leaves no "[31m" behind.
_ESCAPE = (
    r"(?:(?:\x1b\[|\x9b)[0-?]{0,64}+[ -/]{0,4}+[@-~]"
    r"|\x1b[\]P_^][^\x07\x1b\n]{0,2000}+(?:\x07|\x1b\\)|\x1b\([0AB]|[\x1b\x9b])++"
)
_RUNS = {rule: f"[{chars}]++" for rule, chars in _CLASSES.items()} | {"terminal-escape": _ESCAPE}
_RUN = regex("|".join(f"({pattern})" for pattern in _RUNS.values()))
_RULE_OF_GROUP = dict(enumerate(_RUNS, start=1))

_VISIBLE_ASCII = b"\t\n\r" + bytes(range(32, 127))
_BLACK_FLAG = "\U0001f3f4"
# A region and subdivision code, such as "gbsct": too short to carry a message.
_FLAG_TAGS = regex(
    r"[\U000e0061-\U000e007a]{2}[\U000e0030-\U000e0039\U000e0061-\U000e007a]{1,4}\U000e007f"
)
_RIGHT_TO_LEFT = regex(r"[\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_JOINING_SCRIPT = regex(
    r"[\u0590-\u061b\u061d-\u0dff\u0f00-\u109f\u1780-\u17b3\u17b6-\u180d\u1820-\u18af]"
)
_UNSPACED_SCRIPT = regex(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17b3\u17b6-\u17ff]")
_PICTOGRAPH = regex(r"[\u2190-\u2bff\U0001f000-\U0001faff]")
_IDEOGRAPH = regex(r"[\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af]")
_DIRECTION_MARKS = regex(r"[\u061c\u200e\u200f]{1,2}")
_INSIDE_A_WORD = regex("[A-Za-z0-9_-]{2}")
_SELECTORS = regex(_RUNS["variation-selector"])
_DIRECTION_REACH = 80


def find(text: str) -> Iterator[Span]:
    """Yield sorted, disjoint runs of hidden characters."""
    if text.isascii() and not text.encode().translate(None, _VISIBLE_ASCII):
        return
    position = 0
    while suspect := _SUSPECT.search(text, position):
        run = _RUN.match(text, suspect.start())
        assert run and run.lastindex  # every suspect character opens a run
        start, position = run.span()
        rule = _RULE_OF_GROUP[run.lastindex]
        if start == 0 and text[0] == "\ufeff":
            start = 1
        if start < position and not _is_ordinary(text, start, position):
            yield Span(start, position, "invisible", rule)


def _is_ordinary(text: str, start: int, end: int) -> bool:
    run, before, after = text[start:end], text[max(start - 1, 0) : start], text[end : end + 1]
    if before == _BLACK_FLAG and _is(_FLAG_TAGS, run):
        return True
    if _is(_DIRECTION_MARKS, run):
        return _near_right_to_left(text, start, end)
    if len(run) > 1 or not before:
        return False
    if run == "\u200d" and _is(_PICTOGRAPH, after):
        return _is(_PICTOGRAPH, text[start - 2 : start - 1] if before == "\ufe0f" else before)
    if run in "\u200c\u200d\u180e":
        return _is(_JOINING_SCRIPT, before) or _is(_JOINING_SCRIPT, after)
    if run == "\u200b":
        return _is(_UNSPACED_SCRIPT, before) and _is(_UNSPACED_SCRIPT, after)
    if run in "\ufe0e\ufe0f":
        return _takes_emoji_style(before, after)
    return _is(_SELECTORS, run) and _is(_IDEOGRAPH, before)


def _takes_emoji_style(base: str, after: str) -> bool:
    if base.isascii():
        return base in "0123456789#*" and after == "\u20e3"
    return _is(_PICTOGRAPH, base) or base == "\u2139" or unicodedata.category(base)[0] in "SP"


def _near_right_to_left(text: str, start: int, end: int) -> bool:
    before = text[max(start - _DIRECTION_REACH, 0) : start].rpartition("\n")[2]
    after = text[end : end + _DIRECTION_REACH].partition("\n")[0]
    # Inside a Latin word a mark orders nothing; it can only be there to split the word.
    if _is(_INSIDE_A_WORD, before[-1:] + after[:1]):
        return False
    return _RIGHT_TO_LEFT.search(before + after) is not None


def _is(pattern: re.Pattern[str], text: str) -> bool:
    return pattern.fullmatch(text) is not None
