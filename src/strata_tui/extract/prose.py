"""Cutting short, whole statements out of prompts, replies and plans."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from strata_tui.documents.markdown import BULLET, Bullet, Markdown
from strata_tui.documents.regex import regex
from strata_tui.documents.text import clip, one_line, sentences, stopped, without_emphasis
from strata_tui.model.draft import Entry, Part
from strata_tui.model.session import Event

LINE_LIMIT = 200
_EXCERPT_LIMIT = 1_500
_LINK = regex(r"(?<![\w\]])\[([^\[\]@/]{1,200}|[\w./-]{1,200})\]\([^()\s]{1,400}\)")
_DECORATION = regex(r"^[\s✅✓✔☑🎉❌⚠\ufe0f•→-]+(?=\S)|[\s✅✓✔🎉]{1,8}$")
_TITLE_LINE = regex(
    r"#{1,6}\s+(.+)|(?:\d+\.\s+)?\*\*([^*]{2,60})\*\*:?|(?:\d+\.\s+)?([A-ZÀ-Ý][^.:`]{2,50}):"
)


def tidy(text: str, limit: int = LINE_LIMIT) -> str:
    """One plain line."""
    plain = _LINK.sub(r"\1", without_emphasis(one_line(text[: limit * 10])))
    plain = plain if plain.startswith("--") else _DECORATION.sub("", plain)
    return clip(plain.rstrip(" :"), limit)


def whole_sentences(text: str) -> list[str]:
    """A paragraph's sentences, without one that only leads in to a list or to code."""
    found = sentences(tidy(text, 2_000))
    return found[:-1] if text.rstrip("* ").endswith(":") else found


def fitting(parts: Iterable[str], limit: int = LINE_LIMIT) -> str:
    """As many of the sentences as fit whole, on one line."""
    kept = ""
    for part in parts:
        if kept and len(kept) + len(part) + 2 > limit:
            break
        kept = f"{stopped(kept)} {part}" if kept else part
    return clip(kept, limit)


def opening(text: str, limit: int = LINE_LIMIT) -> str:
    """The start of a paragraph."""
    return fitting(whole_sentences(text) or [tidy(text, limit)], limit)


def bullet_text(bullet: Bullet, limit: int = LINE_LIMIT) -> str:
    """A list item; one that only introduces its nested items gets them too."""
    text = bullet.text
    if bullet.children and (text.rstrip("*").endswith(":") or len(tidy(text).split()) < 5):
        text = f"{tidy(text)}: {'; '.join(child.rstrip(':') for child in bullet.children)}"
    return opening(text, limit)


def titled_parts(page: Markdown) -> Iterator[tuple[str, int, int]]:
    """Each title with the lines under it. Models also write titles as bold or `Title:` lines."""
    titles = [
        (number, tidy(match[1] or match[2] or match[3]))
        for number, line in page.prose()
        if (match := _TITLE_LINE.fullmatch(line.rstrip()))
    ]
    for (start, title), end in zip(titles, [*(n for n, _ in titles[1:]), None], strict=False):
        yield title, start + 1, len(page.lines) if end is None else end


def points_in(page: Markdown, start: int, end: int) -> list[str]:
    """The list items between two lines, or else the start of the first paragraph."""
    bullets = [bullet for bullet in page.bullets(start, end) if not bullet.done]
    if bullets:
        return [bullet_text(bullet) for bullet in bullets]
    lines = (line for _, line in page.prose(start, end) if not BULLET.match(line))
    first = "\n".join(line.strip() for line in lines).strip().partition("\n\n")[0]
    return [opening(first)] if first and first[0] not in "|>" else []


def cited(
    part: Part, text: str, event: Event, what: str, excerpt: str, ticked: bool = True
) -> Entry:
    """An entry that can show the turn it came from."""
    when = f", {event.time.astimezone():%H:%M}" if event.time else ""
    source = f"{what} (turn {max(event.turn, 1)}{when})"
    return Entry(part, text, {}, ticked, source, excerpt[:_EXCERPT_LIMIT])
