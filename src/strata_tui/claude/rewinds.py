"""Finding the turns that a rewind abandoned, which stay in the transcript.

Walking back from the last record would also drop parallel tool calls, and everything behind
a parent that points at nothing. So a branch is abandoned only when a later prompt was typed
at the very same point of the conversation.
"""

from __future__ import annotations

from strata_tui.claude.records import Record, as_text


class Lineage:
    """The records' parents, in file order."""

    def __init__(self) -> None:
        self._parents: dict[str, str] = {}
        # The message that each record follows, looking through the records in between.
        self._follows: dict[str, str | None] = {}
        self._messages: set[str] = set()
        self._prompt_after: dict[str, str] = {}
        self._replaced: set[str] = set()

    def add(self, record: Record) -> None:
        """Note a record. One that is written again keeps its first place."""
        uuid = as_text(record.uuid)
        if uuid in self._parents:
            return
        parent = as_text(record.parent_uuid) or as_text(record.logical_parent_uuid)
        self._parents[uuid] = parent
        if record.type in ("user", "assistant"):
            self._messages.add(uuid)
        if parent in self._messages or (not parent and record.type != "system"):
            self._follows[uuid] = parent
        else:
            self._follows[uuid] = self._follows.get(parent)

    def add_prompt(self, uuid: str) -> None:
        """Note that a record is something that the person typed."""
        point = self._follows.get(uuid)
        if point is None:
            return
        if earlier := self._prompt_after.get(point):
            self._replaced.add(earlier)
        self._prompt_after[point] = uuid

    def abandoned(self) -> set[str]:
        """The replaced prompts and all that followed from them."""
        found = set(self._replaced)
        for uuid, parent in self._parents.items() if found else ():
            if parent in found:
                found.add(uuid)
        # A transcript whose records have no parents at all is one line, not many rewinds.
        return found if any(self._parents.values()) else set()
