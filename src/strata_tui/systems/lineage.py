"""The comment by which a session or a handoff names the lists of steps that it took over."""

from __future__ import annotations

from collections.abc import Iterable

from strata_tui.documents.markdown import Markdown
from strata_tui.documents.regex import regex
from strata_tui.documents.sameness import wording
from strata_tui.documents.text import short_digest
from strata_tui.model.item import Descent

_COMMENT = regex(r"<!-- steps ([0-9a-f]{10})(?: after((?: [0-9a-f]{10})+))? -->")
_SEAL = 4


def name_for(*about: object) -> str:
    """A name for a list of steps, the same on every machine."""
    return short_digest(ascii(about).encode(), 10)


def _seal(steps: Iterable[str]) -> str:
    return name_for(sorted(set(map(wording, steps))))[:_SEAL]


def descent_of(steps: Iterable[str], after: Iterable[str], *work: object) -> Descent:
    """A new list's. Its name ends in a digest of the steps, so that a later edit shows."""
    seal, parents = _seal(steps), tuple(after)
    return Descent(name_for(seal, parents, work)[:-_SEAL] + seal, parents)


def is_as_written(descent: Descent, steps: Iterable[str]) -> bool:
    """Whether these are the steps that it was written with."""
    return descent.name.endswith(_seal(steps))


def comment_for(descent: Descent) -> str:
    after = f" after {' '.join(descent.after)}" if descent.after else ""
    return f"<!-- steps {descent.name}{after} -->"


def is_comment(line: str) -> bool:
    return bool(_COMMENT.fullmatch(line.strip()))


def descents_in(lines: Iterable[str]) -> tuple[Descent, ...]:
    """A text has several where git merged two into one."""
    found = (_COMMENT.fullmatch(line.strip()) for line in lines if "<!--" in line)
    return tuple(Descent(match[1], tuple((match[2] or "").split())) for match in found if match)


def with_descent(text: str, descent: Descent) -> str:
    """A handoff with this comment in place of its own, or else below its opening lines."""
    page = Markdown(text)
    title = next((number for number, _, _ in page.headings()), len(page.lines) - 1)
    below = range(title + 1, len(page.lines))
    end = next((n for n in below if page.lines[n].strip()[:1] in ("", "#")), len(page.lines))
    at = next((number for number, line in enumerate(page.lines) if is_comment(line)), end)
    rest = (line for line in page.lines[at:] if not is_comment(line))
    return "\n".join([*page.lines[:at], comment_for(descent), *rest])
