"""From a Close to the edits of every system."""

from __future__ import annotations

from datetime import date
from itertools import count

from strata_tui.close.choices import Close, StepChoice
from strata_tui.close.same_work import fingerprint, is_in_memory, name_of
from strata_tui.close.saved import hand_back
from strata_tui.close.security import quarantine
from strata_tui.documents.sameness import wording
from strata_tui.documents.text import clip
from strata_tui.inbox.actions import record_close
from strata_tui.model.draft import Draft, Entry, Part
from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory
from strata_tui.notes.add import keep_lasting
from strata_tui.notes.promotion import promote
from strata_tui.scan import mask_secrets
from strata_tui.sessions.closed import Mark, Marks, add_mark, read_marks
from strata_tui.sessions.draft_queue import queued_as
from strata_tui.sessions.overview import current_handoffs, open_steps, sessions_here
from strata_tui.store.state import files_of
from strata_tui.store.table import QUEUE
from strata_tui.systems.base import Closing, Role
from strata_tui.systems.handoffs import with_next_steps
from strata_tui.writing.edits import Edits
from strata_tui.writing.proposal import Proposal, propose


def propose_close(close: Close) -> Proposal:
    """It shares the Close's sets, so a choice made in either holds for both."""
    planner = propose("Close", lambda edits: _Planning(close, edits).plan()).planner
    return Proposal(planner, close.allowed, close.unticked_groups, redacted=close.redacted)


class _Planning:
    """Memory and marks are read afresh: another close may have landed since this one began."""

    def __init__(self, close: Close, edits: Edits) -> None:
        self.close, self.edits, self.loader = close, edits, close.loader
        self.workspace = close.loader.workspace
        self.memory: Memory = self.loader.load()
        self.marks: Marks = read_marks(self.workspace)
        self.handoffs = current_handoffs(self.loader, self.memory)
        self.open = [step.text for step in open_steps(self.loader, self.memory, self.marks)]
        self.work = Draft(
            close.draft.id,
            [],
            [e for e in close.draft.entries if e.ticked and e.part is not Part.NEXT_STEPS],
        )
        self.fingerprint = fingerprint(self.work, self._offsets())
        self.is_new_work = bool(self.work.entries) and not self._is_recorded()
        self.is_late = self.is_new_work and self._is_late()
        self.draft = close.planned = self._assembled()

    def _offsets(self) -> dict[str, int]:
        read = self.close.evidence
        return {
            key: read[key].offset if key in read else each.session.size
            for key, each in self.close.chosen.items()
        }

    def _is_recorded(self) -> bool:
        offsets, closed = self._offsets(), self.marks.closed_up_to
        is_closed = all(closed.get(key, -1) >= offset for key, offset in offsets.items())
        if offsets and is_closed and not any(entry.edited for entry in self.work.entries):
            return True
        marks = self.marks.of_worktree(self.workspace)
        if offsets and self.fingerprint in {mark.fingerprint for mark in marks}:
            return True
        if not offsets and fingerprint(self.work, {}) in {mark.content for mark in marks}:
            return True
        # Without marks, as on another machine, memory itself tells.
        known, day = {mark.id for mark in marks}, self.close.until.date()
        sessions = sessions_here(self.loader, self.memory)
        unmarked = [item for item in sessions if item.date == day and item.title not in known]
        return is_in_memory(self.work, self.memory, unmarked)

    def _is_late(self) -> bool:
        until = self.close.until
        # A handoff dated in the future is a slip, and would otherwise block every close.
        dates = [
            item.date for item in self.handoffs if item.date and item.date <= self.workspace.today
        ]
        if max(dates, default=date.min) > until.date():
            return True
        closes = self.marks.of_worktree(self.workspace)
        is_dated = bool(self.handoffs and (self.close.chosen or self.close.named_sessions))
        return is_dated and any(m.until > until and m.fingerprint for m in closes)

    def _assembled(self) -> Draft:
        close = self.close
        named = [*close.draft.sessions] if close.is_supplied else []
        draft = Draft(
            self._free_id(), list(dict.fromkeys([*named, *close.chosen])), [*self.work.entries]
        )
        kept = [
            each.entry
            for each in close.carried
            if each.choice is StepChoice.KEEP and each.entry.ticked
        ]
        kept += [
            Entry(Part.NEXT_STEPS, text)
            for text in self.open
            if wording(text) not in close.first_steps
        ]
        finished = {wording(entry.text) for entry in self.work.of(Part.ACTIONS) if self.is_new_work}
        kept = [entry for entry in kept if wording(entry.text) not in finished]
        own = [entry for entry in close.intentions if entry.ticked]
        if self.is_new_work or not self.work.entries or not self.handoffs:
            own += close.draft.ticked(Part.NEXT_STEPS)
        else:
            # The same work again: steps that were done or dropped since do not come back.
            own += [e for e in close.draft.ticked(Part.NEXT_STEPS) if not self._was_handed_on(e)]
        draft.extend([*own, *([] if self.is_late else kept)])
        for each in close.carried:
            is_done = each.choice is StepChoice.DONE and wording(each.entry.text) not in finished
            if is_done and each.entry.ticked and not self.is_late:
                draft.add(Entry(Part.ACTIONS, f"Done: {each.entry.text}"))
        return draft

    def _was_handed_on(self, entry: Entry) -> bool:
        sessions = self.memory.of(Kind.SESSION, Kind.HANDOFF)
        return any(
            wording(entry.text) == wording(s) for i in sessions for s in i.values(Part.NEXT_STEPS)
        )

    def _free_id(self) -> str:
        name, day = name_of(self.work), self.close.until.date()
        taken = {item.title for item in self.memory.sessions() if item.date == day}
        names = (name if number == 1 else f"{name}-{number}" for number in count(1))
        return next(each for each in names if each not in taken or not self.is_new_work)

    def plan(self) -> None:
        close, edits = self.close, self.edits
        steps = self.draft.sentences(Part.NEXT_STEPS)
        steps_changed = set(map(wording, steps)) != set(map(wording, self.open))
        rewritable = [i for i in self.handoffs if i.kind is Kind.HANDOFF and self._is_keepers(i)]
        mark = Mark(str(self.workspace.project.root), self.workspace.now(), close.until)
        if self.is_new_work or close.retired or (steps_changed and not rewritable):
            self._record(mark)
            if self.is_late:
                self._retire_steps(rewritable)
        elif steps_changed:
            edits.title, mark.id = "Update the next steps", self.draft.id
            for item in rewritable:
                edits.write(item.path, with_next_steps(edits.read(item.path), steps))
        for promotion in close.promotions:
            promote(self.loader, edits, self.memory, promotion, close.share)
        for entry in (entry for entry in close.withheld if not entry.ticked):
            said = clip(mask_secrets(entry.text), 60)
            edits.notice(
                f"Left out, as it is from Claude's notes on you and git would publish it: {said}"
            )
        # Removed with the rest, a waiting Draft is queued again by an undo.
        for name in queued_as(self.workspace, close.draft) if close.is_supplied else ():
            edits.keep(files_of(QUEUE, self.workspace), None, name)
        quarantine(self.workspace, edits, close.quarantined)
        closed = self.marks.closed_up_to
        mark.sessions = {key: n for key, n in self._offsets().items() if n > closed.get(key, 0)}
        mark.skipped = sorted(close.skipped - self.marks.skipped)
        if mark.id or mark.sessions or mark.skipped:
            mark.head = self.workspace.git.head()
            add_mark(self.workspace, edits, mark)
        if edits.touched:
            hand_back(close, edits)

    def _retire_steps(self, handoffs: list[Item]) -> None:
        """All that a late close changes in a newer handoff: steps marked done or dropped."""
        gone = {
            wording(each.entry.text)
            for each in self.close.carried
            if each.choice is not StepChoice.KEEP
        }
        for item in handoffs if gone else ():
            kept = [step for step in item.values(Part.NEXT_STEPS) if wording(step) not in gone]
            self.edits.write(item.path, with_next_steps(self.edits.read(item.path), kept))

    def _is_keepers(self, item: Item) -> bool:
        return self.loader.systems.of(item) in self.loader.systems.keepers(Role.SESSIONS)

    def _record(self, mark: Mark) -> None:
        close, edits, draft = self.close, self.edits, self.draft
        edits.title = f"Close {draft.id}"
        captures = tuple(
            c for c in close.captures if not self.is_late or c.date == close.until.date()
        )
        closing = Closing(
            draft.id,
            close.until,
            draft,
            self.memory,
            self.is_late,
            close.share,
            captures,
            frozenset(close.retired),
        )
        for system in self.loader.systems.keepers(Role.SESSIONS):
            system.keep_session(edits, closing)
        keep_lasting(self.loader, edits, self.memory, draft, closing.day, close.share)
        for system in self.loader.systems:
            system.join_close(edits, closing)
        record_close(self.loader, edits, draft.entries)
        mark.id, mark.is_late = draft.id, self.is_late
        mark.fingerprint, mark.content = self.fingerprint, fingerprint(self.work, {})
        mark.commits = [commit for found in close.evidence.values() for commit in found.commits]
        if self.is_late:
            # A session of the handoff's own day ran beside that work, so its steps are not stale.
            is_parallel = all(not i.date or i.date <= closing.day for i in self.handoffs)
            steps = draft.ticked(Part.NEXT_STEPS)
            mark.late_steps = [entry.text for entry in steps if entry.edited or is_parallel]
            edits.notice("A newer handoff exists, so it is left as it is")
            if len(mark.late_steps) < len(steps):
                edits.notice(
                    "Its next steps are recorded but not handed on; add any that still hold"
                )
