"""One session's entries, from its conversation and the commits of its hours."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from strata_tui.extract.commands import commits_in, errors_in, reverts_in
from strata_tui.extract.corrections import remarks_in
from strata_tui.extract.files import files_in, new_files_in
from strata_tui.extract.goal import goal_of
from strata_tui.extract.outcome import outcome_of, reported_actions
from strata_tui.extract.plans import decisions_in
from strata_tui.extract.prose import tidy
from strata_tui.extract.tasks import from_compaction, loose_ends, pull_requests_in, tasks_in
from strata_tui.host.git import Commit
from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import Entry, Part
from strata_tui.model.session import Conversation, ToolCall

# How many of a part are ticked, and how many unticked ones are offered besides.
_MOST_TICKED = {Part.ACTIONS: 10, Part.DECISIONS: 6, Part.ERRORS: 3, Part.NEXT_STEPS: 8}
_MOST_OFFERED = 6
_ENOUGH_ACTIONS = 3


def entries_from(
    workspace: Workspace, conversation: Conversation, commits: Sequence[Commit]
) -> list[Entry]:
    """Everything that the evidence shows, with the doubtful and the surplus unticked."""
    goal = goal_of(conversation)
    recorded = [
        *commit_entries(commits),
        *commits_in(conversation),
        *pull_requests_in(conversation),
        *tasks_in(conversation),
    ]
    outcome = list(outcome_of(conversation))
    calls = [*conversation.of(ToolCall), *conversation.delegated]
    reported = [e for e in reported_actions(conversation) if not _repeats(e, outcome)]
    # Claude's own account fills in where commits and tasks say little, and new files after it.
    created = list(new_files_in(workspace, calls, conversation.cwd))
    for known, fillers in ((recorded, reported), ([*recorded, *reported], created)):
        actions = {e.identity for e in known if e.part is Part.ACTIONS and e.ticked}
        for entry in fillers:
            entry.ticked &= len(actions) < _ENOUGH_ACTIONS
    distinct: dict[tuple[Part, str], Entry] = {}
    for entry in (
        *([goal] if goal else []),
        *outcome,
        *recorded,
        *reported,
        *(entry for entry in created if entry.ticked),
        *decisions_in(conversation),
        *errors_in(conversation),
        *loose_ends(conversation),
        *from_compaction(conversation),
        *reverts_in(conversation),
        *remarks_in(conversation),
        *files_in(workspace, calls, conversation.cwd),
    ):
        if conversation.cwd[1:] and entry.part is not Part.FILES:
            entry.text = entry.text.replace(f"{conversation.cwd}/", "")
        # A plan's heading is no news as a decision where it is the goal, unless it has a reason.
        is_echo = (
            entry.part is Part.DECISIONS
            and not entry.details
            and (Part.GOAL, entry.identity[1]) in distinct
        )
        if entry.text and not is_echo:
            distinct.setdefault(entry.identity, entry).ticked |= entry.ticked
    return [
        entry
        for part in Part
        for entry in _within_limits(part, [e for e in distinct.values() if e.part is part])
    ]


def _repeats(entry: Entry, outcome: list[Entry]) -> bool:
    return any(entry.text[:60] in other.text for other in outcome)


def commit_entries(commits: Sequence[Commit]) -> Iterator[Entry]:
    """An action for each commit, and a possible dead end for each revert."""
    for commit in commits:
        source = f"commit {commit.id[:7]}"
        excerpt = "\n\n".join(filter(None, (commit.subject, commit.body, "\n".join(commit.files))))
        yield Entry(Part.ACTIONS, tidy(commit.subject), source=source, excerpt=excerpt[:1500])
        if commit.subject.startswith('Revert "'):
            reason = [
                line for line in commit.body.split("\n") if not line.startswith("This reverts")
            ]
            details = {"why": why} if (why := tidy(" ".join(reason))) else {}
            tried = tidy(commit.subject.removeprefix("Revert ").strip('"'))
            yield Entry(Part.DEAD_ENDS, tried, details, False, source, excerpt[:1500])


def _within_limits(part: Part, entries: list[Entry]) -> list[Entry]:
    ticked = [entry for entry in entries if entry.ticked]
    for entry in ticked[_MOST_TICKED.get(part, len(ticked)) :]:
        entry.ticked = False
    offered = [entry for entry in entries if not entry.ticked]
    return [*(entry for entry in entries if entry.ticked), *offered[:_MOST_OFFERED]]
