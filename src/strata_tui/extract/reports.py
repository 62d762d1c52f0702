"""What one of Claude's replies states, without its greetings, offers and narration."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from strata_tui.documents.markdown import BULLET, Bullet, Markdown, is_filler
from strata_tui.documents.regex import regex
from strata_tui.documents.text import sentences
from strata_tui.extract.prose import bullet_text, fitting, tidy, titled_parts, whole_sentences

GIST_LIMIT = 320
# A report's substance is near its top; what lies past this is detail or pasted output.
_READ = 6_000
_VERBS = (
    "added|changed|consolidated|converted|created|deleted|dropped|extracted|fixed|implemented"
    "|increased|introduced|made|merged|migrated|moved|reduced|refactored|removed|renamed|replaced"
    "|rewrote|simplified|split|switched|updated|upgraded|wrote"
    "|ajouté|corrigé|créé|modifié|remplacé|supprimé"
)
# Near its start, a report of a change has a verb in the past, or says how things are now.
_DID = regex(rf"(?:.{{0,70}}?[:—–-] |I(?:'ve| have)? (?:\w+ly |also )?|J'ai )?(?:{_VERBS})\b", re.I)
_CHANGE = regex(
    _DID.pattern
    + r"|(?:The )?`[^`]+`[\w ():`-]{0,40} (?:now|is implemented)\b|The [\w ]{1,30} now\b",
    re.IGNORECASE,
)
_NEW_FILES = regex(r"new (?:\w+ )?files?\b|files? (?:created|added)", re.IGNORECASE)
_DANGLING = regex(r",? (?:that|which|with|to|by|including)\b[\w ]{0,40}$")
_ONLY_GREEN = regex(
    r"(?!.*(?:fail|not |n't))(?:\W*+(?:all|both|the|unit|integration|including|tests?|lint\w*"
    r"|format\w*|build|checks?|and|are|is|now|still|pass\w*|clean\w*|green|\d+)\b)++\W*$",
    re.IGNORECASE,
)
NEXT_TITLE = regex(
    r"(?:\w+ )?(?:next steps?|remaining(?: work| \w+)?|follow-?ups?|to-?dos?|still to do|pending"
    r"(?: tasks)?|what's (?:left|next)|not (?:yet )?done|prochaines étapes|reste à faire)$",
    re.IGNORECASE,
)
_NO_CONTENT = regex(
    r"(?:(?:all )?done|perfect|great|excellent|good(?: \w+)?|fixed|ok(?:ay)?|yes|no|exactly|right"
    r"|agreed|got it|you're (?:\w+ )?right|sure|voilà|c'est fait|terminé|summary)[\s.!,:—-]*$"
    r"|(?:here(?:'s| is| are)|voici|let me|now let|let's|i'll|want me|would you|should i|shall i"
    r"|do you want|now i (?:have|see|understand)|ready (?:to|for)|good luck|let me know|i agree"
    r"|looking at|try running|you can (?:now )?(?:test|verify|run|try)|happy to help)\b|.*\?$"
    r"|(?:the \w+ is (?:now )?clear|i (?:see|found) the \w+|all \w+ are complete)(?: now)?\W*$",
    re.IGNORECASE,
)
_CHOICES = regex(r"\b(?:options|approaches|alternatives|you could)\b", re.IGNORECASE)
_LABEL = regex(r"\*\*([^*]{2,80})\*\*")
_NUMBER = regex(r"^\d+[.)] ")
_CAUSE = regex(
    r"\b(?:the (?:\w+ )?(?:issue|problem|bug|cause|error)|le (?:problème|souci)) (?:is|was|est)\b"
    r"|\broot cause\b|\b(?:found|see) the (?:issue|problem|bug|cause)\b",
    re.IGNORECASE,
)
_NARRATION = regex(r"\b(?:let me|let's|i'll|i will|i need|to fix)\b|^there(?:'s| is| are) ", re.I)
_WORDS_THAT_EXPLAIN = 9


class Report:
    """A reply's lead, which stands above its first list or title, and all that it states."""

    def __init__(self, text: str) -> None:
        self._page = page = Markdown(text[:_READ])
        self._titles = list(titled_parts(page))
        self._bullets = page.bullets()
        plans = [start - 1 for title, start, _ in self._titles if NEXT_TITLE.match(title)]
        # The options of a reply that ends by asking which to take have not been taken.
        if text.rstrip().endswith("?"):
            plans += [n + 1 for n, line in page.prose() if _CHOICES.search(line) and ":" in line]
        self._end = min(plans, default=len(page.lines))
        starts = (*(start - 1 for _, start, _ in self._titles), *(b.start for b in self._bullets))
        body = min((at for at in starts if at), default=self._end)
        self.lead = _telling(self._prose(min(body, self._end)))
        self.statements = _telling([*self._prose(self._end), *self._listed_changes()])

    @property
    def changes(self) -> list[str]:
        """The statements that say what was changed."""
        return [text for text in self.statements if _CHANGE.match(text)]

    @property
    def gist(self) -> str:
        """The lead. If that is thin, the reported changes or other statements follow it."""
        rest = [text for text in self.changes or self.statements if text not in self.lead]
        is_thin = len(" ".join(self.lead)) < GIST_LIMIT // 4
        return fitting([*self.lead, *(rest if is_thin else ())], GIST_LIMIT)

    @property
    def green(self) -> str:
        """The sentence that says only that the checks pass."""
        said = (s for text in self._page.paragraphs() for s in sentences(tidy(text, 600)))
        return next((s for s in said if _ONLY_GREEN.match(s) and len(s.split()) > 2), "")

    def _prose(self, end: int) -> Iterator[str]:
        for paragraph in self._page.paragraphs(0, end):
            if paragraph.startswith(("`★", "★", "`─", "─")):
                continue
            yield from whole_sentences(paragraph)
            if paragraph.endswith(":") and (said := sentences(tidy(paragraph, 2_000))):
                yield self._completed(said[-1], paragraph)

    def _completed(self, lead_in: str, paragraph: str) -> str:
        """A sentence that ends in a colon, with the heads of the list that it introduces."""
        if _CHOICES.search(lead_in) or _NO_CONTENT.match(lead_in):
            return ""
        start = self._line_after(paragraph)
        items = [_head(bullet) for bullet in self._list_at(start)]
        if any(_CHANGE.match(bullet_text(bullet)) for bullet in self._list_at(start)):
            # They are listed as changes in their own right.
            return _DANGLING.sub("", lead_in)
        if not items and _CHANGE.match(lead_in):
            titles = [(title, at) for title, at, _ in self._titles if at > start]
            items = [title for title, _ in titles] if titles and titles[0][1] <= start + 2 else []
        if items:
            return tidy(f"{lead_in}: {'; '.join(items)}", GIST_LIMIT * 3 // 4)
        return _DANGLING.sub("", lead_in) if _DID.match(lead_in) else ""

    def _line_after(self, paragraph: str) -> int:
        lines = (line.strip() for line in self._page.lines)
        ends = (n for n, line in enumerate(lines) if line and paragraph.endswith(line))
        return next(ends, len(self._page.lines)) + 1

    def _list_at(self, start: int) -> list[Bullet]:
        inside = takewhile(
            lambda line: is_filler(line) or line[0] in " \t" or BULLET.match(line),
            self._page.lines[start:],
        )
        end = start + len(list(inside))
        return [bullet for bullet in self._bullets if start <= bullet.start < end]

    def _listed_changes(self) -> Iterator[str]:
        """Changes reported as list items, as titles, as table cells, or under a title."""
        found = [(bullet.start, bullet_text(bullet, 170)) for bullet in self._bullets]
        for title, start, end in self._titles:
            under = self._page.paragraphs(start, end)[:1]
            if under and _NEW_FILES.match(title):
                found.append((start, tidy(f"Added {under[0]}")))
            elif len(title.split()) > 3 and not self._page.lines[start - 1].rstrip("*").endswith(
                ":"
            ):
                found.append((start, _NUMBER.sub("", title)))
        for number, line in self._page.prose():
            if line.startswith("|"):
                found += [(number, tidy(cell, 170)) for cell in line.split("|")]
        return (text for at, text in sorted(found) if at < self._end and _CHANGE.match(text))


def _head(bullet: Bullet) -> str:
    label = _LABEL.match(bullet.text)
    is_enough = label and len(label[1].split()) > 1
    return tidy(label[1] if label and is_enough else bullet.text, 90).rstrip(".")


def _telling(found: Iterator[str] | list[str]) -> list[str]:
    said = (text for text in dict.fromkeys(found) if len(text.split()) > 3)
    return [text for text in said if not _NO_CONTENT.match(text) and not _ONLY_GREEN.match(text)]


def explanation_in(text: str, limit: int) -> str:
    """What Claude explains in passing, between two tool calls, without what it will do next."""
    said = whole_sentences(text.partition("\n\n")[0])
    long = (s for s in said if len(s.split()) >= _WORDS_THAT_EXPLAIN)
    return fitting((s for s in long if not _NARRATION.search(s)), limit)


def cause_in(text: str) -> str:
    """The cause of a fault, where a reply says that it has found one."""
    paragraphs = Markdown(text[:_READ]).paragraphs()
    for at, paragraph in enumerate(paragraphs):
        if _CAUSE.search(paragraph):
            return explanation_in(" ".join(paragraphs[at : at + 2]).rstrip(":"), GIST_LIMIT)
    return ""
