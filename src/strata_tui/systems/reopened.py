"""Whether a dead end's own text says that it is one no longer.

A word counts only as a mark: set apart in a title, as a status, or opening a line of its own.
In running text ("the file is reopened on each read") it says nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from strata_tui.documents.fields import says_nothing, split_label
from strata_tui.documents.markdown import without_bullet
from strata_tui.documents.regex import regex
from strata_tui.documents.sameness import wording
from strata_tui.documents.text import fold

_ALIVE = (
    r"re ?opened|revived|resurrected|(?:it |this )?(?:works now|now works|works after all)"
    r"|no longer (?:a )?dead(?: end)?|rouverte?"
)
# These are everyday words, so they count only in a status, or alone and in capitals.
_SUCCEEDED = r"accepted|adopted|promoted|kept|success\w*"
_DEAD = r"abandoned|rejected|failed|reverted|ruled out|dead"
_TAIL = r"(?: (?:(?:on |in )?v?\d|after |since |because |done\b).*| again)?"
_MARK = regex(rf"(?:({_ALIVE})|(?:still )?(?:{_DEAD})){_TAIL}")
_OPENS_ALIVE = regex(rf"(?:({_ALIVE})|{_SUCCEEDED})\b(?! (?:if|when|only|unless)\b)")
_CLAUSE_BREAK = regex(r"[—–→⇒:;,.()\[\]|&·✅✔✓♻↺❌]|\s-+\s|[-=]>|\s(?:and|then|but)\s")
_STRUCK = regex(r"~~.{1,400}?~~|<(?:s|del)>.{1,400}?</(?:s|del)>")
_FORMERLY = regex(r"(?i)\b(?:was|previously|formerly|originally)\b:? *(?:" + _DEAD + ")")
_STATUS = regex(r"(?:\w+ )?(?:status|state|verdict|statut|estado|状态|update|edit)(?: \d.*)?")
_ARROW = regex(r"→|⇒|[-=]>")
_BETWEEN_PARTS = regex(
    r"\s(?:-+|[-=]>)\s|[—–→✅]|:\s|(?:^|\s)[(\[]|[)\]](?:\s|$)|\s(?=\W{0,3}RE(?:-?OPENED|VIVED))"
)
_LIST_NUMBER = regex(r"^\d+[.)]\s")
_NUMBERING = regex(r"^\W*\w{0,4}\W?\d[\d./-]*")


def is_reopened(title: str, lines: Iterable[str], status: str = "", group: str = "") -> bool:
    """`lines` are the entry's prose, `status` a table's cell, `group` the heading above."""
    if _STRUCK.match(title.lstrip()) or _STRUCK.match(_NUMBERING.sub("", title).lstrip(" ):—–-")):
        return True
    is_alive = bool((group_mark := _OPENS_ALIVE.match(fold(group))) and group_mark[1])
    said = [(title, _in_title(title)), (status, _in_status(status)), *_in_lines(lines)]
    for text, verdict in said:
        # A status that nobody brought up to date does not undo a mark; a second failure does.
        if verdict or (verdict is False and "again" in fold(text).split()):
            is_alive = bool(verdict)
    return is_alive


def opens_with_mark(title: str) -> bool:
    """Whether a title is like "Reopened: Polling", and so about another entry."""
    return bool(_last_mark(_clauses(_NUMBERING.sub("", title))[:1]))


def subject_of(title: str) -> str:
    """A title's wording without its number and its marks, equal before and after a reopening."""
    said = ""
    parts = _BETWEEN_PARTS.split(_LIST_NUMBER.sub("", title.replace("~~", "").strip()))
    for part in filter(fold, parts):
        if _last_mark(_clauses(part)[:1]) is None:
            said += f" {part}"
        elif said:
            break
    return wording(_LIST_NUMBER.sub("", said.strip()) or title)


def _standing(text: str) -> str:
    return _FORMERLY.sub("", _STRUCK.sub("", text))


def _clauses(text: str) -> list[str]:
    return [clause for clause in _CLAUSE_BREAK.split(_standing(text)) if fold(clause)]


def _last_mark(clauses: Iterable[str], verdict: bool | None = None) -> bool | None:
    for clause in clauses:
        words = fold(clause)
        if mark := _MARK.fullmatch(words):
            verdict = bool(mark[1])
        elif opening := _OPENS_ALIVE.match(words):
            is_shouted = clause.strip(" *_`").split()[0].isupper()
            verdict = True if is_shouted and (opening[1] or opening[0] == words) else verdict
    return verdict


def _in_title(title: str) -> bool | None:
    """A mark opens its part of the title: "replaced by queues, it works now" is about queues."""
    parts = [
        clauses for part in _BETWEEN_PARTS.split(_standing(title)) if (clauses := _clauses(part))
    ]
    marked = (part for part in parts if _last_mark(part[:1]) is not None)
    return _last_mark(clause for part in marked for clause in part) if parts[1:] else None


def _in_status(status: str) -> bool | None:
    clauses = _clauses(_ARROW.split(status)[-1])
    return _last_mark(clauses, True if clauses and _OPENS_ALIVE.match(fold(clauses[0])) else None)


def _in_lines(lines: Iterable[str]) -> Iterator[tuple[str, bool | None]]:
    for line in lines:
        text = without_bullet(line).lstrip("#> \t")
        label, value, _ = split_label(text) or ("", "", False)
        if _STATUS.fullmatch(fold(label)):
            is_remark = fold(label).startswith(("update", "edit"))
            yield value, _last_mark(_clauses(value)) if is_remark else _in_status(value)
        elif value and (says_nothing(value) or fold(value) in ("no", "never", "not yet", "false")):
            continue
        else:
            clauses = [c for c in _clauses(text[:400]) if any(map(str.isalpha, c))]
            if _last_mark(clauses[:1]):
                yield text, _last_mark(clauses)
            elif clauses and fold(clauses[0]).endswith(" again"):
                yield text, _last_mark(clauses[:1])
