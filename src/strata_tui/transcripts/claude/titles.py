"""A session's name, which the client writes wherever the transcript happens to end."""

from __future__ import annotations

from msgspec import Struct

from strata_tui.transcripts.claude.prompts import is_command
from strata_tui.transcripts.claude.records import Record, text_in


class Titles(Struct):
    """The last name that the person gave, and the last that the model did."""

    custom: str = ""
    generated: str = ""
    # `/clear` opens a transcript with the names of the session before, and later repeats them.
    carried: tuple[str, ...] = ()
    has_begun: bool = False

    @property
    def own(self) -> str:
        """The best that is about this session."""
        return next((t for t in (self.custom, self.generated) if t and t not in self.carried), "")

    def wants(self, line: bytes) -> bool:
        """Whether a line may change anything."""
        if not self.has_begun or b'Title"' in line:
            return True
        return bool(self.carried) and b"/rename<" in line

    def take(self, record: Record) -> None:
        """Note the next record."""
        self.custom = record.custom_title or self.custom
        self.generated = record.ai_title or self.generated
        if (self.has_begun and not self.carried) or record.is_meta:
            return
        if _is_command(record, "/rename"):
            self.carried = tuple(title for title in self.carried if title != self.custom)
        elif not self.has_begun and _is_command(record, "/clear"):
            self.carried = tuple(filter(None, (self.custom, self.generated)))
            self.has_begun = True
        self.has_begun |= record.type in ("user", "assistant")


def _is_command(record: Record, name: str) -> bool:
    is_filed = record.type in ("user", "system")
    return is_filed and is_command(text_in(record.blocks()) or text_in(record.content), name)
