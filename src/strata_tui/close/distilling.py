"""Claude in a close: what it is asked, and its Draft in place of the offline one."""

from __future__ import annotations

from strata_tui.claude.client import find_client
from strata_tui.close.choices import Close, StepChoice
from strata_tui.distill.answer import AUTHOR, JUDGED, Distilled, is_judged
from strata_tui.distill.request import DistillRequest, request_for
from strata_tui.model.draft import SINGLE_TEXTS, Entry, Part
from strata_tui.notes.promotion import Promotion, Target
from strata_tui.sessions.unclosed import conversation_of

# The offline Draft only offers these, so a tick on one is the person's.
_ONLY_OFFERED = (Part.DEAD_ENDS, Part.PREFERENCES, Part.FACTS)
_MENTIONS_THAT_MAKE_IT_THE_SAME = 2


def prepare(close: Close) -> DistillRequest:
    """Reads the chosen sessions and calls nothing. Raises if there is no client or no session."""
    workspace, sessions = close.loader.workspace, close.backlog.all
    find_client(workspace.places.environ)
    read = {
        key: conversation_of(workspace, each, sessions, close.marks)
        for key, each in close.chosen.items()
    }
    kept = (each.entry for each in close.carried if each.choice is StepChoice.KEEP)
    steps = [entry.text for entry in (*close.intentions, *kept)]
    return request_for(close.loader, close.memory, read, sessions, close.draft, steps)


def merge(close: Close, distilled: Distilled) -> None:
    """Entries that the person edited or ticked stay, and what they unticked stays unticked."""
    draft, sessions = close.draft, set(distilled.draft.sessions)
    # A session may have been unticked while Claude was writing.
    new = [entry for entry in distilled.draft.entries if entry.session in close.chosen]
    written = {entry.part for entry in new}
    drawn = (
        entry for key, found in close.evidence.items() if key in sessions for entry in found.entries
    )
    replaced = {entry for entry in drawn if not _stays(entry, written)}
    kept = [entry for entry in draft.entries if entry not in replaced]
    known = {entry.identity for entry in kept if not entry.proposed}
    refused = {e.identity for e in replaced if not e.ticked and not _was_only_offered(e)}
    reworded = {(e.part, e.session) for e in kept if e.edited and e.ticked}
    new = [entry for entry in new if entry.identity not in known]
    for entry in new:
        is_single = entry.part in SINGLE_TEXTS
        is_said = is_single and not reworded.isdisjoint(
            {(entry.part, entry.session), (entry.part, "")}
        )
        entry.ticked &= entry.identity not in refused and not is_said
    draft.entries = [*kept, *new]
    draft.id = draft.id or distilled.draft.id
    # Held as evidence, they leave with their session, and are saved with the draft.
    for key, found in close.evidence.items():
        found.entries = [entry for entry in found.entries if entry not in replaced]
        found.entries += [entry for entry in new if entry.session == key]
    close.propose_notes()
    _add_patterns(close, distilled)


def _was_only_offered(entry: Entry) -> bool:
    return entry.part in _ONLY_OFFERED and not entry.source.startswith(AUTHOR)


def _stays(entry: Entry, written: set[Part]) -> bool:
    if entry.edited or entry.part is Part.FILES:
        return True
    if entry.part in SINGLE_TEXTS:
        return entry.part not in written
    return entry.ticked and _was_only_offered(entry)


def _add_patterns(close: Close, distilled: Distilled) -> None:
    held = [
        each
        for each in close.promotions
        if not is_judged(each) or each.target is not Target.LATER or each.entry.edited
    ]
    for pattern in distilled.patterns:
        own = {mention.digest for mention in pattern.mentions}
        shared = (sum(m.digest in own for m in each.pattern.mentions) for each in held)
        if max(shared, default=0) < _MENTIONS_THAT_MAKE_IT_THE_SAME:
            held.append(Promotion.of(pattern))
            held[-1].entry.source = JUDGED
    close.promotions = held
