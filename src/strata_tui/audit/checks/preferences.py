"""`preference`: one wish that Claude has noted in several projects."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date
from functools import partial

from strata_tui.audit.context import AuditContext
from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.documents.text import clip, count, one_line
from strata_tui.host.files import text_or_nothing
from strata_tui.language.repetition import find_repeats
from strata_tui.language.statement import Stance, Statement, read_statement
from strata_tui.model.item import Item, Kind, NoteInfo
from strata_tui.scan import scan
from strata_tui.systems.base import Note, Role
from strata_tui.writing.edits import Edits

_LEAST_PROJECTS = 3
# The share of a rule's words that another line has if it is on the same point.
_SAME_POINT = 0.75


def shared_preferences(context: AuditContext) -> Iterator[Finding]:
    """Other projects' notes are read only for an audit of all projects."""
    notes = [
        note
        for note in (context.notes if context.all_projects else ())
        if note.project and note.about(NoteInfo).is_personal and not note.origin.subagent
        if not scan(_wish(note), context.workspace.sensitive_terms)
    ]
    owners = {owner: n for n, owner in enumerate(dict.fromkeys(map(_owner, notes)), 1)}
    if len(owners) < _LEAST_PROJECTS:
        return
    said = {note: read_statement(_wish(note)) for note in notes}
    rules = [read_statement(line) for line in _lines_for_all_projects(context)]
    # Repeats are counted by distinct days, so each project stands as a day of its own.
    lines = [(_wish(note), date.fromordinal(owners[_owner(note)])) for note in notes]
    for repeat in find_repeats(lines, _LEAST_PROJECTS):
        members = [notes[n] for n in (repeat.representative, *repeat.members)]
        # A repeat can hold a dissenter, and even be named after it.
        best = min(members, key=lambda note: sum(_oppose(said[note], said[n]) for n in members[1:]))
        alike = (n for n in notes if n in members or _share_a_point(said[best], said[n]))
        against = [note for note in alike if _oppose(said[best], said[note])]
        agreeing = [note for note in members[1:] if note not in against]
        is_kept = any(_is_on_point(said[best], rule) for rule in rules)
        if not is_kept and len(set(map(_owner, agreeing))) >= _LEAST_PROJECTS:
            yield _finding(context, best, agreeing, against)


def _wish(note: Item) -> str:
    return one_line(note.about(NoteInfo).description or note.title)


def _owner(note: Item) -> str:
    return note.origin.other_memory


def _lines_for_all_projects(context: AuditContext) -> Iterator[str]:
    for rule in context.memory.of(Kind.RULE):
        yield from () if rule.project else text_or_nothing(rule.path).split("\n")


def _is_on_point(rule: Statement, other: Statement) -> bool:
    return len(rule.terms & other.terms) >= _SAME_POINT * len(rule.terms)


def _share_a_point(a: Statement, b: Statement) -> bool:
    return _is_on_point(a, b) or _is_on_point(b, a)


def _oppose(a: Statement, b: Statement) -> bool:
    return _rules_out(a, b) or _rules_out(b, a)


def _rules_out(statement: Statement, other: Statement) -> bool:
    """Whether it forbids what the other asks for. One that forbids nothing asks for all it says."""
    forbidden = statement.objects_of(Stance.FORBIDS)
    if not other.objects_of(Stance.FORBIDS):
        return any(phrase & other.terms for phrase in forbidden)
    return not set(forbidden).isdisjoint(other.objects_of(Stance.DEMANDS))


def _finding(
    context: AuditContext, best: Item, agreeing: list[Item], against: list[Item]
) -> Finding:
    projects = count(len(set(map(_owner, agreeing))), "project")
    dissent = ", ".join(sorted({note.project for note in against}))
    keep = partial(_keep, context, _wish(best), projects, dissent)
    return Finding(
        "preference",
        Severity.INFO,
        best.path,
        1,
        f"in {projects}{f', but not in {dissent}' * bool(dissent)}: {clip(_wish(best), 100)}",
        (Fix("make it a rule for all projects", keep),),
        tuple(note.path for note in (*agreeing, *against) if note is not best),
        (
            *(f"{note.project}: {_wish(note)}" for note in agreeing),
            *(f"{note.project} disagrees: {_wish(note)}" for note in against),
        ),
    )


def _keep(context: AuditContext, wish: str, projects: str, dissent: str, edits: Edits) -> None:
    if dissent:
        edits.notice(f"The rule will also load in {dissent}, where a note says otherwise")
    why = f"**Why:** It was asked for in {projects}."
    rule = Note(wish, why, "convention", (), context.workspace.today)
    context.loader.systems.keeper(Role.RULES).keep_rule(edits, rule, for_all_projects=True)
