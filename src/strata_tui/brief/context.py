"""What the next session will be given, in order."""

from __future__ import annotations

import math
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.brief.build import build_brief
from strata_tui.claude.hook_settings import brief_hook_file
from strata_tui.documents.markdown import without_bullet
from strata_tui.documents.sameness import wording
from strata_tui.documents.word_breaks import terms_of
from strata_tui.host.files import text_or_nothing
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.memory import Memory
from strata_tui.systems.base import LoadedFile
from strata_tui.systems.limits import Gauge, Limit, usage_of

BRIEF = "strata-tui"
_ASCII_PER_TOKEN = 4
_OTHER_BYTES_PER_TOKEN = 3
# Shorter lines, such as headings, meet by chance.
_FEWEST_REPEATED_WORDS = 5

Line = tuple[int, str]


class RepeatedLine(Struct, frozen=True):
    """A line that an earlier entry has given the session already."""

    line: int
    text: str
    first_path: Path
    first_line: int


class ContextEntry(Struct, frozen=True):
    """One file, or our brief, whose `path` is the settings file that runs our hook."""

    path: Path
    loaded_by: str
    # Numbered as in the file. What the loader strips, such as comments, is in neither.
    lines: tuple[Line, ...]
    lost: tuple[Line, ...] = ()
    gauges: tuple[Gauge, ...] = ()
    repeats: tuple[RepeatedLine, ...] = ()

    @property
    def is_brief(self) -> bool:
        """Whether its text is made at the start of a session, and is in no file."""
        return self.loaded_by == BRIEF

    @property
    def text(self) -> str:
        """What reaches the model."""
        return "\n".join(line for _, line in self.lines)

    @property
    def chars(self) -> int:
        """The size of what reaches the model."""
        return len(self.text)

    @property
    def tokens(self) -> int:
        """An estimate: the model's tokenizer is not public."""
        return estimate_tokens(self.text)

    @property
    def first_cut_line(self) -> int | None:
        """The first line that does not reach the model."""
        return self.lost[0][0] if self.lost else None


def estimate_tokens(text: str) -> int:
    """Four ASCII characters to a token, and about one for each Chinese or Japanese character."""
    plain = len(text.encode("ascii", "ignore"))
    other = len(text.encode(errors="replace")) - plain
    return math.ceil(plain / _ASCII_PER_TOKEN + max(other, 0) / _OTHER_BYTES_PER_TOKEN)


def read_context(loader: MemoryLoader, memory: Memory) -> list[ContextEntry]:
    """Claude Code's own files, then each plugin's, then our brief if its hook is set up."""
    files = [file for system in loader.systems for file in system.loaded()]
    files.sort(key=lambda file: file.loaded_by != loader.systems.builtin.label)
    entries = [_entry(file, memory) for file in files]
    if path := brief_hook_file(loader.workspace):
        lines = build_brief(loader).text.rstrip("\n").split("\n")
        entries.append(ContextEntry(path, BRIEF, tuple(enumerate(lines, 1))))
    return _with_repeats([entry for entry in entries if entry.text.strip() or entry.lost])


def _entry(file: LoadedFile, memory: Memory) -> ContextEntry:
    usage = usage_of(file.limit or Limit(file.path), text_or_nothing(file.path), memory)
    return ContextEntry(file.path, file.loaded_by, usage.kept, usage.lost, usage.gauges)


def _with_repeats(entries: list[ContextEntry]) -> list[ContextEntry]:
    first: dict[str, tuple[Path, int]] = {}
    marked = []
    for entry in entries:
        keyed = [
            (number, line, wording(without_bullet(line)))
            for number, line in entry.lines
            if len(terms_of(line)) >= _FEWEST_REPEATED_WORDS
        ]
        repeats = tuple(
            RepeatedLine(n, line, *first[key]) for n, line, key in keyed if key in first
        )
        marked.append(replace(entry, repeats=repeats))
        for number, _, key in keyed:
            first.setdefault(key, (entry.path, number))
    return marked
