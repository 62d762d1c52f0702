"""Claude in a close: which sessions it reads, and its entries in place of the offline ones."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from strata_tui.close.choices import Close, StepChoice
from strata_tui.close.evidence import Evidence
from strata_tui.close.threads import assign_threads, branch_thread_of
from strata_tui.distill.answers import Distilled, distilled_from, material_of, stored_answers
from strata_tui.distill.request import Background, dated_lines, request_for
from strata_tui.documents.sameness import wording
from strata_tui.errors import UnreadableError
from strata_tui.model.draft import SINGLE_TEXTS, Entry, Part
from strata_tui.notes.from_draft import note_title
from strata_tui.notes.patterns import DAYS_IN_A_PATTERN, Pattern
from strata_tui.notes.promotion import Promotion
from strata_tui.sessions.closed import entry_digest
from strata_tui.sessions.open_steps import OpenStep
from strata_tui.sessions.unclosed import Unclosed

OVERRULED = "a later session overruled it"
JUDGED = "a pattern, in Claude's judgement"
_MENTIONS_THAT_MAKE_IT_THE_SAME = 2
_PLAN_OPENING = 200


def background_of(close: Close) -> Background:
    """As the Close is now. Other threads may read it while the Close changes."""
    return Background(
        close.loader,
        close.memory,
        close.backlog.all,
        [
            OpenStep(each.entry.text, each.since, thread=each.entry.thread)
            for each in close.carried
            if each.choice is StepChoice.KEEP
        ],
        list(close.open_threads),
        [
            f"{entry.part}: {entry.sentence()}"
            for entry in (*close.intentions, *close.draft.entries)
            if entry.edited and entry.ticked
        ],
        list(close.chosen.values()),
    )


def as_far_as_read(close: Close, sessions: Iterable[Unclosed]) -> list[Distilled]:
    """Each session with the answers that are stored. It calls nothing."""
    workspace, found = close.loader.workspace, []
    for each in sessions:
        # The offline Draft says why a session cannot be read.
        with suppress(UnreadableError):
            material = material_of(workspace, each, close.backlog.all, close.marks)
            found.append(distilled_from(material, stored_answers(workspace, each)))
    return found


def merge_stored(close: Close) -> list[Distilled]:
    """Use what Claude has written of the chosen sessions already."""
    workspace, chosen = close.loader.workspace, () if close.is_supplied else close.chosen.values()
    found = as_far_as_read(close, (each for each in chosen if stored_answers(workspace, each)))
    merge(close, found)
    return found


def texts_to_send(background: Background, sessions: Iterable[Distilled]) -> list[str]:
    """One for each call. A later call of a chain also gets the answers before it."""
    return [
        request_for(background, each, part).question.text
        for each in sessions
        for part in each.unread
    ]


def chains_of(close: Close, sessions: Iterable[Distilled]) -> list[list[str]]:
    """A session waits for those whose work it goes on with: its branch's, or its plan's."""
    chains: dict[str, list[str]] = {}
    proposed_in: dict[str, str] = {}
    for each in sessions:
        plans = [line.text for line in each.material.lines if line.is_plan]
        carried = (chain for start, chain in proposed_in.items() if plans and start in plans[0])
        branch = branch_thread_of(close, each.material.unclosed.session)
        chain = branch or next(carried, each.session)
        chains.setdefault(chain, []).append(each.session)
        proposed_in |= {plan.strip()[:_PLAN_OPENING]: chain for plan in plans}
    return list(chains.values())


def merge(close: Close, sessions: Iterable[Distilled]) -> None:
    """What the person edited or kept stays, and what they unticked stays unticked."""
    for each in sessions:
        # A session may have been unticked while Claude was writing.
        found = close.evidence.get(each.session)
        if not found or not each.answers or (found.is_distilled and each.unread):
            continue
        if found.stamp != each.stamp:
            _replace_entries(close, found, each)
            _set_aside_withdrawn(close, each)
            _set_aside_superseded(close, each)
            found.stamp = each.stamp
            found.name = next((answer.name for answer in each.answers if answer.name), "")
            found.continues = next((a.continues for a in each.answers if a.continues), "")
        if not each.unread:
            # A running session may have gone on since; that is left for the next close.
            found.offset, found.is_distilled = min(found.offset, each.material.end), True
    close.propose_notes()
    assign_threads(close)


def _replace_entries(close: Close, found: Evidence, distilled: Distilled) -> None:
    parts = distilled.parts
    replaced = {entry for entry in found.entries if not _stays(entry, parts)}
    kept = [entry for entry in found.entries if entry not in replaced]
    ticks = {e.identity: e.ticked for e in replaced if e.by_claude or not (e.ticked or e.quote)}
    reworded = {(e.part, e.quote) for e in close.draft.entries if e.edited and e.by_claude}
    taken = {e.part for e in kept if e.part in SINGLE_TEXTS and e.edited and e.ticked}
    known = {entry.identity for entry in kept}
    fresh = (entry for entry in _current(distilled) if entry.identity not in known)
    new = [entry for entry in fresh if (entry.part, entry.quote) not in reworded]
    for entry in new:
        if entry_digest(entry) in close.marks.declined:
            entry.ticked, entry.source = False, f"{entry.source}; left out of the harvest"
        entry.ticked = ticks.get(entry.identity, entry.ticked) and entry.part not in taken
    close.draft.entries = [*(e for e in close.draft.entries if e not in replaced), *new]
    # Held as evidence, they leave with their session, and are saved with the draft.
    found.entries = [*kept, *new]


def _current(distilled: Distilled) -> Iterator[Entry]:
    """Copies of the entries. Where turns are still unread, nobody knows how things stand."""
    for entry in distilled.entries:
        copy = replace(entry, details=dict(entry.details))
        if distilled.unread and entry.part is not Part.GOAL:
            copy.doubt = copy.doubt or "the session went on after Claude wrote this"
            copy.ticked &= entry.part is not Part.OUTCOME
        yield copy


def _stays(entry: Entry, spoken_for: set[Part]) -> bool:
    if entry.edited or entry.by_claude:
        return entry.edited
    if entry.quote:
        # A passage was only offered, so a tick on it is the person's.
        return entry.ticked or Part.OUTCOME not in spoken_for
    return entry.part in (Part.FILES, Part.ACTIONS) or entry.part not in spoken_for


def _set_aside_withdrawn(close: Close, distilled: Distilled) -> None:
    gone = {text for answer in distilled.answers for text in answer.withdrawn}
    for entry in close.draft.entries:
        if entry.by_claude and entry.text in gone and entry.session != distilled.session:
            entry.ticked &= entry.edited or entry.part is Part.GOAL
            entry.doubt = entry.doubt if entry.ticked else OVERRULED


def _set_aside_superseded(close: Close, distilled: Distilled) -> None:
    """After an undo, the note that an entry replaces is an entry again."""
    for newer in (e for e in distilled.entries if e.ticked and e.detail("supersedes")):
        title = wording(newer.detail("supersedes"))
        for entry in (e for e in close.draft.entries if e.by_claude and e.ticked and not e.edited):
            if entry.identity != newer.identity and wording(note_title(entry)) == title:
                entry.ticked, entry.doubt = False, "a later turn overruled it"


def add_judged_patterns(close: Close) -> None:
    """Those that Claude saw, and that no search for repeated words would find."""
    workspace = close.loader.workspace
    answers = [a for each in close.chosen.values() for a in stored_answers(workspace, each)]
    judged = {text: set(lines) for answer in answers for text, lines in answer.patterns.items()}
    dated = dated_lines(background_of(close)) if judged else []
    for text, digests in judged.items():
        pattern = Pattern(text, tuple(mention for mention in dated if mention.digest in digests))
        shared = (sum(m.digest in digests for m in p.pattern.mentions) for p in close.promotions)
        is_new = max(shared, default=0) < _MENTIONS_THAT_MAKE_IT_THE_SAME
        if is_new and len(pattern.dates) >= DAYS_IN_A_PATTERN:
            close.promotions.insert(0, Promotion.of(pattern))
            close.promotions[0].entry.source = JUDGED
