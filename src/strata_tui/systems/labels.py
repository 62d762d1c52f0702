"""The labels under which sessions and handoffs hold their parts, in English and French."""

from __future__ import annotations

import re
from collections.abc import Sequence

from strata_tui.documents.fields import Fields, Labels, bullet_lines, says_nothing
from strata_tui.documents.markdown import BULLET, Markdown, appended
from strata_tui.documents.text import inert
from strata_tui.model.draft import Part
from strata_tui.model.item import SessionInfo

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


def session_info(fields: Fields) -> SessionInfo:
    """What was read under these labels."""
    parts = {part: fields[part] for part in Part if fields.get(part)}
    others = [value for name, values in fields.items() if name not in parts for value in values]
    named = ("; ".join(fields.get(name, [])) for name in ("previous", "worktree", "full_record"))
    previous, worktree, full_record = named
    return SessionInfo(parts, others, previous, worktree, full_record)


def with_next_steps(text: str, steps: Sequence[str]) -> str:
    """A handoff that lists these next steps. Rows that stay are kept as they are written."""
    page = Markdown(text)
    section = page.find(lambda title: SESSION_LABELS.name_of(title) == Part.NEXT_STEPS)
    if section is None:
        return appended(text, "\n".join(["## Next Steps", *bullet_lines(steps)])) if steps else text
    bullets = page.bullets(section.start + 1, section.end)
    if not bullets:
        end = page.content_end(section.start, section.end)
        # Steps written as prose stay as they are for as long as they are open.
        own = [
            line
            for number, line in enumerate(page.lines[section.start + 1 : end], section.start + 1)
            if not page.is_prose[number]
            or (not says_nothing(line) and any(line.strip() in step for step in steps))
        ]
        new = [step for step in steps if step not in " ".join(map(str.strip, own))]
        return page.spliced(section.start + 1, end, [*own, *bullet_lines(new)])
    first = page.lines[bullets[0].start]
    match = BULLET.match(first)
    marker = first[: match.start(3) if match else 0].replace("[x]", "[ ]").replace("[X]", "[ ]")
    written = {"; ".join((b.text, *b.children)): b for b in bullets if not b.done}
    rows = [
        page.lines[b.start : b.end] if (b := written.get(step)) else [marker + inert(step)]
        for step in steps
    ]
    rows += [page.lines[bullet.start : bullet.end] for bullet in bullets if bullet.done]
    for number, row in enumerate(rows, 1):
        row[0] = re.sub(r"^(\s*)\d+", rf"\g<1>{number}", row[0])
    taken = {number for bullet in bullets for number in range(bullet.start, bullet.end)}
    between = [page.lines[n] for n in range(bullets[0].start, bullets[-1].end) if n not in taken]
    lines = [*(line for row in rows for line in row), *filter(str.strip, between)]
    return page.spliced(bullets[0].start, bullets[-1].end, lines)
