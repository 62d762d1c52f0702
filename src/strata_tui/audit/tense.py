"""Whether a line speaks of how things are, or of what happened."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto

from strata_tui.audit.grammar import has_present, is_narrated, is_order, speaks_of_now
from strata_tui.documents.dates import find_date
from strata_tui.documents.markdown import BULLET, HEADING
from strata_tui.documents.regex import regex
from strata_tui.systems.markdown_files import read_markdown

_REMOVAL = regex(
    r"\b(?:delet(?:e|ed|ing|ion)|remov(?:e|ed|ing|al)|renam(?:e|ed|ing)|mov(?:ed|ing)|relocated"
    r"|replac(?:e|es|ed|ing)|drop(?:ped)?|retired|deprecated|obsolete|superseded|reverted|archived"
    r"|migrated|consolidated|extracted|split into|merged into|(?:is|are|now|\w+['’](?:s|re))"
    r" (?:stale|gone)"
    r"|stale (?:ref|path|link|mention)\w*|historical|former(?:ly)?|previously|originally"
    r"|no longer|any ?more|used to|the old|legacy|dead code|instead of"
    r"|(?:not|n't|never) (?:exist|(?:re-?)?create)|git (?:rm|mv|show)"
    r"|(?:supprim|renomm|déplac|remplac)\w+"
    r"|(?:elimin|borr|renombr|reemplaz)ad[oa]s?|gelöscht|entfernt|umbenannt)\b"
    r"|\((?:was|old|ex)\b|~~|删|刪|移除|重命名|改名|迁移|废弃|削除|廃止|移動|삭제|제거|폐기|이동",
    re.IGNORECASE,
)
_LOG = regex(
    r"\b(?:review|session|sprint|audit|scan|log|retro|changes|batch|round|iteration|commit|pr)\b",
    re.IGNORECASE,
)
_HISTORY = regex(
    r"\b(?:history|changelog|what was done|files (?:read|reviewed|changed|modified|touched))\b"
    r"|^(?:completed|done|fixed|resolved)\b",
    re.IGNORECASE,
)
_REPORT = regex(
    r"\W*(?:x\] )?(?:(?:I|we|first|last) )?(?:added|created|wrote|fixed|updated|changed|reviewed"
    r"|implemented|refactored|built|verified|tested|checked|ran|found|seen|shipped)"
    r"\b(?!-| (?:by|in|at|with|via)\b)",
    re.IGNORECASE,
)
# The start of a row that says what a file is: "- `src/tax.py` — the rates".
_FILE_LABEL = regex(r"[-*+] (?:\**+`[^`./]*+[./][^`]*+`\**+,? ?)++[—–:-] ")
_FINISHED = regex(r"(?:completed|done)\b", re.IGNORECASE)
_TICKED = regex(r"\[x\]|[✅✓]|\b(?:DONE|FIXED|RESOLVED)\b")
_CODE = regex(r"`[^`]*`|(?<![!-~])[!-~]{0,200}\w[/_.]\w[!-~]*", re.ASCII)
_SENTENCE_END = regex(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)[*_)]*\s+|。")
# "Rows are purged by `x`", and "`x` purges rows".
_MEANS = regex(r"\b(?:is|are) (?:\w+ ){0,3}(?:by|in|with|via|through) \W*$")
_ACTS = regex(r"\W* (?!(?:is|was|has|does)\b)[a-z]+s\b")
_DENIAL = regex(r"\b(?:no|not|never)\b|n['’]t\b", re.IGNORECASE)
_LONGEST_PARAGRAPH = 12


class Tense(Enum):
    """Of the sentence around a mention."""

    PRESENT = auto()
    # It may be about the past, or about a removal, and may be meant to hold still.
    STORY = auto()
    # It has a word of removal, and does not put the thing to use.
    REMOVAL = auto()
    # It is part of a log, reports what someone did, or is wholly in the past tense.
    RECORD = auto()


class Prose:
    """A file's text, read around its lines. They count from 0."""

    def __init__(self, text: str, gives_orders: bool = False) -> None:
        page, self.gives_orders = read_markdown(text), gives_orders
        self.lines, self.is_prose = page.body.lines, page.body.is_prose
        self.header_end = page.header.end
        self._sections, self._name = page.body.sections(), page.header.get("name")

    def line(self, number: int) -> str:
        """Nothing if the file has shrunk since the number was taken."""
        return "".join(self.lines[number : number + 1])

    def sentence(self, number: int, mention: re.Pattern[str]) -> str:
        """The one that holds the mention, with its wrapped lines joined."""
        first = last = number
        while number - first < _LONGEST_PARAGRAPH and self._runs_on(first):
            first -= 1
        while last - number < _LONGEST_PARAGRAPH and self._runs_on(last + 1):
            last += 1
        line = self.line(number)
        at = found.start() if (found := mention.search(line)) else 0
        before = " ".join([*self.lines[first:number], line[:at]])
        after = " ".join([line[at:], *self.lines[number + 1 : last + 1]])
        return " ".join(
            (_SENTENCE_END.split(before)[-1] + _SENTENCE_END.split(after, 1)[0]).split()
        )

    def tense(self, number: int, mention: re.Pattern[str]) -> Tense:
        """Going by its sentence, the rows that introduce it and the headings above it."""
        above = [section for section in self._sections if section.start <= number < section.end]
        titles, parts = [s.title for s in above], [s.title for s in above if s.level > 1]
        said = [self.sentence(number, mention), *self._lead_ins(number)]
        sentence = said[0]
        if label := _FILE_LABEL.match(said[0]):
            said[0] = said[0][label.end() :]
        is_report = any(map(_REPORT.match, said))
        headings = [text[:40] for text in said[1:] if _HISTORY.search(text[:40])]
        headings += filter(_heads_a_record, (self._name, *titles))
        # A list of what finished work left behind is read as the project's state.
        is_inventory = label and not is_over(said[0]) and all(map(_FINISHED.match, headings))
        if is_report or (headings and not is_inventory):
            return Tense.RECORD
        if any(_REMOVAL.search(_CODE.sub("", text)) for text in (*said, *titles[-1:])):
            return Tense.STORY if _is_put_to_use(sentence, mention) else Tense.REMOVAL
        # A table and a block of code describe, as a list of files does.
        describes = label or sentence.startswith("|") or not all(self.is_prose[number : number + 1])
        words = _words(said[0])
        if is_narrated(words) and not (describes or has_present(words)):
            return Tense.RECORD
        is_dated = find_date(_CODE.sub("", said[0])).day
        is_story = headings or is_dated or is_over(said[0]) or any(map(_heads_an_episode, parts))
        is_current = speaks_of_now(words, bool(describes or self.gives_orders))
        # A row with no verb takes its tense from the line that introduces it.
        is_current &= all(speaks_of_now(_words(text), True) for text in said[1:])
        return Tense.PRESENT if is_current and not is_story else Tense.STORY

    def _runs_on(self, number: int) -> bool:
        if not 0 < number < len(self.lines) or not all(self.is_prose[number - 1 : number + 1]):
            return False
        above, line = self.lines[number - 1].strip(), self.lines[number].strip()
        opens = line.startswith(("|", "#", "**")) or BULLET.match(line)
        return bool(above and line) and not opens and not HEADING.match(above)

    def _lead_ins(self, number: int) -> Iterator[str]:
        """The rows that a row is nested in, and the line that opens its list with a colon."""
        if not (row := BULLET.match(self.line(number))):
            return
        depth = len(row[1])
        for line in filter(str.strip, reversed(self.lines[self.header_end : number])):
            row = BULLET.match(line)
            if row and len(row[1]) < depth:
                depth = len(row[1])
                yield line
            elif not row and not line[0].isspace():
                if line.rstrip("* ").endswith((":", "：")):
                    yield _SENTENCE_END.split(line)[-1]
                return


def is_over(sentence: str) -> bool:
    """Whether it is in the past tense, or ticked off."""
    return is_narrated(words := _words(sentence)) or bool(_TICKED.search(words))


def _words(text: str) -> str:
    return _CODE.sub("_", text)


def _is_put_to_use(sentence: str, mention: re.Pattern[str]) -> bool:
    """Whether it acts, or is a means or a place. Then it is something else that is removed."""
    if not (found := mention.search(sentence)):
        return False
    before, after = sentence[: found.start()].rpartition(";")[2], sentence[found.end() :]
    is_ordered = is_order(before) and not _REMOVAL.search(before) and not _DENIAL.search(before)
    is_means = (means := _MEANS.search(before)) and not _DENIAL.search(means[0])
    acts = _ACTS.match(after) and not any(map(str.isalpha, before))
    return bool(is_ordered or is_means or acts) and not is_over(sentence)


def _heads_an_episode(title: str) -> bool:
    # In "Camera (from sprint 2)" the subject is the camera.
    subject = title.partition("(")[0]
    return bool(find_date(title).day or (_LOG.search(subject) and any(map(str.isdigit, subject))))


def _heads_a_record(title: str) -> bool:
    dated = find_date(title)
    if dated.day and (dated.start <= 1 or _LOG.search(title)):
        return True
    return bool(_HISTORY.search(title))
