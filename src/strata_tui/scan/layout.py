"""The text that bears on a place: its sentences, its column's heading, the line above it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from strata_tui.documents.regex import regex
from strata_tui.scan import cues

REACH = 200
_REACH_UP = 1500
_MOST_ON_A_LINE = 100
_LINES_UP = 16
# In a Kubernetes manifest, only the kind says what these hold.
_CONTAINERS = ("data:", "stringData:")
_MARGIN = regex(r"[-+]?([ \t]*+)((?:[-*•]|\d{1,2}[.)]) )?")
_FILLER_LINE = regex(r"[-+]?\s*+(?:```\w*+|~~~|[-=]*+|[\[{(]|<dict>)\s*+")
_BARE_VALUE = regex(r"[^A-Za-z]{0,8}(?=\S*\d)[\w+/=.-]{8,}+[^A-Za-z]{0,8}|\s*+\S++,")
_RULE_ROW = regex(r"[-+]?\s*+\|?(?: ?:?-++:? ?[|+]?)++\s*+")
_NAME_FIELD = regex(r"""(?i)[-+\s{"']*+(?:name|key)["']?\s*+[:=]""")
_FIELD = regex(r"- \w++: \S")
_HEADER_ROW = regex(r"[^\d]++")


def sparse(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """The first spans of each line. One with more is data, and too slow to read as a sentence."""
    count = position = 0
    for start, end in spans:
        count = 1 if text.find("\n", position, start) >= 0 else count + 1
        position = start
        if count <= _MOST_ON_A_LINE:
            yield start, end


def line_before(text: str, position: int) -> str:
    return text[max(position - REACH, 0) : position].rpartition("\n")[2]


def line_after(text: str, position: int) -> str:
    return text[position : position + REACH // 2].partition("\n")[0]


def column_heading(text: str, position: int) -> str:
    """The heading over a cell of a Markdown, comma-separated or tab-separated table."""
    before = line_before(text, position)
    for separator in "|\t,;":
        if separator not in before:
            continue
        top = ""
        for line in _lines_above(text, position):
            if separator in line and not _RULE_ROW.fullmatch(line):
                top = line
            elif not _RULE_ROW.fullmatch(line):
                break
        cells, column = top.split(separator), before.count(separator)
        if column < len(cells) and (separator == "|" or _HEADER_ROW.fullmatch(top)):
            return cells[column] if len(cells[column]) <= 40 else ""
    return ""


def introduction(text: str, position: int) -> str:
    """The line above that this one continues, or the one that opens its list or block."""
    before = line_before(text, position)
    indent, is_item = _margin(before)
    is_alone = not any(map(str.isalpha, before.replace("value", "")))
    is_data = False
    for line in _lines_above(text, position)[:_LINES_UP]:
        if _FILLER_LINE.fullmatch(line) or _BARE_VALUE.fullmatch(line):
            continue
        its_indent, is_also_item = _margin(line)
        if is_also_item and _FIELD.search(line) and not _NAME_FIELD.match(line):
            continue
        if is_item and is_also_item and its_indent >= indent:
            continue
        opens = (
            its_indent < indent
            or line.rstrip(" *\r").endswith((":", "?"))
            or line.startswith(("#", "["))
        )
        if line.strip("+- \r") in _CONTAINERS:
            is_data = True
            continue
        if is_data:
            if line.rstrip().endswith("kind: Secret"):
                return line
            continue
        if is_alone or is_item or opens or _NAME_FIELD.match(line):
            return line[-REACH:]
    return ""


def _lines_above(text: str, position: int) -> list[str]:
    return text[max(position - _REACH_UP, 0) : position].split("\n")[-2::-1]


def _margin(line: str) -> tuple[int, bool]:
    margin = _MARGIN.match(
        line[1:] if line.startswith(("+-", "--")) else " " * line.startswith("- ") + line
    )
    assert margin  # every part is optional
    return len(margin[1]) - line.startswith("- "), margin[2] is not None


class Word(NamedTuple):
    text: str
    gap: str  # what lies between it and the next word, or the value


# Another value stands as one word, so that its letters cannot spell a cue by chance.
VALUE = "VALUE"
_OTHER_VALUE = regex(
    r"\[REDACTED\]|://[^\s\"'`)]*+|(?<![A-Za-z0-9])"
    r"(?=[A-Za-z]*+\d++[A-Za-z]++\d|[A-Za-z0-9]*?(?:[a-z\d]{1,2}+[A-Z]++){3})[A-Za-z0-9]{8,}+"
)
_WORD = regex(
    r"(\0|2[fF][aA]|[A-ZÉ]?[a-zà-ÿ]++|[A-ZÉ]+(?![a-zà-ÿ]))(\d*+)"
    r"([^A-Za-zÉà-ÿ\0]*?(?=2[fF][aA]|[A-Za-zÉà-ÿ\0]|\Z))"
)
SENTENCE_END = regex(r"[.!?] (?=[A-ZÉ])| && ")
LINK = regex(r"[:=→—–|>]| - ")
_WITH_DIGITS = cues.LABELS | cues.HARMLESS_KINDS | cues.THINGS


def words_of(text: str) -> list[Word]:
    words: list[Word] = []
    for letters, digits, gap in _WORD.findall(_OTHER_VALUE.sub("\0", text)):
        word = VALUE if letters == "\0" else letters.lower()
        if word == "id" and words and words[-1].text == "secret":
            words[-1] = Word("secret", gap)  # Vault and Consul call the secret itself an ID
            continue
        if digits and word + digits in _WITH_DIGITS:
            word += digits
        elif word == "pass" and LINK.match(gap.lstrip("\"' ")):
            word = "password"  # elsewhere a verb or a test result
        elif word.endswith(("pw", "password")):
            word = "password"
        elif word.endswith("passwd"):
            word = "passwd"
        elif (
            word in ("by", "par")
            and words
            and words[-1].text in ("replaced", "remplacé", "remplacée")
        ):
            word = "with"
        elif word == "commit" and words and words[-1].text in ("not", "never", "t", "pas"):
            continue
        words.append(Word(word, gap))
    return words


def sentence_before(text: str, start: int) -> list[Word]:
    return words_of(SENTENCE_END.split(line_before(text, start))[-1])


def sentence_after(text: str, end: int) -> str:
    return SENTENCE_END.split(line_after(text, end))[0]


def is_linked(words: list[Word]) -> bool:
    """Whether the words end as a label does, with a sign or with "is"."""
    return words[-1].text in cues.COPULAS or LINK.search(words[-1].gap) is not None
