"""A close in the making: what the wizard edits, and what `close --yes` accepts as it comes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from enum import StrEnum
from pathlib import Path

from msgspec import Struct, field

from strata_tui.close.evidence import (
    Evidence,
    captures_here,
    is_during,
    loose_evidence,
    session_evidence,
)
from strata_tui.close.threads import assign_threads, branch_thread_of
from strata_tui.documents.markdown import without_bullet
from strata_tui.documents.sameness import wording
from strata_tui.documents.text import one_line
from strata_tui.errors import UnreadableError
from strata_tui.host.git import GitError
from strata_tui.memory.authorship import FROM_REPOSITORY
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft import Draft, Entry, Part
from strata_tui.model.item import Item
from strata_tui.model.memory import Memory
from strata_tui.model.progress import Progress, unwatched
from strata_tui.model.session import Session
from strata_tui.model.thread import Thread
from strata_tui.notes.from_draft import proposed_notes, rescued_notes
from strata_tui.notes.patterns import LASTING_PARTS, Mention, find_patterns
from strata_tui.notes.promotion import Promotion
from strata_tui.sessions.branches import Branches
from strata_tui.sessions.closed import Marks, read_marks
from strata_tui.sessions.ids import spelled_out
from strata_tui.sessions.open_steps import WorkInHand
from strata_tui.sessions.open_threads import live_threads
from strata_tui.sessions.suggestions import Suggestion
from strata_tui.sessions.unclosed import Backlog, Unclosed, read_backlog
from strata_tui.writing.proposal import Allowance

INTENTION = "your intentions"
# The key of the evidence that comes from no transcript.
_LOOSE = ""


class StepChoice(StrEnum):
    """What becomes of a next step that was already open."""

    KEEP = "keep"
    DONE = "done"
    DROP = "drop"


class CarriedStep(Struct):
    """An open next step."""

    entry: Entry
    since: date | None
    choice: StepChoice = StepChoice.KEEP


class Request(Struct, frozen=True):
    """What the person asked for in starting a close."""

    draft: Draft | None = None
    # Ids, which may be shortened.
    sessions: Sequence[str] = ()
    transcript: Path | None = None
    next_steps: Sequence[str] = ()
    share: bool = False
    allowed_rules: frozenset[str] = frozenset()
    takes_queued_draft: bool = True
    # Go on with the saved draft, or else with the last day that was left unclosed.
    resumes: bool = False
    is_dry_run: bool = False
    # Whether to have Claude write, where a flag has said so.
    distills: bool | None = None


class Close(Struct):
    """Everything that the person has chosen so far. `steps.review` makes it a Plan."""

    loader: MemoryLoader
    memory: Memory
    marks: Marks
    backlog: Backlog
    carried: list[CarriedStep]
    share: bool
    branches: Branches
    request: Request = Request()
    # What the person should know about how it began.
    remark: str = ""
    draft: Draft = field(default_factory=Draft)
    # The Draft as the latest Plan writes it, with the open steps carried into it.
    planned: Draft = field(default_factory=Draft)
    # The Draft was handed to us, so nothing is drawn from transcripts.
    is_supplied: bool = False
    intentions: list[Entry] = []
    chosen: dict[str, Unclosed] = {}
    skipped: set[str] = set()
    evidence: dict[str, Evidence] = {}
    # Those that the handoff holds, and those of the chosen sessions, the current branch's first.
    open_threads: list[Thread] = []
    threads: list[Thread] = []
    # The names of those that the person has ended.
    ended_threads: set[str] = set()
    promotions: list[Promotion] = []
    # What sessions proposed. Only the wizard offers them, and only ticked ones are written.
    suggestions: list[Suggestion] = []
    retired: set[str] = set()
    quarantined: list[Entry] = []
    # Entries that were unticked because git would publish what Claude noted about the person.
    withheld: list[Entry] = []
    allowed: Allowance = field(default_factory=Allowance)
    redacted: set[str] = set()
    unticked_groups: set[str] = set()
    # The person named the sessions, so git and the buffer do not stand in for them.
    is_named: bool = False
    is_saved: bool = False
    # The saved draft that it last read or wrote, with the bytes that it had then.
    saved_as: tuple[Path, bytes] | None = None
    unreadable: list[UnreadableError] = []
    # The open steps as they were found, before any redaction or edit.
    first_steps: frozenset[str] = frozenset()

    @classmethod
    def begin(cls, loader: MemoryLoader) -> Close:
        """With this worktree's latest unclosed sessions chosen, and every open step kept."""
        workspace, memory = loader.workspace, loader.load()
        marks = read_marks(workspace)
        backlog = read_backlog(workspace, marks)
        work, branches = WorkInHand(loader, memory, marks), Branches(workspace)
        theirs = work.repositorys
        carried = []
        for step in work.steps:
            source = f"a handoff {FROM_REPOSITORY}" if step.text in theirs else "an earlier handoff"
            entry = Entry(Part.NEXT_STEPS, step.text, source=source, thread=step.thread)
            carried.append(CarriedStep(entry, step.since))
        share = workspace.config.share_with_team
        close = cls(loader, memory, marks, backlog, carried, share, branches)
        close.open_threads = live_threads(work.threads, work.busy, branches)
        close.first_steps = frozenset(each.entry.step_key for each in carried)
        close.choose(backlog.default_choice(workspace))
        return close

    def choose(self, sessions: Iterable[Unclosed]) -> None:
        """Close these sessions and no others."""
        ordered = sorted(sessions, key=lambda each: each.session.started)
        self.chosen = {each.id: each for each in ordered}
        self.skipped -= set(self.chosen)

    def supply(self, draft: Draft) -> None:
        """Use a Draft from elsewhere, which closes only the sessions that it names."""
        self.draft, self.is_supplied = draft, True
        draft.sessions = spelled_out(draft.sessions, [each.id for each in self.backlog.all])
        self.choose(each for each in self.backlog.unclosed if each.id in draft.sessions)

    @property
    def other_worktree(self) -> Path | None:
        """A handoff belongs to its worktree, so sessions that all ran in another close there."""
        # A queued Draft is in this worktree's queue, and only a close here takes it out.
        if self.is_supplied and self.request.draft is None:
            return None
        here = self.loader.workspace.project.root
        roots = {each.worktree or here for each in self.chosen.values()}
        is_elsewhere = len(roots) == 1 and here not in roots
        return next(filter(os.path.isdir, roots), None) if is_elsewhere else None

    @property
    def named_sessions(self) -> list[Session]:
        """Those that a supplied Draft names, even if they are closed already."""
        named = self.draft.sessions if self.is_supplied else []
        return [session for session in self.backlog.all if session.id in named]

    def set_intentions(self, lines: Iterable[str]) -> None:
        """One next step for each line. List marks are dropped."""
        texts = map(without_bullet, lines)
        self.intentions = [
            Entry(Part.NEXT_STEPS, text, source=INTENTION, edited=True)
            for text in dict.fromkeys(map(one_line, texts))
            if text
        ]

    def add_intentions(self, lines: Iterable[str]) -> None:
        """After those that are ticked."""
        self.set_intentions([*(entry.text for entry in self.intentions if entry.ticked), *lines])

    def steps_of(self, thread: str) -> list[CarriedStep]:
        """The open steps of a thread, or those of none."""
        return [each for each in self.carried if each.entry.thread == thread]

    def end_thread(self, name: str, is_ended: bool = True) -> None:
        """End it and drop its open steps, or take both back. What is done stays done."""
        (self.ended_threads.add if is_ended else self.ended_threads.discard)(name)
        for each in (each for each in self.steps_of(name) if each.choice is not StepChoice.DONE):
            each.choice = StepChoice.DROP if is_ended else StepChoice.KEEP

    def gather(self, progress: Progress = unwatched) -> None:
        """Bring the Draft in line with the chosen sessions. What the person edited stays."""
        if self.is_supplied:
            self.propose_notes()
            assign_threads(self)
            return
        wanted = list(self.chosen) or ([] if self.is_named else [_LOOSE])
        dropped = [
            e for key in set(self.evidence) - set(wanted) for e in self.evidence.pop(key).entries
        ]
        self.draft.entries = [e for e in self.draft.entries if e.edited or e not in dropped]
        fresh = [key for key in wanted if key not in self.evidence]
        for done, key in enumerate(fresh):
            progress(done, len(fresh))
            found = self.evidence[key] = self._read(key)
            # Before repeats are dropped: the same words on two branches are two entries.
            for entry in found.entries if key in self.chosen else ():
                entry.thread = branch_thread_of(self, self.chosen[key].session)
            held = set(self.draft.extend(found.entries))
            found.entries = [entry for entry in found.entries if entry in held]
        self.propose_notes()
        assign_threads(self)

    def _read(self, key: str) -> Evidence:
        workspace = self.loader.workspace
        if key == _LOOSE:
            return loose_evidence(workspace, self.marks, self.captures)
        try:
            return session_evidence(workspace, self.chosen[key], self.backlog.all, self.marks)
        except UnreadableError as error:
            return Evidence(offset=self.chosen[key].start, warning=str(error))

    def propose_notes(self) -> None:
        """Propose again from what is ticked now, keeping the person's ticks and edits."""
        earlier = {entry.identity: entry for entry in self.draft.entries if entry.proposed}
        self.draft.entries = [e for e in self.draft.entries if e.edited or not e.proposed]
        held = {e.excerpt or e.text for e in self.draft.of(Part.NOTES)}
        notes = proposed_notes(self.loader, self.memory, self.draft, self.is_supplied)
        if not self.draft.is_empty:
            notes += rescued_notes(self.loader, self.memory, self.marks)
        for note in notes:
            # The title that it was proposed under recognises it after the person renames it.
            note.excerpt = note.text
            note.ticked = earlier.get(note.identity, note).ticked
            if note.text not in held:
                held.add(note.text)
                self.draft.add(note)

    def review_patterns(self, progress: Progress = unwatched) -> None:
        """Look for repetition, counting this Draft's lines. Choices already made stay."""
        day = self.until.date()
        lines = [
            Mention(s, day, None) for part in LASTING_PARTS for s in self.draft.sentences(part)
        ]
        found = find_patterns(self.loader.workspace, self.memory, self.backlog.all, lines, progress)
        decided = [p for p in self.promotions if p.is_held]
        taken = {mention.digest for each in decided for mention in each.pattern.mentions}
        fresh = [p for p in found if not any(mention.digest in taken for mention in p.mentions)]
        self.promotions = [*decided, *map(Promotion.of, fresh)]

    @property
    def until(self) -> datetime:
        """When the work ended."""
        read = [found.until for found in self.evidence.values() if found.until]
        moments = read or [each.session.last_active for each in self.chosen.values()]
        moments = moments or [session.last_active for session in self.named_sessions]
        now = self.loader.workspace.now()
        # A transcript's clock may be ahead of ours.
        return min(max(moments, default=now), now)

    @property
    def captures(self) -> list[Item]:
        """The captured turns that go with this close: all but those of sessions left open."""
        left = [each.session for each in self.backlog.unclosed if each.id not in self.chosen]
        chosen = [each.session for each in self.chosen.values()]
        return [
            capture
            for capture in captures_here(self.loader.workspace, self.memory)
            if any(is_during(capture, session) for session in chosen)
            or not any(is_during(capture, session) for session in left)
        ]

    @property
    def warnings(self) -> list[str]:
        """What could not be read."""
        found = [found.warning for found in self.evidence.values() if found.warning]
        workspace = self.loader.workspace
        try:
            if workspace.project.git_dir and not (self.is_supplied or workspace.git.trouble):
                workspace.git.ask("rev-parse", "--quiet", "--verify", "HEAD")
        except GitError as error:
            found.append(f"{error}; your commits are not in the Draft")
        return [*map(str, (*self.unreadable, *self.backlog.errors)), *found]

    def written_entries(self) -> Sequence[Entry]:
        """Every entry whose text would reach a file."""
        steps = (each.entry for each in self.carried if each.choice is not StepChoice.DROP)
        promoted = (each.entry for each in self.promotions if each.writes)
        own = (*self.intentions, *self.draft.entries, *(each.entry for each in self.suggestions))
        return [entry for entry in (*own, *steps, *promoted) if entry.ticked]

    def ended_by_sessions(self) -> set[Entry]:
        """The steps, open before or set by this Draft, that a ticked entry finishes or drops."""
        places, ended = {key: place for place, key in enumerate(self.chosen)}, set[Entry]()
        steps = [*(each.entry for each in self.carried), *self.draft.of(Part.NEXT_STEPS)]
        for entry in (entry for entry in self.draft.entries if entry.ends and entry.ticked):
            same = [
                step
                for step in steps
                if wording(step.text) == wording(entry.ends)
                and places.get(step.session, -1) <= places.get(entry.session, -1)
            ]
            is_plain = len({step.thread for step in same}) == 1
            ended.update(step for step in same if is_plain or step.thread == entry.thread)
        return ended
