"""Labelled values, whether the label is bold, italic, bulleted, plain or a heading."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from strata_tui.documents.markdown import BULLET, HEADING, Markdown, is_filler
from strata_tui.documents.text import fold, inert, unescaped

_MARKED_LABEL = re.compile(
    r"(\*\*|__|\*|_)([^*_:：]{1,60}?)\s?(?:[:：]\s?\1|\1\s?[:：]|\1$)\s*(.*)"
)
_PLAIN_LABEL = re.compile(r"()([^\W\d][^:：*`]{0,40}?)\s?[:：](?:\s+|$)(.*)")
_NOTHING = frozenset({"", "none", "n a", "nothing", "aucun", "aucune", "rien", "neant"})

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
    fields: Fields = {}
    values: list[str] | None = None
    # Under a heading or a bare label, a bullet is a value even if it looks like a label.
    in_list = continues = False
    for _, line in page.prose(start, end):
        heading, bullet = HEADING.match(line), BULLET.match(line)
        text = bullet[3].strip() if bullet else line.strip()
        label = None if heading or (bullet and in_list) else split_label(text)
        name = labels.name_of(heading[2] if heading else label[0] if label else "")
        if is_filler(line):
            continues = False
        elif name:
            values = fields.setdefault(name, [])
            values += [label[1]] if label and label[1] else []
            continues = bool(label and label[1])
            in_list = not bullet and not continues
        elif (
            heading
            or (label and label[2] and not (bullet and bullet[1]) and not in_list)
            or (label and label[2] and not bullet)
        ):
            values, in_list = None, False
        elif values is None or (bullet and bullet[2] in ("x", "X")):
            continues = False
        elif values and (continues if not bullet else in_list and len(bullet[1]) > 1):
            values[-1] += f"; {text}" if bullet else f" {text}"
        else:
            values.append(text)
            continues = True
    return {
        name: [unescaped(value) for value in found if not says_nothing(value)]
        for name, found in fields.items()
    }


def says_nothing(value: str) -> bool:
    """Whether a value is a way to say that there is none."""
    return len(value) < 12 and fold(value) in _NOTHING and (value.isascii() or value in "—–…")


def field_lines(label: str, values: Sequence[str], always_list: bool = False) -> list[str]:
    """A bold label with its value beside it, or its values as a list. Nothing if it has none."""
    if len(values) == 1 and not always_list:
        return [f"**{label}:** {inert(values[0])}"]
    return [f"**{label}:**", *bullet_lines(values)] if values else []


def bullet_lines(values: Iterable[str], marker: str = "-") -> list[str]:
    """One list row for each value."""
    return [f"{marker} {inert(value)}" for value in values]


def section_lines(heading: str, lines: Sequence[str]) -> list[str]:
    """A heading, after a blank line, with its lines. Nothing if it has none."""
    return ["", heading, *lines] if lines else []
