"""One session's entries: what its record proves, ticked, and its turning points as quotes."""

from __future__ import annotations

from collections.abc import Sequence

from strata_tui.extract.changes import Replay, pull_requests_in
from strata_tui.extract.goal import goal_of
from strata_tui.extract.quotes import plans_in, remarks_in, reports_in
from strata_tui.extract.tasks import answers_in, open_tasks_in
from strata_tui.host.git import Commit
from strata_tui.host.workspace import Workspace
from strata_tui.model.draft import Entry, Part
from strata_tui.model.session import Conversation

# How many of a part are ticked, and how many unticked ones are offered besides.
_MOST_TICKED = {Part.ACTIONS: 10, Part.DECISIONS: 6, Part.NEXT_STEPS: 8}
_MOST_OFFERED = 5


def entries_from(
    workspace: Workspace,
    conversation: Conversation,
    commits: Sequence[Commit],
    agent: str = "Claude",
) -> list[Entry]:
    """`commits` are those of the session's hours, whoever's work they are. `agent` is a name."""
    goal, changes = goal_of(conversation), Replay(workspace, conversation)
    distinct: dict[tuple[Part, str], Entry] = {}
    for entry in (
        *([goal] if goal else []),
        *reports_in(conversation, agent),
        *pull_requests_in(conversation),
        *changes.commits(commits),
        *plans_in(conversation, agent),
        *answers_in(conversation),
        *open_tasks_in(conversation),
        *remarks_in(conversation, agent),
        *changes.files(),
    ):
        if conversation.cwd[1:] and entry.part is not Part.FILES and not entry.quote:
            entry.text = entry.text.replace(f"{conversation.cwd}/", "")
        if entry.text:
            distinct.setdefault(entry.identity, entry)
    # A close records a session by its ticked lines, so a poor goal is better than no line.
    if goal and not any(e.ticked and e.part is not Part.NEXT_STEPS for e in distinct.values()):
        goal.ticked = True
    return [
        entry
        for part in Part
        for entry in _within_limits(part, [e for e in distinct.values() if e.part is part])
    ]


def _within_limits(part: Part, entries: list[Entry]) -> list[Entry]:
    ticked = [entry for entry in entries if entry.ticked]
    for entry in ticked[_MOST_TICKED.get(part, len(ticked)) :]:
        entry.ticked = False
    offered = [entry for entry in entries if not entry.ticked]
    return [*(entry for entry in entries if entry.ticked), *offered[:_MOST_OFFERED]]
