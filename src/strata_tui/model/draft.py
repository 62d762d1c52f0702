"""What a close is about to remember: a list of entries that the person ticks and edits."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct

from strata_tui.documents.sameness import wording
from strata_tui.model.thread import tagged


class Part(StrEnum):
    """The parts of a Draft, in the order shown. The values are its JSON keys."""

    GOAL = "goal"
    OUTCOME = "outcome"
    ACTIONS = "actions"
    DECISIONS = "decisions"
    ERRORS = "errors"
    WORKED = "worked"
    DEAD_ENDS = "dead_ends"
    DEBT = "debt"
    FACTS = "facts"
    PREFERENCES = "preferences"
    NEXT_STEPS = "next_steps"
    NOTES = "notes"
    FILES = "files"

    @property
    def label(self) -> str:
        """The part's name for people."""
        return "What worked" if self is Part.WORKED else self.replace("_", " ").capitalize()


# What a line needs to become a note.
_FOR_ITS_NOTE = ("title", "cues", "supersedes")
# Details that hold several values keep one on each line.
DETAILS: dict[Part, tuple[str, ...]] = {
    Part.DECISIONS: ("why", "alternatives", *_FOR_ITS_NOTE),
    Part.ERRORS: ("fix", *_FOR_ITS_NOTE),
    Part.WORKED: _FOR_ITS_NOTE,
    Part.DEAD_ENDS: ("why", "instead", "context", "retry_when", "triggers", "cues"),
    Part.DEBT: ("revisit_when", *_FOR_ITS_NOTE),
    Part.FACTS: _FOR_ITS_NOTE,
    Part.PREFERENCES: ("scope", *_FOR_ITS_NOTE),
    Part.NOTES: ("category", "tags", "body", "cues", "supersedes"),
}
# These are in the JSON and in forms only where they have a value.
OPTIONAL_DETAILS = ("scope", *_FOR_ITS_NOTE)
# The `scope` of a preference that does not follow the person into other projects.
THIS_PROJECT = "project"
# In JSON these parts are one text, with a line for each entry.
SINGLE_TEXTS = (Part.GOAL, Part.OUTCOME)
LIST_DETAILS = ("tags", "triggers", "cues")
CATEGORIES = ("decision", "convention", "error", "pattern", "skill", "preference", "environment")


class Entry(Struct, eq=False):
    """One line of a Draft. `source` and `excerpt` say where it came from."""

    part: Part
    text: str
    details: dict[str, str] = {}
    ticked: bool = True
    source: str = ""
    excerpt: str = ""
    # Claude Code's id of the session that it was drawn from, if any.
    session: str = ""
    # Set once the person has written or changed it; such an entry is never redrawn.
    edited: bool = False
    # Set on notes proposed from other entries.
    proposed: bool = False
    # For such a note, the text of the entry that it keeps.
    note_on: str = ""
    # The name of its thread, if it has one.
    thread: str = ""
    # The session's own words on which it rests.
    quote: str = ""
    by_claude: bool = False
    # Why the person should look twice.
    doubt: str = ""
    # The open step that it finishes or drops.
    ends: str = ""
    # The turn of `session` that it rests on, or 0.
    turn: int = 0

    def detail(self, name: str) -> str:
        """A detail, or nothing."""
        return self.details.get(name, "")

    def listed(self, name: str) -> list[str]:
        """A detail that holds several values."""
        return [value.strip() for value in self.detail(name).split("\n") if value.strip()]

    @property
    def identity(self) -> tuple[Part, str]:
        """Equal for two entries that say the same thing."""
        return self.part, self.text if self.part is Part.FILES else wording(self.text)

    @property
    def step_key(self) -> str:
        """Equal for the same next step. The same words in two threads are two steps."""
        return wording(tagged(self.thread, self.text))

    def sentence(self) -> str:
        """The entry with its details, on one line."""
        joints = {
            "why": " — {}",
            "fix": " → {}",
            "alternatives": " (considered: {})",
            "instead": " (instead: {})",
            "revisit_when": " (revisit when: {})",
        }
        tail = (form.format(self.details[n]) for n, form in joints.items() if self.detail(n))
        return self.text + "".join(tail)


class Draft(Struct):
    """The entries, and the Claude Code sessions that they close."""

    id: str = ""
    sessions: list[str] = []
    entries: list[Entry] = []

    def of(self, part: Part) -> list[Entry]:
        """A part's entries, ticked or not."""
        return [entry for entry in self.entries if entry.part is part]

    def ticked(self, part: Part) -> list[Entry]:
        """The entries of a part that will be written."""
        return [entry for entry in self.of(part) if entry.ticked]

    def sentences(self, part: Part) -> list[str]:
        """The same, each as one line."""
        return [entry.sentence() for entry in self.ticked(part)]

    def add(self, entry: Entry) -> Entry:
        """Add an entry, unless the Draft says the same already. Returns the one that it holds."""
        return self.extend([entry])[0]

    def extend(self, entries: Iterable[Entry]) -> list[Entry]:
        """`add` for each, in one pass."""

        def key(entry: Entry) -> object:
            return entry.identity, entry.thread, frozenset(entry.details.items())

        known, held = {key(entry): entry for entry in reversed(self.entries)}, []
        for entry in entries:
            if (same := known.get(key(entry))) is None:
                same = known[key(entry)] = entry
                self.entries.append(entry)
            same.ticked |= entry.ticked
            held.append(same)
        return held

    @property
    def for_profile(self) -> list[str]:
        """The ticked preferences that hold in every project."""
        ticked = self.ticked(Part.PREFERENCES)
        return [entry.text for entry in ticked if entry.detail("scope") != THIS_PROJECT]

    @property
    def is_empty(self) -> bool:
        """Whether nothing is ticked."""
        return not any(entry.ticked for entry in self.entries)
