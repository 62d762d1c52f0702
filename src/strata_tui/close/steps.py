"""The steps of a close, which the command line and the wizard both take in this order.

`begin`, `gather` and `review` end in a Plan. The writer plans it once more under its lock, and
`finish` follows the write.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from strata_tui.close import saved
from strata_tui.close.choices import Close, Request
from strata_tui.close.distilling import merge_stored
from strata_tui.close.planning import propose_close
from strata_tui.close.security import withhold_personal
from strata_tui.distill.answers import Distilled
from strata_tui.documents.text import count
from strata_tui.errors import BadInputError, UnreadableError
from strata_tui.host.project import find_project
from strata_tui.inbox.actions import offered
from strata_tui.inbox.entries import read_inbox
from strata_tui.inbox.versions import snapshot
from strata_tui.memory.loader import MemoryLoader
from strata_tui.memory.losses import guard_private_files
from strata_tui.model.draft import Draft, Entry
from strata_tui.model.item import Item
from strata_tui.model.progress import Progress, unwatched
from strata_tui.notes.add import already_held
from strata_tui.sessions.closed import note_first_run
from strata_tui.sessions.draft_queue import read_queue
from strata_tui.sessions.ids import session_named, spelled_out
from strata_tui.sessions.overview import saved_drafts
from strata_tui.sessions.suggestions import read_suggestions
from strata_tui.sessions.unclosed import Unclosed
from strata_tui.store.state import NewerFormatError
from strata_tui.transcripts.readers import session_at
from strata_tui.writing.proposal import (
    Allowance,
    Checked,
    Objection,
    Proposal,
    objections_in,
    objections_to,
)
from strata_tui.writing.writer import Receipt


class Review(Checked, frozen=True):
    """A close's Plan. Objections block it; duplicates are only listed."""

    proposal: Proposal
    duplicates: dict[Entry, Item]
    scanned: int
    # The findings that the person lets through, one for each piece of text.
    let_through: list[Objection]

    @property
    def caution(self) -> str:
        """For wherever the close is summed up, since a diff shows a secret only as dots."""
        kinds = Counter(each.kind == "secret" for each in self.let_through)
        said = (count(n, "secret" if is_secret else "finding") for is_secret, n in kinds.items())
        return f"{' and '.join(said)} left in" * bool(kinds)


def begin(loader: MemoryLoader, request: Request) -> Close:
    """Choose the sessions, and the Draft if there is one already."""
    close = Close.begin(loader)
    close.request = request
    if request.resumes:
        _resume(close)
    queued = _queued_draft(close)
    if supplied := request.draft or queued:
        close.evidence.clear()
        close.supply(supplied)
    if queued:
        close.remark = "This Draft was written by Claude."
    elif request.sessions or request.transcript:
        close.choose([*_named_sessions(close), *(close.chosen.values() if supplied else ())])
        close.is_named = True
    elif request.resumes and not close.chosen and not close.is_saved:
        # Only here: a headless close run twice must not go on to another day.
        close.choose(close.backlog.to_close)
    close.add_intentions(request.next_steps)
    close.allowed.rules |= request.allowed_rules
    close.share |= request.share
    return close


def begin_in(worktree: Path, close: Close) -> Close:
    """The same sessions and choices, to be closed in the worktree where they ran."""
    request = replace(
        close.request,
        sessions=list(close.chosen),
        transcript=None,
        takes_queued_draft=close.request.takes_queued_draft and not close.request.transcript,
        next_steps=[entry.text for entry in close.intentions if entry.ticked],
        share=close.share,
        resumes=False,
    )
    workspace = replace(close.loader.workspace, project=find_project(worktree))
    moved = begin(MemoryLoader(workspace), request)
    moved.skipped = close.skipped
    moved.remark = f"Closing in {worktree.name}, where the work was done."
    return moved


def gather(close: Close, progress: Progress = unwatched) -> list[Distilled]:
    """Draw the offline Draft, and put in what Claude has written of the sessions already."""
    close.gather(progress)
    stored = [] if close.request.distills is False else merge_stored(close)
    if not close.request.is_dry_run:
        # Without hooks, this may be the only copy of Claude's notes that a restore will have.
        snapshot(close.loader)
        guard_private_files(close.loader.workspace, close.memory)
    return stored


def review(close: Close) -> Review:
    """Plan it, and scan the entries or, once they are clean, what else the files would gain."""
    workspace, proposal = close.loader.workspace, propose_close(close)
    plan = proposal.plan()
    if withhold_personal(close, plan):
        plan = proposal.plan()
    entries = close.written_entries()
    by_rule, allowed = Allowance(close.allowed.rules), close.allowed.values
    found = objections_in(workspace, entries, by_rule)
    if all(each.value in allowed for each in found):
        found += objections_to(workspace, plan, by_rule)
    objections = [each for each in found if each.value not in allowed]
    let_through = {each.value: each for each in reversed(found) if each.value in allowed}
    duplicates = already_held(close.memory, (e for e in close.draft.entries if e.ticked))
    return Review(plan, objections, proposal, duplicates, len(entries), [*let_through.values()])


def finish(close: Close, receipt: Receipt) -> None:
    """After the write: have the next session's brief ready, and drop a draft that is spent."""
    workspace = close.loader.workspace
    if receipt.id:
        from strata_tui.hook_answers.refreshing import refresh_hooks

        note_first_run(workspace, close.backlog.latest_day or workspace.today)
        refresh_hooks(close.loader)
    elif close.is_saved:
        saved.discard(close)


def _resume(close: Close) -> None:
    try:
        close.remark = "Going on with your draft." if saved.resume(close) else ""
        if len(saved_drafts(close.loader.workspace)) > 1:
            close.remark += " Another waits behind it."
    except NewerFormatError:
        raise
    except UnreadableError as error:
        close.remark = f"{error}; starting afresh."


def _queued_draft(close: Close) -> Draft | None:
    """The one for the sessions named, or else the oldest. It never replaces the person's work."""
    request = close.request
    if request.draft or request.transcript or not request.takes_queued_draft:
        return None
    queue, close.unreadable = read_queue(close.loader.workspace)
    known = [session.id for session in close.backlog.all]
    for each in () if any(entry.edited for entry in close.draft.entries) else queue:
        named = spelled_out(each.draft.sessions, known)
        if all(any(key.startswith(given) for key in named) for given in request.sessions):
            return each.draft
    return None


def _named_sessions(close: Close) -> Iterator[Unclosed]:
    sessions = [session_named(close.backlog.all, given) for given in close.request.sessions]
    if path := close.request.transcript:
        session = session_at(path)
        if session.size and not session.first_uuid and not session.has_reply and not session.cwd:
            raise BadInputError(f"{path}: it holds no record of a session")
        sessions.append(session)
    unclosed = {each.session.path: each for each in close.backlog.unclosed}
    for session in sessions:
        start = close.marks.closed_up_to.get(session.id, 0)
        if session.path in unclosed or start < session.size:
            yield unclosed.get(session.path) or Unclosed(session, start)


def offer_inbox(close: Close) -> None:
    """Add Claude's unreviewed project notes to the Draft, unticked."""
    held = {e.source for e in close.draft.entries}
    inbox = read_inbox(close.loader, takes_snapshot=False)
    close.draft.entries += [entry for entry in offered(inbox) if entry.source not in held]


def offer_suggestions(close: Close) -> None:
    """What sessions proposed and still waits, unticked unless the person has ticked it."""
    held = {(each.name, each.received): each for each in close.suggestions}
    waiting = read_suggestions(close.loader.workspace)[0]
    close.suggestions = [held.get((each.name, each.received), each) for each in waiting]


def fold_into_draft(loader: MemoryLoader, entry: Entry) -> None:
    """Put an entry into the draft of the next close."""
    close = begin(loader, Request(resumes=True))
    close.draft.entries = [*(e for e in close.draft.entries if e.source != entry.source), entry]
    saved.save(close)
