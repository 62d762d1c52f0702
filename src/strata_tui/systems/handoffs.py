"""The parts of a session or a handoff: under known labels, or in one that follows no template."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from datetime import date

from strata_tui.documents.dates import date_order, find_date
from strata_tui.documents.fields import (
    Fields,
    Labels,
    bullet_lines,
    field_lines,
    read_fields,
    says_nothing,
    split_label,
)
from strata_tui.documents.markdown import BULLET, Markdown, Section, appended, is_filler, tables
from strata_tui.documents.regex import regex
from strata_tui.documents.text import clip, fold, inert, without_emphasis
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

# Best first: what to do next, then what is merely left.
_CUES = (
    regex(
        r"\bnext\b(?: \w+){0,3} (?:steps?|actions?|tasks?|work|moves?|priorit|items?|things?)"
        r"|\bwhat (?:\w+ ){0,3}(?:next|first)\b|\b(?:up|do) next\b|\bnext up\b|^next$|\bpick up\b"
        r"|\bresume (?:here|point)|\bimmediate (?:action|task|priorit)|\bdo (?:this|these) first\b"
        r"|\b(?:recommended|suggested) next\b|\b(?:where to|continue from) (?:start|resume|here)\b"
        r"|\bprochaines? (?:etape|action)|\b(?:proximos?|siguientes?) pas+os?|\bnachsten? schritt"
        r"|先做|下一步|后续|接下来|次の|次に"
    ),
    regex(
        r"\bto ?dos?\b|\b(?:outstanding|remaining|unfinished|pending|open) (?:\w+ )?"
        r"(?:work|tasks?|items?|steps?|actions?|threads?)|^(?:outstanding|remaining|pending)$"
        r"|\bwhat (?:\w+ )?(?:left|remains)\b|\bnext session\b|\baction items\b|\bfollow ups?\b"
        r"|\ba faire\b|\bpendientes?\b|待办|待辦|未完成"
    ),
)
_NOT_STEPS = regex(r"\b(?:not|never|don t|avoid|done|completed|prompt|note)s?\b")
_NOT_YET = regex(r"(?:what (?:\w+ )?)?not (?:yet )?(?:done|finished|started)(?: yet)?")
_DONE = regex(r"~~|<(?:s|del)>|[✅✔☑]|\[?DONE\b|\[[-~]\]")
# In a list that a close writes, only a mark ends a step: any words may be the step's own.
_STRUCK = regex(r"\[-\] |~~[^~]+~~(?:$|\s+[(—–-])")
_GIVEN_UP = (
    r"(?:cancell?ed|dropped|abandoned|obsolete|superseded|descoped|won['’]?t ?(?:do|fix)"
    r"|no longer needed)"
)
# The word has to stand as a verdict on the row: "Refund cancelled orders" is a step.
_CANCELLED = regex(
    rf"(?:^\W*|[(\[]|\s[-–—→]+\s\W*)(?:(?i:{_GIVEN_UP})(?=\.?$|[:)\]]|\s[-–—(]|\s(?:on )?\d{{4}}-)"
    r"|(?:CANCELL?ED|DROPPED|ABANDONED)[,.;])"
)
_NUMBERING = regex(r"^\W{0,3}\d{1,2}[.)]\s+")
_DATE_LABEL = regex(r"\b(?:date|updated?|written|as of|jour|generated)\b")
_HEADER_LINES = 15
_STEP_LIMIT = 300
# Each try reads the whole page.
_MOST_BLOCKS_TRIED = 200


def label_of(name: str) -> str:
    """The spelling that we write."""
    return SESSION_SPELLINGS[name].partition("|")[0]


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
        section = next(
            (s for s in page.sections() if SESSION_LABELS.name_of(s.title) == name), None
        )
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
    section = page.find(lambda title: SESSION_LABELS.name_of(title) == Part.NEXT_STEPS)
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


def newest_date(page: Markdown, changed: date) -> tuple[date | None, str]:
    """The last day that a heading or an "updated" line names, or why that is unclear.

    A day after the file's last change is a deadline, not its date.
    """
    order = date_order("\n".join(page.lines))
    texts = [title for _, _, title in page.headings() if _cue_rank(title) == len(_CUES)]
    opening = page.lines[:_HEADER_LINES]
    texts += [line for line in opening if _DATE_LABEL.search(fold(line[:40]))]
    found = [find_date(text, order) for text in texts]
    newest = max((each.day for each in found if each.day and each.day <= changed), default=None)
    return newest, "" if newest else next((each.problem for each in found if each.problem), "")


def loose_steps(page: Markdown) -> list[str]:
    """The open steps. In a log that only grows, those of its newest entry."""
    sections = page.sections()
    start, end = _newest_entry(page, sections)
    blocks = [*(s for s in sections if s.level > 1 or s is not sections[0]), *_label_blocks(page)]
    candidates = [(_cue_rank(block.title), block) for block in blocks]
    candidates = [each for each in candidates if each[0] < len(_CUES)]
    current = [each for each in candidates if start <= each[1].start < end]
    best_first = sorted(current or candidates, key=lambda each: (each[0], each[1].start))
    for _, block in best_first[:_MOST_BLOCKS_TRIED]:
        if (current or not _is_in_dated(block, sections)) and (steps := _steps_in(page, block)):
            return steps
    return []


def _cue_rank(title: str) -> int:
    words = fold(title).lstrip("0123456789 ")
    if _NOT_YET.fullmatch(words):
        return len(_CUES) - 1
    if len(words) > 60 or _NOT_STEPS.search(fold(title.partition("(")[0])):
        return len(_CUES)
    return next((rank for rank, cue in enumerate(_CUES) if cue.search(words)), len(_CUES))


def _newest_entry(page: Markdown, sections: list[Section]) -> tuple[int, int]:
    """Its lines; those of the whole page where that is no log."""
    dated = [(day, section) for section in sections if (day := find_date(section.title).day)]
    if len(dated) < 2:
        return 0, len(page.lines)
    last_day = max(day for day, _ in dated)
    newest = [section for day, section in dated if day == last_day]
    entry = newest[-1] if dated[0][0] < dated[-1][0] else newest[0]
    # Some logs put an entry's sections on the level of its own heading.
    return entry.start, next((s.start for _, s in dated if s.start > entry.start), len(page.lines))


def _is_in_dated(block: Section, sections: list[Section]) -> bool:
    around = (s for s in sections[1:] if s.start <= block.start < s.end)
    return any(find_date(section.title).day for section in around)


def _label_blocks(page: Markdown) -> list[Section]:
    """Lines like `**Next:**` with the list below them, as sections of level 0."""
    blocks = []
    for start, line in page.prose():
        label = None if line[:1].isspace() else split_label(line.removeprefix("- "))
        if label and _cue_rank(label[0]) < len(_CUES):
            end = start + 1
            while end < len(page.lines) and _is_under_label(page.lines[end], line):
                end += 1
            blocks.append(Section(0, label[0], start, end))
    return blocks


def _is_under_label(line: str, label_line: str) -> bool:
    return line[:1] in ("", " ", "\t") or bool(BULLET.match(line) and label_line[0] != "-")


def is_over(row: str) -> bool:
    """Whether a row says of itself that it is done or cancelled."""
    return bool(_DONE.match(row) or _CANCELLED.search(without_emphasis(row)))


def _steps_in(page: Markdown, block: Section) -> list[str]:
    start, end = block.start + 1, block.end
    inner = page.sections(start, end)
    numbered = [s.title for s in inner if s.level == inner[0].level and _NUMBERING.match(s.title)]
    finished = [s for s in inner if is_over(s.title) or _NOT_STEPS.search(fold(s.title))]
    bullets = [
        bullet
        for bullet in page.bullets(start, end)
        if not any(s.start < bullet.start < s.end for s in finished)
    ]
    label = split_label(page.lines[block.start].removeprefix("- ")) if not block.level else None
    if numbered or bullets:
        texts = numbered or [bullet.text for bullet in bullets if not bullet.done]
    elif label:
        texts = [label[1]]
    else:
        rows = [c for table in tables(page) for n, c in table.rows.items() if start <= n < end]
        cells = [max(row, key=len) for row in rows if not any(map(is_over, row))]
        texts = cells or [section.title for section in inner] or page.paragraphs(start, end)[:1]
    texts = [without_emphasis(_NUMBERING.sub("", text)).strip() for text in texts]
    open_ones = (t for t in texts if not (is_over(t) or says_nothing(t) or is_filler(t)))
    return [clip(text, _STEP_LIMIT) for text in open_ones]
