"""Adding, finishing and dropping open steps without a close. Only the handoff changes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from datetime import datetime, time

from strata_tui.documents.markdown import BULLET, Markdown, without_bullet
from strata_tui.documents.sameness import wording
from strata_tui.documents.text import clip, one_line
from strata_tui.errors import BadInputError, WriteError
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft import Draft, Entry, Part
from strata_tui.model.item import Descent, Item, Kind, SessionInfo
from strata_tui.model.thread import Thread, tagged, untagged
from strata_tui.sessions.branches import Branches
from strata_tui.sessions.closed import Mark, add_mark, read_marks
from strata_tui.sessions.open_steps import OpenStep, WorkInHand, digest_of
from strata_tui.sessions.unclosed import read_backlog
from strata_tui.systems.base import Closing, Role
from strata_tui.systems.handoffs import handed_on, reads_as_step, section_of
from strata_tui.systems.lineage import descent_of, with_descent
from strata_tui.systems.thread_rows import implied_by
from strata_tui.writing.edits import Edits
from strata_tui.writing.proposal import Proposal, propose, titled

_LONGEST_STEP = 1_000
_MOST_NAMED = 5


def propose_new_step(
    loader: MemoryLoader, text: str, thread: str | None = None, share: bool = False
) -> Proposal:
    """By default it belongs to the thread of the branch that is checked out."""
    text = without_bullet(one_line(text))
    if not 0 < len(text) <= _LONGEST_STEP:
        raise BadInputError(f"a step has 1 to {_LONGEST_STEP:,} characters, not {len(text):,}")

    def add(change: _StepChange) -> None:
        current = Branches(loader.workspace).current_thread
        name, said = untagged(text, current if thread is None else thread)
        if name not in ("", current, *(each.name for each in change.work.threads)):
            raise BadInputError(f"{clip(name, 60)}: no such thread; see strata-tui status")
        if not reads_as_step(said):
            why = "a handoff takes this for no step, or for one that is over; use other words"
            raise BadInputError(f"{clip(text, 60)}: {why}")
        new = OpenStep(said, None, thread=name)
        if wording(new.line) not in (wording(step.line) for step in change.work.steps):
            change.write([*change.work.steps, new], share=share)

    return _propose(loader, "Add a step", text, add)


def propose_step_end(
    loader: MemoryLoader, text: str, is_done: bool, thread: str | None = None
) -> Proposal:
    """`text` is a step, or words that only one has. One that is done stays as a ticked row."""

    def end(change: _StepChange) -> None:
        steps = change.work.steps
        step = _step_named([s for s in steps if thread in (None, s.thread)], one_line(text))
        change.write([each for each in steps if each is not step], step if is_done else None)

    return _propose(loader, "Finish a step" if is_done else "Drop a step", text, end)


def _propose(
    loader: MemoryLoader, verb: str, text: str, change: Callable[[_StepChange], None]
) -> Proposal:
    return propose(titled(verb, text), lambda edits: change(_StepChange(loader, edits)))


def _step_named(steps: Sequence[OpenStep], text: str) -> OpenStep:
    said = wording(text)
    found = [step for step in steps if said in (wording(step.text), wording(step.line))]
    found = found or [step for step in steps if said and said in wording(step.text)]
    if not found:
        raise BadInputError(f"no open step says “{clip(text, 100)}”; see strata-tui status")
    if found[1:]:
        listed = "; ".join(clip(step.line, 80) for step in found[:_MOST_NAMED])
        raise BadInputError(
            f"{len(found)} open steps say this; give more words, or --thread: {listed}"
        )
    return found[0]


class _StepChange:
    def __init__(self, loader: MemoryLoader, edits: Edits) -> None:
        self._loader, self._edits, self._workspace = loader, edits, loader.workspace
        self._memory, self._marks = loader.load(), read_marks(loader.workspace)
        self._keepers = loader.systems.keepers(Role.SESSIONS)
        self.work = WorkInHand(loader, self._memory, self._marks)

    def write(
        self, steps: list[OpenStep], done: OpenStep | None = None, share: bool = False
    ) -> None:
        """Make these the open steps."""
        work, workspace, lines = self.work, self._workspace, [step.line for step in steps]
        descent = descent_of(lines, work.taken_over)
        files = [item for item in work.handoffs if item.kind is Kind.HANDOFF]
        files = [item for item in files if self._loader.systems.of(item) in self._keepers]
        for item in files:
            self._revise(item, steps, done, descent)
        if not files:
            self._begin_handoff(steps, descent, share or workspace.config.share_with_team)
        # It has no id, for it closes nothing: it says only whose list the handoff now holds.
        mark = Mark(str(workspace.project.root), workspace.now(), workspace.now())
        mark.handed_off = [descent.name, *descent.after]
        mark.repositorys = sorted(map(digest_of, work.repositorys))
        new = (step for step in steps if step not in work.steps)
        mark.added_steps = {digest_of(step.line): workspace.today for step in new}
        add_mark(workspace, self._edits, mark)

    def _revise(
        self, handoff: Item, steps: list[OpenStep], done: OpenStep | None, descent: Descent
    ) -> None:
        info, text = handoff.about(SessionInfo), self._edits.read(handoff.path)
        # In a handoff that every close carries on, ticked rows would pile up.
        if done and not self._loader.systems.of(handoff).carries_decisions:
            text = _ticked(text, done, implied_by(info.threads))
        named = {thread.name for thread in (*info.threads, *info.other_threads)}
        others = [*info.other_threads, *(t for t in self._threads(steps) if t.name not in named)]
        text = handed_on(text, [step.line for step in steps], info.threads, others)
        listed = self._loader.reread(handoff, text)[0].about(SessionInfo).steps
        if not {wording(step.line) for step in steps}.issuperset(map(wording, listed)):
            raise WriteError(
                f"{handoff.path}: its steps have a form that only an editor can change"
            )
        # Its time may be all that dates it, and a newer handoff would make the next close late.
        self._edits.write(handoff.path, with_descent(text, descent), keep_mtime=True)

    def _threads(self, steps: list[OpenStep]) -> list[Thread]:
        known = {thread.name: thread for thread in self.work.threads}
        for name in (step.thread for step in steps if step.thread):
            known.setdefault(name, Thread(name, name, day=self._workspace.today))
        return list(known.values())

    def _begin_handoff(self, steps: list[OpenStep], descent: Descent, share: bool) -> None:
        entries = [Entry(Part.NEXT_STEPS, step.text, thread=step.thread) for step in steps]
        closing = Closing(
            "next-steps",
            self._start_of_open_work(),
            Draft(entries=entries),
            self._memory,
            descent,
            share=share,
            other_threads=tuple(self._threads(steps)),
        )
        for system in self._keepers:
            system.hand_off(self._edits, closing)
        if not self._edits.touched:
            why = "; ".join(self._edits.plan().notices) or "the handoff's file is somebody's own"
            raise WriteError(f"{why}; nothing was written")
        for item in self.work.handoffs:
            self._edits.notice(f"{item.path.name} is left as it is; its open steps are carried on")

    def _start_of_open_work(self) -> datetime:
        """A later date would make late closes of the sessions that wait."""
        now, due = self._workspace.now(), read_backlog(self._workspace, self._marks).due
        first = min((each.day for each in due), default=now.date())
        day = max([first, *(item.date for item in self.work.handoffs if item.date)])
        return min(now, datetime.combine(day, time.max, now.tzinfo))


def _ticked(text: str, step: OpenStep, implied: str) -> str:
    page = Markdown(text)
    section = section_of(page, Part.NEXT_STEPS)
    for bullet in page.bullets(section.start + 1, section.end) if section else ():
        said = tagged(*untagged("; ".join((bullet.text, *bullet.children)), implied))
        row = BULLET.match(line := page.lines[bullet.start])
        if row and wording(said) == wording(step.line):
            marker = line[: row.start(2) - 1 if row[2] else row.start(3)]
            page.lines[bullet.start] = f"{marker}[x] {row[3]}"
    return "\n".join(page.lines)
