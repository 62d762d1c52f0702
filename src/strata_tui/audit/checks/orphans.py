"""`orphan`: notes that their index does not lead to, even by way of another note."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from strata_tui.audit.context import AuditContext
from strata_tui.audit.file_summary import name_code
from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.documents.links import names_file
from strata_tui.documents.regex import regex
from strata_tui.host.files import text_or_nothing
from strata_tui.model.item import Item, Kind, NoteInfo
from strata_tui.systems.base import Index
from strata_tui.systems.limits import usage_of
from strata_tui.writing.diff import text_of
from strata_tui.writing.edits import Edits

_PATTERN = regex(r"(?<![\w/.-])[\w/.-]*+(?:(?:\*|\{[^{}\s]*+\}|<\w++>)[\w/.-]*+){1,3}")
_WILDCARD = regex(r"\{[^{}]*\}|<\w+>")
_RETIRED = regex(r"(?i)\b(?:superseded|deprecated|obsolete|archived|retired)\b")
# These are written for people, or to be copied.
_NOT_NOTES = ("readme", "template", "_template", "changelog")


def orphans(context: AuditContext) -> Iterator[Finding]:
    """Listing one is never safe: nothing proves that it was not left out on purpose."""
    for index in context.indexes.values():
        covered = [item for item in context.items if index.covers(item)]
        unlisted = _unreached(context, index, covered) if covered else []
        if not index.generated:
            unlisted = [item for item in unlisted if not _is_left_out(context, item)]
        if not unlisted:
            continue
        has_room = index.generated or _has_room(context, index, unlisted)
        past = _past_rows(context, index)
        for item in unlisted:
            doubt = "" if index.generated else _doubt(context, index, item, past)
            yield Finding(
                "orphan",
                Severity.INFO if doubt else Severity.WARNING,
                item.path,
                1,
                f"not in {index.path.name}, so no session hears of it",
                (Fix("add to the index", partial(_add, index, item)),),
                (index.path,),
                (doubt,)
                if doubt
                else ()
                if has_room
                else ("The index has no room for more rows.",),
            )


def _add(index: Index, item: Item, edits: Edits) -> None:
    if edits.exists(item.path) and not names_file(edits.read(index.path), item.path.name):
        index.add(edits, item)


def _is_left_out(context: AuditContext, item: Item) -> bool:
    """It is no note, or it opens by saying that it is out of force."""
    if item.path.stem.lower() in _NOT_NOTES:
        return True
    prose, info = context.prose_of(item), item.about(NoteInfo)
    opening = [line for line in prose.lines[prose.header_end :] if line.strip()][:2]
    said = (info.status, info.description, item.title, *opening)
    return any(_RETIRED.match(line.lstrip("#>*_[(⚠️ ").removeprefix("Status: ")) for line in said)


def _doubt(context: AuditContext, index: Index, item: Item, past: str) -> str:
    seen = context.note_versions
    versions = seen.histories[item.path].versions if item.path in seen.histories else []
    if any(names_file(text_of(seen.content(v.index) or b""), item.path.name) for v in versions):
        return "It was in the index once, and its row was taken out."
    if names_file(past, item.path.name):
        return "Git shows that its row was taken out of the index."
    lines = text_or_nothing(index.path).split("\n")
    if remark := next((line for line in lines if "](" not in line and _RETIRED.search(line)), ""):
        return f"The index may be leaving it out: {remark}"
    return ""


def _past_rows(context: AuditContext, index: Index) -> str:
    """The changes to an index that git tracks."""
    project = context.workspace.project
    if not project.git_dir or project.root not in index.path.parents:
        return ""
    log = ("log", "--patch", "--unified=0", "--no-ext-diff", "--no-textconv", "--format=")
    return context.workspace.git.run("--literal-pathspecs", *log, "--", str(index.path)) or ""


def _has_room(context: AuditContext, index: Index, unlisted: list[Item]) -> bool:
    """Rows past a cap are lost themselves, and make an error of a warning."""
    edits = Edits("")
    for item in unlisted:
        _add(index, item, edits)
    limits = (limit for s in context.systems for limit in s.limits() if limit.path == index.path)
    usages = (usage_of(limit, edits.read(index.path), context.memory) for limit in limits)
    return all(gauge.used <= gauge.cap for usage in usages for gauge in usage.gauges)


def _patterns_in(text: str) -> list[str]:
    """Such as `phase*-plan` and `review-{date}.md`. Two stars are bold type."""
    found = (_WILDCARD.sub("*", each) for each in _PATTERN.findall(text.replace("**", " ")))
    # A word between two stars is in italics.
    patterns = (each.rstrip(".") for each in found if not each[0] == each[-1] == "*")
    stems = (each.rpartition("/")[2].removesuffix(".md") for each in patterns)
    return [stem for stem in stems if stem.strip("*.")]


def _unreached(context: AuditContext, index: Index, covered: list[Item]) -> list[Item]:
    reached = {index.path, *_linked_from(context, index.path)}
    text = text_or_nothing(index.path)
    patterns = [] if index.generated else _patterns_in(text)
    # A model follows a name in prose, a pattern or the name of a folder, as well as a link.
    for item in (item for item in covered if item.path not in reached):
        is_below = not index.generated and item.path.parent != index.path.parent
        folder = re.escape(item.path.parent.name)
        names_folder = is_below and re.search(rf"(?<![\w.-]){folder}/(?![\w.-])", text)
        fits = any(fnmatchcase(item.path.stem, each) for each in patterns)
        if names_file(text, item.path.name) or names_folder or fits:
            reached.add(item.path)
    by_name = {name_code(item.path.stem): item.path for item in covered if not index.generated}
    # Instructions load in every session, so a note that they name is heard of too.
    rules = (rule.path for rule in context.memory.of(Kind.RULE))
    pending = [] if index.generated else [*reached, *rules]
    while pending:
        path = pending.pop()
        names = context.summaries[path].names if path in context.summaries else ()
        found = {*_linked_from(context, path), *(by_name[n] for n in names if n in by_name)}
        pending += found - reached
        reached |= found
    return [item for item in covered if item.path not in reached]


def _linked_from(context: AuditContext, path: Path) -> list[Path]:
    item = context.graph.item_at(path)
    return [target for _, target in context.graph.outgoing(item) if target] if item else []
