"""`overtaken`: a status or a value that the repository has left behind."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from strata_tui.audit.citations import CitedName, mention_of, paths_in
from strata_tui.audit.claims import UNMERGED, UNWRITTEN, StatedValue, values_in
from strata_tui.audit.context import AuditContext
from strata_tui.audit.definitions import DEFINING, defined_in, is_comment
from strata_tui.audit.finding import Finding, Severity
from strata_tui.audit.fixes import rewriting
from strata_tui.audit.tense import Tense, is_over
from strata_tui.documents.regex import regex
from strata_tui.host.git import Git
from strata_tui.model.item import Item
from strata_tui.scan import mask_secrets

_CHECK = "overtaken"
_MOST_COMMITS = 5_000
_WORK = regex(r"(?:\bPR|pull request) ?#?(?P<number>\d+)|(?P<branch>\b[\w.-]+/[\w./-]*\w)")
_ASSIGNED = regex(r"(\w++) ?(?:[-+*/]?=(?![=>])|\+\+|--)", re.ASCII)
_MERGE = regex(r"^Merge pull request #(\d+) from [^/\s]+/(\S+)|^Merge branch '([^']+)'|\(#(\d+)\)$")


def statuses(context: AuditContext) -> Iterator[Finding]:
    """Work that is called unmerged and was merged, and files called unwritten that exist."""
    waiting = [item for item in context.believed if context.summaries[item.path].awaits_work]
    if not waiting or context.workspace.project.git_dir is None:
        return
    merges = _merges(context.workspace.git)
    for item in waiting:
        prose = context.prose_of(item)
        for number, line in enumerate(prose.lines):
            for claim in (claim for claim in (UNMERGED, UNWRITTEN) if claim.search(line)):
                said, tense = prose.sentence(number, claim), prose.tense(number, claim)
                if tense is not Tense.RECORD and not is_over(said):
                    facts = _merged(said, merges) if claim is UNMERGED else _written(context, said)
                    for fact in facts:
                        yield Finding(
                            _CHECK, Severity.INFO, item.path, number + 1, fact, evidence=(said,)
                        )


def _merges(git: Git) -> dict[str, str]:
    """By a pull request's number or a branch's name, when and in which commit."""
    found: dict[str, str] = {}
    log = (
        "" if git.is_unborn() else git.ask("log", f"-n{_MOST_COMMITS}", "--format=%h %cs %s", "--")
    )
    for commit, day, subject in (line.split(" ", 2) for line in log.split("\n") if line):
        if match := _MERGE.search(subject):
            found |= dict.fromkeys(filter(None, match.groups()), f"on {day} ({commit})")
    return found


def _merged(sentence: str, merges: dict[str, str]) -> list[str]:
    """Of several pieces of work in one sentence, any may be the one that is still open."""
    works = list(_WORK.finditer(sentence))
    numbered = [work for work in works if work["number"]] or works
    when = [merges.get(work["number"] or work["branch"]) for work in numbered]
    return [f"{numbered[0][0]} was merged {when[0]}"] if when and all(when) else []


def _written(context: AuditContext, sentence: str) -> list[str]:
    paths = set(paths_in(sentence))
    is_there = len(paths) == 1 and context.deleted_files.is_present(min(paths))
    return [f"{min(paths)} exists now"] if is_there else []


def constants(context: AuditContext) -> Iterator[Finding]:
    """A constant that the code defines with one number, and memory gives another."""
    claims = [
        (item, value)
        for item in context.believed
        for value in context.summaries[item.path].values
        if " " not in value.subject and not value.unit
    ]
    if not claims or context.workspace.project.git_dir is None:
        return
    defined = _definitions(context.workspace.git, {value.subject for _, value in claims})
    for item, value in claims:
        if len(amounts := defined.get(value.subject, {})) == 1 and value.amount not in amounts:
            ((right, where),) = amounts.values()
            yield from _wrong_value(context, item, value, right, where)


def _definitions(git: Git, names: set[str]) -> dict[str, dict[str, tuple[StatedValue, str]]]:
    """Each name's amounts, with the line of code that gives each. A variable has none."""
    search = ("grep", "-IznwF", "--no-color", "--no-column", "-f", "-", "--", *DEFINING)
    found: dict[str, dict[str, tuple[StatedValue, str]]] = {}
    # By a file's stem, since a header declares what its source file assigns.
    assigned: set[tuple[str, str]] = set()
    homes: set[tuple[str, str]] = set()
    for row in git.ask(*search, stdin="\n".join(names)).split("\n"):
        path, _, rest = row.partition("\0")
        number, _, line = rest.partition("\0")
        symbols, stem = {name for _, name in defined_in(path, [line])}, Path(path).stem
        if not symbols and not is_comment(line):
            assigned.update((stem, name) for name in _ASSIGNED.findall(line))
        for value in values_in(line) if symbols else ():
            if CitedName("symbol", value.subject) in symbols:
                where = mask_secrets(f"{path}:{number}: {line.strip()}")
                found.setdefault(value.subject, {})[value.amount] = value, where
                homes.add((stem, value.subject))
    variables = {name for _, name in homes & assigned}
    return {name: amounts for name, amounts in found.items() if name not in variables}


def _wrong_value(
    context: AuditContext, item: Item, value: StatedValue, right: StatedValue, where: str
) -> Iterator[Finding]:
    prose = context.prose_of(item)
    line = prose.line(value.line)
    tells_the_change = re.search(rf"(?<![\w.]){re.escape(right.number)}(?!\.?\d)", line)
    if tells_the_change or prose.tense(value.line, mention_of(value.subject)) is Tense.RECORD:
        return
    update = partial(_with_number, line, value, right.number)
    yield Finding(
        _CHECK,
        Severity.INFO,
        item.path,
        value.line + 1,
        f"{value.subject} is {right.number} in the code, not {value.number}",
        (rewriting(context.loader, item, f"update to {right.number}", update),),
        evidence=(line, where),
    )


def _with_number(line: str, value: StatedValue, number: str, text: str) -> str:
    given = rf"(\b{value.subject}\D{{1,12}}?){re.escape(value.number)}(?!\d)"
    return text.replace(line, re.sub(given, lambda match: match[1] + number, line, count=1))
