"""Cutting short, whole passages out of prompts, replies and plans."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from strata_tui.documents.markdown import BULLET, HEADING, RULE, Markdown
from strata_tui.documents.regex import regex
from strata_tui.documents.text import clip, one_line, sentences, stopped, without_emphasis
from strata_tui.model.draft import Entry, Part
from strata_tui.model.session import Event

LINE_LIMIT = 200
_EXCERPT_LIMIT = 1_500
_GAP = "[…]"
_LINK = regex(r"(?<![\w\]])\[([^\[\]@/]{1,200}|[\w./-]{1,200})\]\([^()\s]{1,400}\)")
_DECORATION = regex(r"^[\s•→-]+(?=\S)")
# The box in which an output style has Claude explain something by the way.
_ASIDE = regex(r"(?ms)^`?★[^\n]*─.*?^`?─{5,}`?$")


def tidy(text: str, limit: int = LINE_LIMIT) -> str:
    """One plain line."""
    plain = _LINK.sub(r"\1", without_emphasis(one_line(text[: limit * 10])))
    plain = plain if plain.startswith("--") else _DECORATION.sub("", plain)
    return clip(plain.rstrip(" :"), limit)


def fitting(parts: Iterable[str], limit: int = LINE_LIMIT) -> str:
    """As many of the sentences as fit whole, on one line."""
    kept = ""
    for part in parts:
        if kept and len(kept) + len(part) + 2 > limit:
            break
        kept = f"{stopped(kept)} {part}" if kept else part
    return clip(kept.rstrip(":"), limit)


def opening(text: str, limit: int = LINE_LIMIT) -> str:
    """The first sentences of some Markdown. A mark stands for the code and tables left out."""
    kept: list[str] = []
    for sentence in _sentences_in(Markdown(_ASIDE.sub("", text[: limit * 20])), limit * 3):
        if kept and len(" ".join([*kept, sentence])) > limit:
            break
        kept += [sentence] if sentence != _GAP or kept[-1:] not in ([], [_GAP]) else []
    while kept[1:] and kept[-1].endswith((":", _GAP)):
        kept.pop()
    *first, last = kept or [""]
    ended = [each if each == _GAP else stopped(each) for each in first]
    return clip(" ".join([*ended, f"{last} {_GAP}" if last.endswith(":") else last]), limit * 2)


def _sentences_in(page: Markdown, limit: int) -> Iterator[str]:
    paragraph = ""
    for line, is_prose in zip([*page.lines, ""], [*page.is_prose, True], strict=False):
        is_text = is_prose and not line.lstrip().startswith("|")
        item, heading = BULLET.match(line), HEADING.match(line)
        if paragraph and (item or heading or not is_text or not line.strip()):
            yield from sentences(tidy(paragraph, limit) + ":" * paragraph.rstrip("*").endswith(":"))
            paragraph = ""
        if not is_text:
            yield _GAP
        elif not heading and not RULE.match(line):
            paragraph = f"{paragraph} {item[3] if item else line}".strip()


def cited(
    part: Part, text: str, event: Event, what: str, excerpt: str, ticked: bool = True
) -> Entry:
    """An entry that can show the turn it came from."""
    when = f", {event.time.astimezone():%H:%M}" if event.time else ""
    source = f"{what} (turn {max(event.turn, 1)}{when})"
    return Entry(part, text, {}, ticked, source, excerpt[:_EXCERPT_LIMIT])


def doubted(entry: Entry, why: str) -> Entry:
    """The entry, unticked if there is a reason to doubt it."""
    entry.doubt, entry.ticked = why, entry.ticked and not why
    return entry


def quoted(part: Part, passage: str, event: Event, speaker: str, around: str) -> Entry:
    """A passage that the person may keep. Its excerpt is the part of `around` where it stands."""
    start = max(around.find(passage[:30]) - _EXCERPT_LIMIT // 2, 0)
    entry = cited(part, f"“{passage}”", event, speaker, around[start:], ticked=False)
    entry.quote = passage
    return entry
