"""The marks of tense in an English sentence. They set a severity, and never make a fix safe."""

from __future__ import annotations

import re

from strata_tui.documents.regex import regex

# A past tense or a participle: "`x` held the parser", but "Rates held in `x`".
_PAST_FORM = (
    r"\w+[^\We]ed|bit|bought|brought|(?:re)?built|caught|dealt|fed|felt|found|got|held|hung|kept"
    r"|led|left|lost|made|meant|met|paid|said|sat|saw|sent|sold|spent|stood|stuck|taught|thought"
    r"|told|won"
)
_TOLD = regex(
    # The irregular verbs whose past is no participle.
    r"\b(?:ate|became|began|blew|broke|came|chose|drew|drove|fell|flew|forgot|froze|gave|grew|hid"
    r"|knew|ran|rose|sank|shook|spoke|stole|threw|took|tore|went|woke|(?:re|over)?wrote"
    r"|(?:was|were|had|did)(?:n['’]t)?"
    # Only the tense takes an object.
    rf"|(?:{_PAST_FORM}) (?:an?|the)"
    r"|ago|earlier|yesterday|back (?:then|when)|at the time|last (?:year|month|week|night|time)"
    r"|(?:in|until|before|the) (?:19|20)\d\d)\b",
    re.IGNORECASE,
)
_MAY_BE_PAST = regex(rf"\b(?:{_PAST_FORM}|before|until|once)\b(?!-)", re.IGNORECASE)
_PRESENT_VERB = regex(
    r"\b(?:(?:is|are|has|have|does|do|must|should)(?:n['’]t)?|can|cannot|will|it['’]s"
    # The verb after the thing that is cited, which stands as `_`.
    r"|_\W* [a-z]+[^\Wsu]s)\b",
    re.IGNORECASE,
)
_ORDER = regex(
    r"[\W\d]*(?:always|never|do not|don['’]t|use|run|call|see|read|check|edit|keep|put|add)\b",
    re.IGNORECASE,
)


def is_order(clause: str) -> bool:
    """Whether it opens as one."""
    return bool(_ORDER.match(clause))


def is_narrated(words: str) -> bool:
    """Whether it has a sure mark of the past. Code stands as `_` in `words`, here and below."""
    return bool(_TOLD.search(words))


def has_present(words: str) -> bool:
    """Whether it is an order, or has a verb in the present."""
    return is_order(words) or bool(_PRESENT_VERB.search(words))


def speaks_of_now(words: str, describes: bool) -> bool:
    """It has no past form, or only a doubtful one and a sign of the present.

    With `describes`, the sentence's place is such a sign.
    """
    has_sign = describes or has_present(words)
    return not is_narrated(words) and (has_sign or not _MAY_BE_PAST.search(words))
