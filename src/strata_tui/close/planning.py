"""From a Close to the edits of every system."""

from __future__ import annotations

from datetime import date
from functools import cached_property

from msgspec.structs import replace

from strata_tui.close.choices import Close, StepChoice
from strata_tui.close.handed_threads import HandedThreads
from strata_tui.close.same_work import fingerprint, is_in_memory, name_of, name_of_several
from strata_tui.close.saved import hand_back
from strata_tui.close.security import quarantine
from strata_tui.close.threads import assign_threads
from strata_tui.documents.sameness import wording
from strata_tui.documents.text import clip, numbered
from strata_tui.inbox.actions import record_close
from strata_tui.model.draft import Draft, Entry, Part
from strata_tui.model.item import Item, Kind, SessionInfo
from strata_tui.model.memory import Memory
from strata_tui.model.thread import tagged, untagged
from strata_tui.notes.accepting import accept
from strata_tui.notes.add import keep_lasting
from strata_tui.notes.promotion import promote
from strata_tui.scan import mask_secrets
from strata_tui.sessions.closed import Mark, Marks, add_mark, read_marks
from strata_tui.sessions.draft_queue import queued_as
from strata_tui.sessions.open_steps import WorkInHand, digest_of, sessions_here
from strata_tui.sessions.suggestions import still_waiting
from strata_tui.store.state import files_of
from strata_tui.store.table import QUEUE
from strata_tui.systems.base import Closing, Role
from strata_tui.systems.handoffs import handed_on
from strata_tui.systems.lineage import descent_of, with_descent
from strata_tui.systems.thread_rows import implied_by
from strata_tui.writing.edits import Edits
from strata_tui.writing.proposal import Proposal, propose
from strata_tui.writing.purge import title_digest


def propose_close(close: Close) -> Proposal:
    """It shares the Close's sets, so a choice made in either holds for both."""
    planner = propose("Close", lambda edits: _Planning(close, edits).plan()).planner
    return Proposal(planner, close.allowed, close.unticked_groups, redacted=close.redacted)


def _steps_in(draft: Draft) -> list[str]:
    return [tagged(entry.thread, entry.text) for entry in draft.ticked(Part.NEXT_STEPS)]


def _threads_of(steps: list[str]) -> list[str]:
    return list(dict.fromkeys(untagged(step)[0] for step in steps))


class _Planning:
    """Memory and marks are read afresh: another close may have landed since this one began."""

    def __init__(self, close: Close, edits: Edits) -> None:
        self.close, self.edits, self.loader = close, edits, close.loader
        self.workspace = close.loader.workspace
        self.memory: Memory = self.loader.load()
        self.marks: Marks = read_marks(self.workspace)
        self.in_hand = WorkInHand(self.loader, self.memory, self.marks)
        self.handoffs = self.in_hand.handoffs
        self.rewritable = [i for i in self.handoffs if i.kind is Kind.HANDOFF and self._keeps(i)]
        self.open = [step.line for step in self.in_hand.steps]
        assign_threads(close)
        self.threads = HandedThreads(close, self.in_hand)
        names = [close.evidence[key].name for key in close.chosen if key in close.evidence]
        self.work = Draft(
            close.draft.id or (names[0] if len(names) == 1 else ""),
            [],
            [e for e in close.draft.entries if e.ticked and e.part is not Part.NEXT_STEPS],
        )
        several = "" if self.work.id else name_of_several(close.threads, names)
        self.name = several or name_of(self.work)
        self.fingerprint = fingerprint(self.work, self._offsets())
        self.is_new_work = bool(self.work.entries) and not self._is_recorded()
        self.is_late = self.is_new_work and self._is_late()
        self.settled = close.ended_by_sessions()
        self.ended = {
            each.entry.step_key
            for each in close.carried
            if each.choice is not StepChoice.KEEP or each.entry in self.settled
        }
        self.ends_a_thread = any(self.threads.marked(each) != each for each in self.in_hand.threads)
        # A late close lists only its own steps, unless no handoff can say which others ended.
        self.carries = not self.is_late or bool(self.ended and not self.rewritable)
        self.draft = close.planned = self._assembled()

    def _offsets(self) -> dict[str, int]:
        read = self.close.evidence
        earlier = (part for each in self.close.chosen.values() for part in each.earlier)
        return {part.id: part.session.size for part in earlier} | {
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
        known, day = {mark.digest for mark in marks}, self.close.until.date()
        sessions = sessions_here(self.loader, self.memory)
        unmarked = [
            item for item in sessions if item.date == day and title_digest(item.title) not in known
        ]
        return is_in_memory(self.work, self.name, self.memory, unmarked)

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
        now = self.workspace.now()
        return is_dated and any(until < mark.until <= now and mark.fingerprint for mark in closes)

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
            Entry(Part.NEXT_STEPS, step.text, thread=step.thread)
            for step in self.in_hand.steps
            if wording(step.line) not in close.first_steps
        ]
        actions = self.work.of(Part.ACTIONS) if self.is_new_work else []
        finished = {self._as_step(entry).step_key for entry in actions}
        finished |= {entry.step_key for entry in self.settled}
        kept = [entry for entry in kept if entry.step_key not in finished]
        own = [entry for entry in close.intentions if entry.ticked]
        if self.is_new_work or not self.work.entries or not self.handoffs:
            own += close.draft.ticked(Part.NEXT_STEPS)
        else:
            # The same work again: steps that were done or dropped since do not come back.
            own += [e for e in close.draft.ticked(Part.NEXT_STEPS) if not self._was_handed_on(e)]
        own = [entry for entry in own if entry not in self.settled]
        draft.extend([*map(self._as_step, own), *(kept if self.carries else [])])
        for each in close.carried:
            is_done = each.choice is StepChoice.DONE and each.entry.step_key not in finished
            if is_done and each.entry.ticked and self.carries:
                draft.add(Entry(Part.ACTIONS, f"Done: {each.entry.text}", thread=each.entry.thread))
        return draft

    def _as_step(self, entry: Entry) -> Entry:
        """In the thread that its text names, or that of the open step which it only restates."""
        thread, text = untagged(entry.text, entry.thread or implied_by(self.close.threads))
        same = self._threads_of_steps.get(wording(text), [])
        if text == entry.text and thread not in same:
            # Only a branch tells two pieces of work apart for sure.
            threads = (*self.threads.own, *self.in_hand.threads)
            branches = {each.name for each in threads if each.is_branch}
            branches.add(self.close.branches.current_thread)
            alike = (
                n for n in same if not (n and thread) or branches.isdisjoint({n, thread} - {""})
            )
            thread = next(alike, thread)
        return replace(entry, text=text, thread=thread)

    @cached_property
    def _threads_of_steps(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for step in self.in_hand.steps:
            found.setdefault(wording(step.text), []).append(step.thread)
        return found

    def _was_handed_on(self, entry: Entry) -> bool:
        sessions = self.memory.of(Kind.SESSION, Kind.HANDOFF)
        return any(
            wording(entry.text) == wording(s) for i in sessions for s in i.values(Part.NEXT_STEPS)
        )

    def _free_id(self) -> str:
        name, day = self.name, self.close.until.date()
        taken = {item.title for item in self.memory.sessions() if item.date == day}
        return next(each for each in numbered(name) if each not in taken or not self.is_new_work)

    def plan(self) -> None:
        close, edits = self.close, self.edits
        steps = _steps_in(self.draft)
        is_changed = set(map(wording, steps)) != set(map(wording, self.open)) or self.ends_a_thread
        mark = Mark(str(self.workspace.project.root), self.workspace.now(), close.until)
        if records := self.is_new_work or close.retired or (is_changed and not self.rewritable):
            self._record(mark)
            if (self.ended or self.ends_a_thread) and not self.carries:
                self._hand_on(mark, [step for step in self.open if wording(step) not in self.ended])
        elif is_changed:
            edits.title, mark.id = "Update the next steps", self.draft.id
            self._hand_on(mark, steps)
        mark.added_steps = self._added(steps) if mark.id else {}
        for promotion in close.promotions:
            promote(self.loader, edits, self.memory, promotion, close.share)
        written = self.draft.entries if records else ()
        for each in still_waiting(self.workspace, (s for s in close.suggestions if s.entry.ticked)):
            accept(self.loader, edits, self.memory, each, close.share, written)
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
        read = self.marks.of_distilled.closed_up_to
        mark.distilled = {
            part.id: mark.sessions[part.id]
            for key, each in close.chosen.items()
            if key in close.evidence and close.evidence[key].is_distilled
            for part in (each, *each.earlier)
            # An earlier part that was closed without Claude is still worth a harvest.
            if part.id in mark.sessions and part.start <= read.get(part.id, 0)
        }
        mark.skipped = sorted(close.skipped - self.marks.skipped)
        if mark.id or mark.sessions or mark.skipped:
            mark.repositorys = sorted(map(digest_of, self.in_hand.repositorys))
            mark.head = self.workspace.git.head()
            add_mark(self.workspace, edits, mark)
        if edits.touched:
            hand_back(close, edits)

    def _added(self, steps: list[str]) -> dict[str, date]:
        """A session's steps are as old as the session, and those that the person gave are new."""
        today, known = self.workspace.today, set(map(wording, self.open))
        typed = {self._as_step(entry).step_key for entry in self.close.intentions}
        drawn = min(self.close.until.date(), today)
        new = (step for step in steps if wording(step) not in known)
        return {digest_of(step): today if wording(step) in typed else drawn for step in new}

    def _hand_on(self, mark: Mark, steps: list[str]) -> None:
        """Change nothing in the handoff but its steps and threads."""
        descent = descent_of(steps, self.in_hand.taken_over)
        for item in self.rewritable:
            own = [self.threads.marked(thread) for thread in item.about(SessionInfo).threads]
            others = self.threads.others(own, _threads_of(steps))
            text = handed_on(self.edits.read(item.path), steps, own, others)
            # A plugin's own file needs no comment while all open steps are its own.
            if item.about(SessionInfo).descents or self.in_hand.has_several_lists:
                text, mark.handed_off = with_descent(text, descent), [descent.name, *descent.after]
            self.edits.write(item.path, text)

    def _without_stale_steps(self) -> Draft:
        """What was drawn from an older day's session may be long done, so it is only recorded."""
        self.edits.notice("A newer handoff exists, so it is left as it is")
        if all(not item.date or item.date <= self.close.until.date() for item in self.handoffs):
            return self.draft
        drawn = (entry for entry in self.close.draft.ticked(Part.NEXT_STEPS) if not entry.edited)
        drawn = (entry for entry in drawn if not self.threads.is_untouched_branch(entry.thread))
        stale = {self._as_step(entry).step_key for entry in drawn} - set(map(wording, self.open))
        stale -= {self._as_step(entry).step_key for entry in self.close.intentions}
        if stale:
            self.edits.notice(
                "Its next steps are recorded but not handed on; add any that still hold"
            )
        entries = [
            Entry(Part.ACTIONS, f"Left open: {entry.text}", thread=entry.thread)
            if entry.part is Part.NEXT_STEPS and entry.step_key in stale
            else entry
            for entry in self.draft.entries
        ]
        return replace(self.draft, entries=entries)

    def _keeps(self, item: Item) -> bool:
        return self.loader.systems.of(item) in self.loader.systems.keepers(Role.SESSIONS)

    def _record(self, mark: Mark) -> None:
        close, edits, draft = self.close, self.edits, self.draft
        edits.title = f"Close {draft.id}"
        captures = tuple(
            c for c in close.captures if not self.is_late or c.date == close.until.date()
        )
        draft = self._without_stale_steps() if self.is_late else draft
        steps, day = _steps_in(draft), str(close.until.date())
        after = self.in_hand.taken_over if self.carries else ()
        closing = Closing(
            draft.id,
            close.until,
            self.threads.grouped(draft),
            self.memory,
            descent_of(steps, after, draft.id, day, self.fingerprint),
            self.is_late,
            close.share,
            captures,
            frozenset(close.retired),
            tuple(self.threads.own),
            self.threads.others(self.threads.own, _threads_of(steps)) if self.carries else (),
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
        files = (i for i in self.memory.of(Kind.HANDOFF) if self._keeps(i) and not i.retired)
        unwritten = (i for i in files if i.path not in edits.touched)
        if not self.is_late and all(item.about(SessionInfo).is_session for item in unwritten):
            mark.handed_off = [closing.descent.name, *after]
