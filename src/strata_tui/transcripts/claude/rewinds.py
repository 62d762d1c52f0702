"""Finding the turns that a rewind abandoned, which stay in the transcript.

Walking back from the last record would also drop parallel tool calls, and everything behind
a parent that points at nothing. So a branch is abandoned only when a later prompt was typed
at the very same point of the conversation.

A second terminal does that too. Newer clients mark a rewind, which tells the two apart. With
older ones, a branch is taken back as soon as it goes on.
"""

from __future__ import annotations

from collections.abc import Set
from itertools import islice, takewhile

from msgspec import Struct

from strata_tui.transcripts.claude.records import Record

# The earliest client in which the mark was seen. Only its terminal writes one, and not the SDK.
_MARKS_REWINDS = (2, 1, 358)


class Lineage(Struct):
    """The records' parents, in file order."""

    parents: dict[str, str] = {}
    # For each record that is no message, the message that it follows.
    asides: dict[str, str | None] = {}
    prompt_after: dict[str, str] = {}
    # Each abandoned record, with the prompt that its branch starts from.
    branches: dict[str, str] = {}
    # The prompt whose place the latest one took, until the client marks that as a rewind.
    rival: str = ""

    def add(self, record: Record) -> bool:
        """Note a record, and say whether it is new. One written again keeps its first place."""
        if record.uuid in self.parents:
            return False
        parent = record.parent_uuid or record.logical_parent_uuid or ""
        if record.type in ("user", "assistant"):
            self._take_back(parent)
        else:
            is_adrift = not parent and record.type == "system"
            self.asides[record.uuid] = None if is_adrift else self._message_at(parent)
            if parent in self.branches:
                self.branches[record.uuid] = self.branches[parent]
        self.parents[record.uuid] = parent
        return True

    def _message_at(self, parent: str) -> str | None:
        """Looking through the records in between. Empty at the start, `None` where unknown."""
        if parent in self.asides:
            return self.asides[parent]
        return parent if not parent or parent in self.parents else None

    def add_prompt(self, record: Record) -> None:
        """Note that the record just added is something that the person typed."""
        self.rival = ""
        point = self._message_at(self.parents[record.uuid]) if record.uuid else None
        if point is None:
            return
        earlier, self.prompt_after[point] = self.prompt_after.get(point), record.uuid
        if earlier and record.entrypoint == "cli" and _version_of(record) >= _MARKS_REWINDS:
            self.rival = earlier
        elif earlier:
            self._abandon(earlier)

    def add_leaf(self, record: Record) -> None:
        """Note a record in which a client says where its conversation stands."""
        if record.explicit and self.rival:
            self._abandon(self.rival)
            self.rival = ""
        else:
            self._take_back(record.leaf_uuid)

    def _abandon(self, prompt: str) -> None:
        since = list(takewhile(prompt.__ne__, reversed(self.parents)))
        self.branches[prompt] = prompt
        for uuid in reversed(since):
            if self.parents[uuid] in self.branches:
                self.branches.setdefault(uuid, self.branches[self.parents[uuid]])

    def _take_back(self, uuid: str) -> None:
        """The branch that a record is on, and those that lead to it."""
        while prompt := self.branches.get(uuid):
            self.branches = {key: at for key, at in self.branches.items() if at != prompt}
            uuid = self.parents.get(prompt, "")

    def forget_all_but(self, latest: int) -> None:
        """A rewind to a record that is forgotten goes unnoticed."""
        kept = self.parents = dict(islice(self.parents.items(), len(self.parents) - latest, None))
        self.asides = {uuid: at for uuid, at in self.asides.items() if uuid in kept}
        self.branches = {uuid: at for uuid, at in self.branches.items() if uuid in kept}
        self.prompt_after = {at: uuid for at, uuid in self.prompt_after.items() if uuid in kept}

    def abandoned(self) -> Set[str]:
        """The replaced prompts and all that followed from them."""
        # A transcript whose records have no parents at all is one line, not many rewinds.
        return set(self.branches) if any(self.parents.values()) else set()


def _version_of(record: Record) -> tuple[int, ...]:
    return tuple(int(part[:9]) for part in takewhile(str.isdecimal, record.version.split(".")))
