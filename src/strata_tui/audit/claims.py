"""What a text claims that can be compared: the value of a setting, and how far some work is."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from strata_tui.documents.regex import regex
from strata_tui.documents.text import sentences

_NUMBER = r"(?P<number>-?\d(?:[\d_]|[.,]\d)*+)"
_VALUE = regex(
    rf"(?:\((?![^(),]*+, ?-?\d)|[`*]{{0,3}}(?: ?[=:]| is| are)[`* ]*+){_NUMBER}"
    r"(?:f\b|(?P<unit> ?[a-z]{1,12}\b|%))?(?![\w/:-]| [*+/x-] )",
    re.IGNORECASE,
)
_IDENTIFIER = regex(r"\b(?:\w*[a-z][A-Z]\w*|[A-Za-z0-9]+_\w+)$", re.ASCII)
_PHRASE = regex(r"(?:^|[.;] )[-*>\d. ]*+(?:(?:the|our) )?([a-z]+(?: [a-z]+){1,5})$", re.IGNORECASE)
_SUBJECT_REACH = 80
_MAY_HOLD_A_VALUE = regex(r"(?:[(=:]|is|are)[`* ]{0,4}-?\d")
_OPEN = regex(
    r"\b(?:(?:not|n't) (?:yet |been )*(?:built|implemented|started|done|merged|fixed|shipped)"
    r"|not yet|unmerged|unresolved|pending|todo|wip|in progress|in review|planned|blocked"
    r"|awaiting|still open|is open|open pr)\b|未実装|未完成|未实现|미구현",
    re.IGNORECASE,
)
_FINISHED = regex(
    r"\b(?:done|completed?|finished|shipped|merged|resolved|fixed|implemented|closed)\b"
    r"|完了|已完成|완료",
    re.IGNORECASE,
)
_STATE_VERB = regex(r"\b(?:is|are|was|were|ha(?:s|ve)(?: been)?) (?:(?:now|still|all|\w+ly) )?\**")
_CONDITION = regex(r"\b(?:if|when|once|until|unless|after|before)\b", re.IGNORECASE)
# After a number these are the sentence going on, and no unit.
_JOINING_WORD = regex(
    r"after|and|are|as|at|because|before|but|by|for|from|here|if|in|is|now|of|on|or|since|so"
    r"|there|to|today|unless|until|when|which|while|with"
)
# What the repository can disprove: that work is not merged, or that a file is still to be made.
UNMERGED = regex(
    r"\b(?:(?:not|n't) (?:yet |been )*merged|unmerged|(?:awaiting|pending|needs|ready (?:for|to))"
    r" (?:review|merge)|in review|still open|is open|open PR)\b|\(open\)",
    re.IGNORECASE,
)
UNWRITTEN = regex(
    r"\b(?:(?:not|n't) (?:exist|(?:been )?(?:created|written)) yet"
    r"|not yet (?:exist|created|written)"
    r"|(?:needs?|yet|still) to be (?:created|written)|need to create|todo:? create)\b",
    re.IGNORECASE,
)


class StatedValue(NamedTuple):
    """`subject` is an identifier, or a few words in lower case. Lines count from 0."""

    subject: str
    number: str
    unit: str
    line: int

    @property
    def amount(self) -> str:
        """Equal for `40_000`, `40,000` and `40000.0`."""
        plain = self.number.replace("_", "").replace(",", "")
        return re.sub(r"^(-?\d+)\.0+$", r"\1", plain)


def values_in(text: str, first_line: int = 0) -> Iterator[StatedValue]:
    """Numbers given to a name, as in `MAX_ROWS = 20` and "The staging port is 5432"."""
    for number, line in enumerate(text.split("\n")[first_line:], first_line):
        for match in _VALUE.finditer(line) if _MAY_HOLD_A_VALUE.search(line) else ():
            before = line[max(match.start() - _SUBJECT_REACH, 0) : match.start()]
            unit = (match["unit"] or "").lower()
            if name := _IDENTIFIER.search(before):
                # After an identifier's value, the next word is the sentence going on.
                yield StatedValue(name[0], match["number"], "" if " " in unit else unit, number)
            elif match[0][0] != "(" and (phrase := _PHRASE.search(before)):
                unit = "" if _JOINING_WORD.fullmatch(unit.strip()) else unit.strip()
                yield StatedValue(phrase[1].lower(), match["number"], unit, number)


def status_of(text: str) -> Literal["open", "finished", ""]:
    """Nothing if it says neither, or both."""
    is_open, is_finished = _OPEN.search(text), _FINISHED.search(_OPEN.sub("", text))
    return "" if bool(is_open) == bool(is_finished) else "open" if is_open else "finished"


def status_claim(line: str) -> str:
    """Its first sentence, if that says how far something is: "The migration is complete"."""
    first = next(iter(sentences(line)), "")
    said = (first[verb.end() :] for verb in _STATE_VERB.finditer(first))
    is_claim = any(_OPEN.match(rest) or _FINISHED.match(rest) for rest in said)
    return first if is_claim and not _CONDITION.search(first) else ""


def may_await_work(text: str) -> bool:
    """Whether it can hold `UNMERGED` or `UNWRITTEN`. Far quicker than they are."""
    lowered = text.lower()
    has_word = any(
        word in lowered for word in ("merge", "review", "open", "yet", "create", "to be")
    )
    return has_word and bool(UNMERGED.search(text) or UNWRITTEN.search(text))
