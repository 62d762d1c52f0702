"""`broken-link`: links that reach no file."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from strata_tui.audit.context import RECORDS, AuditContext
from strata_tui.audit.deleted_files import DeletedFile
from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.audit.fixes import rewriting
from strata_tui.documents.links import Link, relative, retargeted, unlinked
from strata_tui.documents.regex import regex
from strata_tui.host.files import text_or_nothing
from strata_tui.model.item import Item, Kind

_PLACEHOLDER = regex(r"[<>{}*$…]|\.\.\.|YYYY|NNN|XXX|(?:^|/)path/to/")
_DOTTED = regex(r"[a-z_]+(?:\.[a-z_]+)+(?<!\.md)")
# The words with which the syntax of a link is explained.
_EXAMPLES = frozenset({"name", "slug", "link", "links", "wikilink", "wikilinks", "file.md", "none"})


def broken_links(context: AuditContext) -> Iterator[Finding]:
    """One finding for each missing target in a file."""
    broken: list[tuple[Item, Link]] = []
    for item in context.items:
        if item.links and not item.retired and item.kind not in RECORDS:
            outgoing = context.graph.outgoing(item)
            # Names in backticks are rows of an index only where some of them are notes.
            has_rows = item.kind is Kind.INDEX and (
                context.is_generated(item)
                or any(to and k.style == "row" and context.graph.item_at(to) for k, to in outgoing)
            )
            broken += (
                (item, link)
                for link, target in outgoing
                if target is None and _is_meant(context, item, link, has_rows)
            )
    private = _private(context, broken)
    for item, link in reversed(broken):
        if _place(item, link) not in private or item.path in private:
            message, fixes = f"{link.target} does not exist", _fixes(context, item, link)
            severity = Severity.WARNING
            if gone := _departure(context, item, link):
                message = f"{link.target} was {gone.story}"
                fixes = (*_following(context, item, link, gone), *fixes)
            elif item.origin.other_memory and link.target.startswith("../"):
                # It may mean a file of that project, whose repository is not opened.
                severity = Severity.INFO
            elif meant := _in_project(context, link):
                # A reader finds it all the same.
                message = f"{link.target} is broken; the file is at {meant}"
                severity = Severity.INFO
                fixes = (_repointing(context, item, link, context.workspace.project.root / meant),)
            yield Finding("broken-link", severity, item.path, link.line + 1, message, fixes)


def _is_meant(context: AuditContext, item: Item, link: Link, has_rows: bool) -> bool:
    """Whether a link that leads nowhere was meant to lead to a file that we could see."""
    target = link.target
    if _PLACEHOLDER.search(target) or target.lower() in _EXAMPLES:
        return False
    if link.style == "wiki":
        # In instructions, double brackets are another tool's syntax.
        is_link = item.kind is not Kind.RULE and not _is_code(item, link)
        return is_link and not _names_a_project_file(context, target)
    if link.style == "row":
        return has_rows and (context.is_generated(item) or not _is_in_project(context, target))
    if os.path.isabs(target):
        # A path on someone else's machine cannot be checked on this one.
        return os.path.isdir(os.path.dirname(target))
    if "/" not in target or target.startswith((".", "~")):
        return True
    if os.path.isdir(item.path.parent / target.partition("/")[0]):
        return True
    # What is left is written from a project's root, and only this project's is known.
    is_ours = not item.origin.other_memory and context.workspace.owns(
        item.project, item.project_path
    )
    is_checkable = item.kind is Kind.INDEX or (bool(item.project) and is_ours)
    return is_checkable and not context.deleted_files.is_present(target)


def _is_code(item: Item, link: Link) -> bool:
    """`[[tool.ruff]]` is a TOML table, and `rows[[i]]` is a subscript."""
    if _DOTTED.fullmatch(link.target):
        return True
    line = "".join(text_or_nothing(item.path).split("\n")[link.line : link.line + 1])
    before = line[: link.start][-1:]
    return before.isascii() and before.isalnum()


def _names_a_project_file(context: AuditContext, name: str) -> bool:
    """A document, a skill or a subagent, which Claude links to as it does to a note."""
    places = (name,) if name.endswith(".md") else (f"{name}.md", f"{name}/SKILL.md")
    has_git = context.workspace.project.git_dir is not None
    return has_git and any(map(context.deleted_files.is_present, places))


def _in_project(context: AuditContext, link: Link) -> str:
    """The project file of a link that climbs too far or not far enough, as after a copy."""
    path = link.target.rpartition("../")[2]
    places = (path, f".claude/{path}") if path != link.target else ()
    return next((p for p in places if os.path.isfile(context.workspace.project.root / p)), "")


def _is_in_project(context: AuditContext, target: str) -> bool:
    return "/" in target or context.deleted_files.is_present(target)


def _place(item: Item, link: Link) -> Path:
    return Path(os.path.normpath(item.path.parent / link.target))


def _private(context: AuditContext, broken: list[tuple[Item, Link]]) -> set[Path]:
    """A shared file may link to one that git ignores, which only some checkouts have."""
    root = context.workspace.project.root
    paths = {p for i, link in broken if link.style == "path" for p in (i.path, _place(i, link))}
    return context.workspace.git.ignored(
        p for p in paths if root in p.parents and "\0" not in str(p)
    )


def _departure(context: AuditContext, item: Item, link: Link) -> DeletedFile | None:
    """What git says became of a project file that a link led to."""
    root, place = context.workspace.project.root, _place(item, link)
    if link.style != "path" or root not in place.parents:
        return None
    return context.deleted_files.at(str(place.relative_to(root)))


def _following(context: AuditContext, item: Item, link: Link, gone: DeletedFile) -> tuple[Fix, ...]:
    successor = context.workspace.project.root / gone.successor
    is_there = os.path.isfile(successor)
    return (_repointing(context, item, link, successor, gone.is_sure),) if is_there else ()


def _repointing(
    context: AuditContext, item: Item, link: Link, to: Path, is_sure: bool = False
) -> Fix:
    target, found = relative(to, item.path), context.graph.item_at(to)
    # A note may have been moved to get it out of the index, and a row would put it back.
    safe = is_sure and item.kind is not Kind.INDEX and not (found and found.retired)
    repoint = partial(retargeted, old=link, target=target)
    return rewriting(context.loader, item, f"point to {target}", repoint, safe)


def _fixes(context: AuditContext, item: Item, link: Link) -> tuple[Fix, ...]:
    is_index = item.kind is Kind.INDEX
    removal = rewriting(
        context.loader,
        item,
        "remove the row" if is_index else "unlink",
        partial(unlinked, old=link, drop_rows=is_index),
        # A row that a person or Claude wrote may be all that is left of its note.
        safe=link.style == "row" and context.is_generated(item),
    )
    moved = [found for found in context.graph.named(item, link.target) if found.path != item.path]
    if len(moved) != 1:
        return (removal,)
    is_sure = _was_seen_moving(context, _place(item, link), moved[0].path)
    return _repointing(context, item, link, moved[0].path, is_sure), removal


def _was_seen_moving(context: AuditContext, old: Path, new: Path) -> bool:
    """Whether the inbox saw the same bytes in both places. A file's name proves nothing."""
    seen = context.note_versions.histories
    if old not in seen or new not in seen:
        return False
    return seen[old].versions[-1].digest in (version.digest for version in seen[new].versions)
