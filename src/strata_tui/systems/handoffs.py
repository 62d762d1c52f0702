"""The parts of a session or a handoff, under known labels."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from strata_tui.documents.fields import (
    Fields,
    Labels,
    bullet_lines,
    field_lines,
    read_fields,
    says_nothing,
)
from strata_tui.documents.markdown import BULLET, Markdown, Section, appended
from strata_tui.documents.regex import regex
from strata_tui.documents.text import inert
from strata_tui.model.draft import SINGLE_TEXTS, Draft, Part
from strata_tui.model.item import SessionInfo
from strata_tui.model.thread import Thread, tagged, untagged
from strata_tui.systems.lineage import descents_in
from strata_tui.systems.thread_rows import as_told, implied_by, thread_in, thread_rows

SESSION_SPELLINGS: dict[str, str] = {
    Part.GOAL: "Objective|Goal|Goals|Objectif|But",
    Part.OUTCOME: "Outcome|Result|Résultat|Session Summary|Résumé|Where things stand|"
    "Immediate Context|Contexte immédiat|Résumé de session|Résumé de la session",
    Part.ACTIONS: "Actions|Action|Current Progress|Progress|What was done|Avancement",
    Part.DECISIONS: "Decisions|Decision|Decisions Made|Décisions prises|Active Decisions|"
    "Décisions actives",
    Part.ERRORS: "Errors encountered|Errors|Erreurs rencontrées|Erreurs",
    Part.WORKED: "What worked|Ce qui a marché|Ce qui a fonctionné",
    Part.DEAD_ENDS: "Dead ends|Graveyard Additions|Impasses",
    Part.DEBT: "Technical debt|Debt|Technical Debt Logged|Dette technique|"
    "Pending Technical Debt|Dette technique en attente",
    Part.FACTS: "Facts to retain|Facts|Memory updates|Faits à retenir|À retenir",
    Part.PREFERENCES: "Preferences|User Context Updates",
    Part.NEXT_STEPS: "Next steps|Next step|Next Actions|Priority Queue|Prochaines étapes|"
    "Prochaine étape|Étapes suivantes|Prochaines actions|Pick up here — immediate action|"
    "File de priorité|Priorités",
    Part.FILES: "Files modified|Files|Files changed|Fichiers modifiés|Fichiers",
    "threads": "Threads",
    "other_threads": "Other threads",
    "constraints": "Known Constraints|Constraints|Contraintes|Contraintes connues",
    "profile": "User Profile|Profil|Profil utilisateur",
    "opening_note": "Opening note for next session|Opening note",
    "previous": "Previous session|Session précédente",
    "project": "Project|Projet",
    "path": "Path",
    "worktree": "Worktree",
    "full_record": "Full record",
    "date": "Date|Last updated|Updated|Last session|Mis à jour|Dernière mise à jour",
}
SESSION_LABELS = Labels(SESSION_SPELLINGS)
_THREAD_FIELDS = ("threads", "other_threads")
# In a list that a close writes, only a mark ends a step: any words may be the step's own.
_STRUCK = regex(r"\[-\] |~~[^~]+~~(?:$|\s+[(—–-])")


def label_of(name: str) -> str:
    """The spelling that we write."""
    return SESSION_SPELLINGS[name].partition("|")[0]


def section_of(page: Markdown, name: str) -> Section | None:
    """The section that holds a part."""
    return page.find(lambda title: SESSION_LABELS.name_of(title) == name)


def with_lists(lines: Sequence[str], draft: Draft, parts: Iterable[Part]) -> list[str]:
    """The lines, then each part's entries under its label."""
    lists = (field_lines(label_of(part), draft.sentences(part), always_list=True) for part in parts)
    blocks = [block for block in (lines, *lists) if block]
    return [line for block in blocks for line in ("", *block)][1:]


def session_info(fields: Fields, lines: Iterable[str] = ()) -> SessionInfo:
    """What was read under these labels, from these lines."""
    own, carried = (
        tuple(filter(None, map(thread_in, fields.get(name, [])))) for name in _THREAD_FIELDS
    )
    implied = implied_by(own)
    said = {p: [untagged(value, implied) for value in fields[p]] for p in Part if fields.get(p)}
    if Part.NEXT_STEPS in said:
        said[Part.NEXT_STEPS] = [e for e in said[Part.NEXT_STEPS] if not _STRUCK.match(e[1])]
    others = [value for name, values in fields.items() if name not in said for value in values]
    named = ("; ".join(fields.get(name, [])) for name in ("previous", "worktree", "full_record"))
    previous, worktree, full_record = named
    return SessionInfo(
        {part: [text for _, text in values] for part, values in said.items()},
        [value for value in others if not thread_in(value)],
        previous,
        worktree,
        full_record,
        descents_in(lines),
        threads=tuple(as_told(each, *(said.get(p, ()) for p in SINGLE_TEXTS)) for each in own),
        other_threads=carried,
        threads_of={p: names for p in said if any(names := [name for name, _ in said[p]])},
    )


def with_threads(text: str, own_rows: Sequence[str], others: Sequence[Thread]) -> str:
    """A handoff with these rows in place of those that it has. Other lines there stay."""
    for name, rows in zip(_THREAD_FIELDS, (own_rows, thread_rows(others)), strict=True):
        page = Markdown(text)
        section = section_of(page, name)
        if section is None:
            text = appended(text, "\n".join([f"## {label_of(name)}", *rows])) if rows else text
            continue
        start, end = section.start + 1, page.content_end(section.start, section.end)
        ours = (bullet for bullet in page.bullets(start, end) if thread_in(bullet.text))
        taken = {number for bullet in ours for number in range(bullet.start, bullet.end)}
        rest = [page.lines[number] for number in range(start, end) if number not in taken]
        if rows or any(map(str.strip, rest)):
            text = page.spliced(start, end, [*rows, *rest])
        else:
            text = page.spliced(page.content_end(0, section.start), end, [])
    return text


def handed_on(
    text: str, steps: Sequence[str], own: Sequence[Thread], others: Sequence[Thread]
) -> str:
    """A handoff with other steps and threads, and nothing else changed."""
    held = session_info(read_fields(Markdown(text), SESSION_LABELS))
    implied = implied_by(held.threads)
    text = with_next_steps(text, [tagged(*untagged(step), implied) for step in steps])
    if (held.threads, held.other_threads) == (tuple(own), tuple(others)):
        return text
    return with_threads(text, thread_rows(own, *map(held.by_thread, SINGLE_TEXTS)), others)


def with_next_steps(text: str, steps: Sequence[str]) -> str:
    """A handoff that lists these next steps. Rows that stay are kept as they are written."""
    page = Markdown(text)
    section = section_of(page, Part.NEXT_STEPS)
    if section is None:
        return appended(text, "\n".join(["## Next Steps", *bullet_lines(steps)])) if steps else text
    bullets = page.bullets(section.start + 1, section.end)
    if not bullets:
        end = page.content_end(section.start, section.end)
        # Steps written as prose stay as they are for as long as they are open.
        prose = " ".join(line.strip() for _, line in page.prose(section.start + 1, end))
        staying = [step for step in steps if untagged(step)[1] == step or step in prose]
        own = [
            line
            for number, line in enumerate(page.lines[section.start + 1 : end], section.start + 1)
            if not page.is_prose[number]
            or (not says_nothing(line) and any(line.strip() in step for step in staying))
        ]
        new = [step for step in steps if step not in " ".join(map(str.strip, own))]
        return page.spliced(section.start + 1, end, [*own, *bullet_lines(new)])
    first = page.lines[bullets[0].start]
    match = BULLET.match(first)
    marker = first[: match.start(3) if match else 0].replace("[x]", "[ ]").replace("[X]", "[ ]")
    written = {untagged("; ".join((b.text, *b.children)))[1]: b for b in bullets if not b.done}
    rows = [
        _retagged(page.lines[b.start : b.end], step)
        if (b := written.get(untagged(step)[1]))
        else [marker + inert(step)]
        for step in steps
    ]
    over = (b for b in bullets if b.done or _STRUCK.match(untagged(b.text)[1]))
    rows += [page.lines[bullet.start : bullet.end] for bullet in over]
    for number, row in enumerate(rows, 1):
        row[0] = re.sub(r"^(\s*)\d+", rf"\g<1>{number}", row[0])
    taken = {number for bullet in bullets for number in range(bullet.start, bullet.end)}
    between = [page.lines[n] for n in range(bullets[0].start, bullets[-1].end) if n not in taken]
    lines = [*(line for row in rows for line in row), *filter(str.strip, between)]
    return page.spliced(bullets[0].start, bullets[-1].end, lines)


def reads_as_step(text: str) -> bool:
    """Whether it would be an open step once written. "None" and a struck row would not."""
    written = Markdown(with_next_steps("", [text]))
    return bool(session_info(read_fields(written, SESSION_LABELS)).steps)


def _retagged(row: list[str], step: str) -> list[str]:
    """A written row, with the step's prefix in place of its own."""
    match, prefix = BULLET.match(row[0]), step.removesuffix(untagged(step)[1])
    at = match.start(3) if match else 0
    return [row[0][:at] + prefix + untagged(row[0][at:])[1], *row[1:]]
