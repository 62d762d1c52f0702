"""The date and the open steps of a handoff that follows no template."""

from __future__ import annotations

from datetime import date

from strata_tui.documents.dates import date_order, find_date
from strata_tui.documents.fields import says_nothing, split_label
from strata_tui.documents.markdown import BULLET, Markdown, Section, is_filler, tables
from strata_tui.documents.regex import regex
from strata_tui.documents.text import clip, fold, without_emphasis

# Best first: what to do next, then what is merely left.
_CUES = (
    regex(
        r"\bnext\b(?: \w+){0,3} (?:steps?|actions?|tasks?|work|moves?|priorit|items?|things?)"
        r"|\bwhat (?:\w+ ){0,3}(?:next|first)\b|\b(?:up|do) next\b|\bnext up\b|^next$|\bpick up\b"
        r"|\bresume (?:here|point)|\bimmediate (?:action|task|priorit)|\bdo (?:this|these) first\b"
        r"|\b(?:recommended|suggested) next\b|\b(?:where to|continue from) (?:start|resume|here)\b"
        r"|\bprochaines? (?:etape|action)|\b(?:proximos?|siguientes?) pas+os?|\bnachsten? schritt"
        r"|先做|下一步|后续|接下来|次の|次に"
    ),
    regex(
        r"\bto ?dos?\b|\b(?:outstanding|remaining|unfinished|pending|open) (?:\w+ )?"
        r"(?:work|tasks?|items?|steps?|actions?|threads?)|^(?:outstanding|remaining|pending)$"
        r"|\bwhat (?:\w+ )?(?:left|remains)\b|\bnext session\b|\baction items\b|\bfollow ups?\b"
        r"|\ba faire\b|\bpendientes?\b|待办|待辦|未完成"
    ),
)
_NOT_STEPS = regex(r"\b(?:not|never|don t|avoid|done|completed|prompt|note)s?\b")
_NOT_YET = regex(r"(?:what (?:\w+ )?)?not (?:yet )?(?:done|finished|started)(?: yet)?")
_DONE = regex(r"~~|<(?:s|del)>|[✅✔☑]|\[?DONE\b|\[[-~]\]")
_GIVEN_UP = (
    r"(?:cancell?ed|dropped|abandoned|obsolete|superseded|descoped|won['’]?t ?(?:do|fix)"
    r"|no longer needed)"
)
# The word has to stand as a verdict on the row: "Refund cancelled orders" is a step.
_CANCELLED = regex(
    rf"(?:^\W*|[(\[]|\s[-–—→]+\s\W*)(?:(?i:{_GIVEN_UP})(?=\.?$|[:)\]]|\s[-–—(]|\s(?:on )?\d{{4}}-)"
    r"|(?:CANCELL?ED|DROPPED|ABANDONED)[,.;])"
)
_NUMBERING = regex(r"^\W{0,3}\d{1,2}[.)]\s+")
_DATE_LABEL = regex(r"\b(?:date|updated?|written|as of|jour|generated)\b")
_HEADER_LINES = 15
_STEP_LIMIT = 300
# Each try reads the whole page.
_MOST_BLOCKS_TRIED = 200


def newest_date(page: Markdown, changed: date) -> tuple[date | None, str]:
    """The last day that a heading or an "updated" line names, or why that is unclear.

    A day after the file's last change is a deadline, not its date.
    """
    order = date_order("\n".join(page.lines))
    texts = [title for _, _, title in page.headings() if _cue_rank(title) == len(_CUES)]
    opening = page.lines[:_HEADER_LINES]
    texts += [line for line in opening if _DATE_LABEL.search(fold(line[:40]))]
    found = [find_date(text, order) for text in texts]
    newest = max((each.day for each in found if each.day and each.day <= changed), default=None)
    return newest, "" if newest else next((each.problem for each in found if each.problem), "")


def loose_steps(page: Markdown) -> list[str]:
    """The open steps. In a log that only grows, those of its newest entry."""
    sections = page.sections()
    start, end = _newest_entry(page, sections)
    blocks = [*(s for s in sections if s.level > 1 or s is not sections[0]), *_label_blocks(page)]
    candidates = [(_cue_rank(block.title), block) for block in blocks]
    candidates = [each for each in candidates if each[0] < len(_CUES)]
    current = [each for each in candidates if start <= each[1].start < end]
    best_first = sorted(current or candidates, key=lambda each: (each[0], each[1].start))
    for _, block in best_first[:_MOST_BLOCKS_TRIED]:
        if (current or not _is_in_dated(block, sections)) and (steps := _steps_in(page, block)):
            return steps
    return []


def _cue_rank(title: str) -> int:
    words = fold(title).lstrip("0123456789 ")
    if _NOT_YET.fullmatch(words):
        return len(_CUES) - 1
    if len(words) > 60 or _NOT_STEPS.search(fold(title.partition("(")[0])):
        return len(_CUES)
    return next((rank for rank, cue in enumerate(_CUES) if cue.search(words)), len(_CUES))


def _newest_entry(page: Markdown, sections: list[Section]) -> tuple[int, int]:
    """Its lines; those of the whole page where that is no log."""
    dated = [(day, section) for section in sections if (day := find_date(section.title).day)]
    if len(dated) < 2:
        return 0, len(page.lines)
    last_day = max(day for day, _ in dated)
    newest = [section for day, section in dated if day == last_day]
    entry = newest[-1] if dated[0][0] < dated[-1][0] else newest[0]
    # Some logs put an entry's sections on the level of its own heading.
    return entry.start, next((s.start for _, s in dated if s.start > entry.start), len(page.lines))


def _is_in_dated(block: Section, sections: list[Section]) -> bool:
    around = (s for s in sections[1:] if s.start <= block.start < s.end)
    return any(find_date(section.title).day for section in around)


def _label_blocks(page: Markdown) -> list[Section]:
    """Lines like `**Next:**` with the list below them, as sections of level 0."""
    blocks = []
    for start, line in page.prose():
        label = None if line[:1].isspace() else split_label(line.removeprefix("- "))
        if label and _cue_rank(label[0]) < len(_CUES):
            end = start + 1
            while end < len(page.lines) and _is_under_label(page.lines[end], line):
                end += 1
            blocks.append(Section(0, label[0], start, end))
    return blocks


def _is_under_label(line: str, label_line: str) -> bool:
    return line[:1] in ("", " ", "\t") or bool(BULLET.match(line) and label_line[0] != "-")


def is_over(row: str) -> bool:
    """Whether a row says of itself that it is done or cancelled."""
    return bool(_DONE.match(row) or _CANCELLED.search(without_emphasis(row)))


def _steps_in(page: Markdown, block: Section) -> list[str]:
    start, end = block.start + 1, block.end
    inner = page.sections(start, end)
    numbered = [s.title for s in inner if s.level == inner[0].level and _NUMBERING.match(s.title)]
    finished = [s for s in inner if is_over(s.title) or _NOT_STEPS.search(fold(s.title))]
    bullets = [
        bullet
        for bullet in page.bullets(start, end)
        if not any(s.start < bullet.start < s.end for s in finished)
    ]
    label = split_label(page.lines[block.start].removeprefix("- ")) if not block.level else None
    if numbered or bullets:
        texts = numbered or [bullet.text for bullet in bullets if not bullet.done]
    elif label:
        texts = [label[1]]
    else:
        rows = [c for table in tables(page) for n, c in table.rows.items() if start <= n < end]
        cells = [max(row, key=len) for row in rows if not any(map(is_over, row))]
        texts = cells or [section.title for section in inner] or page.paragraphs(start, end)[:1]
    texts = [without_emphasis(_NUMBERING.sub("", text)).strip() for text in texts]
    open_ones = (t for t in texts if not (is_over(t) or says_nothing(t) or is_filler(t)))
    return [clip(text, _STEP_LIMIT) for text in open_ones]
