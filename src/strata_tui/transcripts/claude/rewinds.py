"""Finding the turns that a rewind abandoned, which stay in the transcript.

Walking back from the last record would also drop parallel tool calls, and everything behind
a parent that points at nothing. So a branch is abandoned only when a later prompt was typed
at the very same point of the conversation.
"""

from __future__ import annotations

from msgspec import Struct

from strata_tui.transcripts.claude.records import Record


class Lineage(Struct):
    """The records' parents, in file order."""

    parents: dict[str, str] = {}
    # For each record that is no message, the message that it follows.
    asides: dict[str, str | None] = {}
    prompt_after: dict[str, str] = {}
    replaced: set[str] = set()

    def add(self, record: Record) -> bool:
        """Note a record, and say whether it is new. One written again keeps its first place."""
        if record.uuid in self.parents:
            return False
        parent = record.parent_uuid or record.logical_parent_uuid or ""
        if record.type not in ("user", "assistant"):
            is_adrift = not parent and record.type == "system"
            self.asides[record.uuid] = None if is_adrift else self._message_at(parent)
        self.parents[record.uuid] = parent
        return True

    def _message_at(self, parent: str) -> str | None:
        """Looking through the records in between. Empty at the start, `None` where unknown."""
        if parent in self.asides:
            return self.asides[parent]
        return parent if not parent or parent in self.parents else None

    def add_prompt(self, uuid: str) -> None:
        """Note that the record just added is something that the person typed."""
        point = self._message_at(self.parents[uuid]) if uuid else None
        if point is None:
            return
        if earlier := self.prompt_after.get(point):
            self.replaced.add(earlier)
        self.prompt_after[point] = uuid

    def abandoned(self) -> set[str]:
        """The replaced prompts and all that followed from them."""
        found = set(self.replaced)
        for uuid, parent in self.parents.items() if found else ():
            if parent in found:
                found.add(uuid)
        # A transcript whose records have no parents at all is one line, not many rewinds.
        return found if any(self.parents.values()) else set()
