"""Memento's list rows: a point, with its details as nested bullets."""

from __future__ import annotations

import re

from strata_tui.documents.fields import Labels, says_nothing, split_label
from strata_tui.documents.markdown import Bullet, Markdown
from strata_tui.documents.regex import regex
from strata_tui.documents.text import inert, without_emphasis
from strata_tui.model.draft import Entry, Part
from strata_tui.systems.handoffs import section_of

NAME = "memento"
_SPELLINGS = {
    "why": "Reasoning|Why it failed|Why|Reason|Rationale|Raisonnement|Raison|Pourquoi",
    "alternatives": "Alternatives considered|Alternatives|Alternatives envisagées",
    "instead": "Do instead|Instead|À la place",
    "revisit_when": "Revisit when|Revisit|Revisit if|À revoir quand|Revoir quand|À revoir",
}
_DETAILS = Labels(_SPELLINGS)
_REVISIT_IN_LINE = regex(
    r"(.+?)(?:\s[—–-]\s|[;,.]\s|\s(?=\())(\()?[*_]*(?:revisit(?: when)?|(?:à )?revoir quand)"
    r"\b[*_]*\s?:?[*_]*\s*(.+)",
    re.IGNORECASE,
)


def rows_in(page: Markdown, name: str) -> list[Bullet]:
    """The rows of a part, without those that say "none"."""
    section = section_of(page, name)
    bullets = page.bullets(section.start + 1, section.end) if section else []
    return [bullet for bullet in bullets if not says_nothing(bullet.text)]


def entry_of(bullet: Bullet, part: Part) -> Entry:
    """A row as plain words, with the details that it gives in either way."""
    text, details = without_emphasis(bullet.text), {}
    if part is Part.DEBT and (match := _REVISIT_IN_LINE.fullmatch(text)):
        text, details["revisit_when"] = match[1], match[3].removesuffix(")" if match[2] else "")
    for child in bullet.children:
        label = split_label(child)
        if label and (name := _DETAILS.name_of(label[0])):
            details[name] = label[1]
    return Entry(part, text, {name: v for name, v in details.items() if not says_nothing(v)})


def row_lines(entry: Entry) -> list[str]:
    """An entry as Memento's skill writes one."""
    text = inert(entry.text)
    lines = [
        f"- {text}" if "*" in text or text != entry.text or len(text) > 300 else f"- **{text}**"
    ]
    for name, spellings in _SPELLINGS.items():
        is_failure = name == "why" and entry.part is Part.DEAD_ENDS
        label = "Why it failed" if is_failure else spellings.partition("|")[0]
        lines += [f"  - *{label}*: {inert(entry.detail(name))}"] if entry.detail(name) else []
    return lines
