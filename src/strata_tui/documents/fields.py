"""Labelled values, whether the label is bold, italic, bulleted, plain or a heading."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from strata_tui.documents.markdown import BULLET, HEADING, Markdown, is_filler
from strata_tui.documents.regex import regex
from strata_tui.documents.text import fold, inert, unescaped

_MARKED_LABEL = regex(r"(\*\*|__|\*|_)([^*_:：]{1,60}?)\s?(?:[:：]\s?\1|\1\s?[:：]|\1$)\s*(.*)")
_PLAIN_LABEL = regex(r"()([^\W\d][^:：*`]{0,40}?)\s?(?::(?:\s+|$)|：)(.*)")
_LEAD_IN = regex(r"\*\*([^*]{1,60})[.?]\*\*\s*(.*)")
_BETWEEN_LABELS = regex(r"\s·\s(?=\*\*[^*]{1,30}:\*\*)")
_CONFLICT_MARKS = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")
_NOTHING = frozenset(
    {"", "none", "n a", "nothing", "aucun", "aucune", "rien", "neant"}
    | {
        f"{word} {when}"
        for word in ("none", "nothing")
        for when in ("yet", "so far", "this session")
    }
)
_PLACEHOLDER = regex(r"[*_]?\((?:empty|vide)\b[^()]*\)[*_]?|<[^<>= ]* [^<>=]*>", re.IGNORECASE)

Fields = dict[str, list[str]]


class Labels:
    """The spellings of a format's labels, each mapped to the name that we use."""

    def __init__(self, spellings: Mapping[str, str]) -> None:
        """`spellings` maps a name to its labels, separated by `|`."""
        self._names = {
            fold(label): name for name, labels in spellings.items() for label in labels.split("|")
        }

    def name_of(self, label: str) -> str | None:
        """The name for a label, ignoring its numbering and any remark in brackets."""
        key = fold(label.partition("(")[0]).lstrip("0123456789 ")
        return self._names.get(key) or self._names.get(key.removesuffix("s"))


def split_label(text: str) -> tuple[str, str, bool] | None:
    """A line's label, its value, and whether the label was emphasised."""
    match = _MARKED_LABEL.match(text) or _PLAIN_LABEL.match(text)
    return (match[2], match[3].strip(), bool(match[1])) if match else None


def read_fields(page: Markdown, labels: Labels, start: int = 0, end: int | None = None) -> Fields:
    """The values under each known label: one for the label's line, and one for each bullet."""
    reader = _FieldReader(labels)
    for _, line in page.prose(start, end):
        reader.read(line)
    return {
        name: [unescaped(value) for value in found if not says_nothing(value)]
        for name, found in reader.fields.items()
    }


class _FieldReader:
    def __init__(self, labels: Labels) -> None:
        self.fields: Fields = {}
        self._labels = labels
        self._values: list[str] | None = None
        # The level of the heading that is the open label; deeper ones only group its values.
        self._level = 0
        # Under a heading or a bare label, a bullet is a value even if it looks like a label.
        self._in_list = False
        self._is_labelled_row = False
        self._continues = False

    def read(self, line: str) -> None:
        if is_filler(line) or line.startswith(_CONFLICT_MARKS):
            self._continues = False
        elif heading := HEADING.match(line):
            name, level = self._labels.name_of(heading[2]), len(heading[1])
            if name or not 1 < self._level < level:
                self._open(name, level=level if name else 0)
            self._continues = False
        else:
            for part in _BETWEEN_LABELS.split(line):
                self._read_text(part, BULLET.match(part))

    def _open(self, name: str | None, value: str = "", level: int = 0, row: bool = False) -> None:
        self._values = self.fields.setdefault(name, []) if name else None
        if self._values is not None and value:
            self._values.append(value)
        self._level, self._continues, self._is_labelled_row = (
            level,
            bool(value),
            row and bool(value),
        )
        self._in_list = bool(name) and not row and not value

    def _read_text(self, line: str, bullet: re.Match[str] | None) -> None:
        text = bullet[3].strip() if bullet else line.strip().removeprefix("> ")
        is_nested = len(bullet[1].expandtabs()) > 1 if bullet else False
        label = None if bullet and self._in_list else split_label(text)
        lead = None if bullet else _LEAD_IN.match(text)
        if lead and self._labels.name_of(lead[1]):
            label = lead[1], lead[2], True
        name = self._labels.name_of(label[0]) if label else None
        if label and name:
            self._open(name, label[1], row=bool(bullet))
        elif label and self._level and label[2] and not label[1]:
            self._continues = False
        elif label and not is_nested and (label[2] or (bullet and self._is_labelled_row)):
            self._open(None)
        elif self._values is None or (bullet and bullet[2] in ("x", "X")):
            self._continues = False
        elif self._values and (self._in_list and is_nested if bullet else self._continues):
            self._values[-1] += f"; {text}" if bullet else f" {text}"
        else:
            self._values.append(text)
            self._continues = True


def says_nothing(value: str) -> bool:
    """Whether a value is a way to say that there is none, or a template's placeholder."""
    if _PLACEHOLDER.fullmatch(value):
        return True
    return len(value) < 24 and fold(value) in _NOTHING and (value.isascii() or value in "—–…")


def field_lines(label: str, values: Sequence[str], always_list: bool = False) -> list[str]:
    """A bold label with its value beside it, or its values as a list. Nothing if it has none."""
    if len(values) == 1 and not always_list:
        return [f"**{label}:** {inert(values[0])}"]
    return [f"**{label}:**", *bullet_lines(values)] if values else []


def bullet_lines(values: Iterable[str], marker: str = "-") -> list[str]:
    return [f"{marker} {inert(value)}" for value in values]


def section_lines(heading: str, lines: Sequence[str]) -> list[str]:
    """A heading, after a blank line, with its lines. Nothing if it has none."""
    return ["", heading, *lines] if lines else []
