"""Text that was wrapped by hand, read as if each value stood on one line."""

from __future__ import annotations

from strata_tui.documents.fields import Labels, split_label
from strata_tui.documents.markdown import BULLET, HEADING, Markdown, is_filler
from strata_tui.documents.regex import regex

# A table, HTML, a conflict mark, or a line that is all bold.
_STANDS_ALONE = regex(r"\s*(?:\||</?(?:details|summary)|[<=]{7}|\*\*[^*]+\*\*\s*(?:\(.*\))?\s*$)")
_DATED = regex(r"\W{0,3}\d{4}-\d\d-\d\d\W*\s[|—–-]\s|\W{0,3}\d{4}-\d\d-\d\d\W{0,3}:")
_FULL_LINE = 60
_LONGEST_LABEL = 3


class Unwrapped(Markdown):
    """A page whose wrapped lines are joined to their first, and so are no prose of their own.

    Every line keeps its number.
    """

    def __init__(self, text: str, labels: Labels, body_start: int = 0) -> None:
        super().__init__(text, body_start)
        self.joined: set[int] = set()
        rests: dict[int, list[str]] = {}
        first, above = -1, ""
        for number, line in enumerate(self.lines):
            if not self.is_prose[number] or _is_apart(line):
                first = -1
            elif first >= 0 and _continues(line, above, self.lines[first], labels):
                rests.setdefault(first, []).append(line.strip().removeprefix("> "))
                self.is_prose[number] = False
                self.joined.add(number)
            else:
                first = number
            above = line
        for first, rest in rests.items():
            self.lines[first] = " ".join([self.lines[first].rstrip(), *rest])

    def wrapped_end(self, end: int) -> int:
        """`end`, moved on over the lines that were joined to the one before it."""
        while end in self.joined:
            end += 1
        return end


def unwrapped(text: str, body_start: int = 0) -> str:
    """The same as text, in which the joined lines are empty."""
    page = Unwrapped(text, Labels({}), body_start)
    return "\n".join(line * (n not in page.joined) for n, line in enumerate(page.lines))


def _is_apart(line: str) -> bool:
    return is_filler(line.removeprefix(">")) or bool(
        HEADING.match(line) or _STANDS_ALONE.match(line)
    )


def _continues(line: str, above: str, first: str, labels: Labels) -> bool:
    if line.lstrip().startswith(">") != first.lstrip().startswith(">"):
        return False
    line = line.removeprefix("> ")
    if BULLET.match(line) or _DATED.match(line) or line.count(" | ") > 1 or "-|-" in line:
        return False
    label = split_label(line.strip())
    if label is None:
        # A lead-in such as `**What it showed.**` opens a value, unless a sentence is under way.
        return not line.lstrip().startswith("**") or _was_cut(above)
    row = BULLET.match(first)
    opener = split_label(row[3] if row else first.strip())
    if label[2]:
        return False
    is_known, is_lower = bool(labels.name_of(label[0])), label[0][0].islower()
    if is_lower and (not opener[0][0].islower() if opener else not is_known):
        # "…the server said / error: refused" is one sentence.
        return not _ends_sentence(above)
    if not is_known and len(label[0].split()) > _LONGEST_LABEL:
        return True
    is_other_style = not is_known or bool(opener and opener[2])
    return is_other_style and _was_cut(above)


def _ends_sentence(line: str) -> bool:
    return line.rstrip("*_) ").endswith((".", "!", "?", "。"))


def _was_cut(line: str) -> bool:
    return len(line) >= _FULL_LINE and not _ends_sentence(line)
