"""`stale-path`: a cited file that git shows was deleted or renamed."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial

from strata_tui.audit.citations import with_path_replaced
from strata_tui.audit.context import AuditContext
from strata_tui.audit.deleted_files import DeletedFile
from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.audit.fixes import rewriting
from strata_tui.documents.links import names_file
from strata_tui.host.files import text_or_nothing
from strata_tui.model.item import Item, Kind

_BELIEVED = (Kind.NOTE, Kind.RULE, Kind.INDEX)


def stale_paths(context: AuditContext) -> Iterator[Finding]:
    """Only this project's own files: a path in a global note may be any project's."""
    project = context.workspace.project
    if project.git_dir is None:
        return
    believed = {
        item.path: item
        for item in context.memory.items
        if item.project and not item.retired
        if item.kind in _BELIEVED or (item.kind is Kind.FACT and item.path in context.loaded)
    }
    cited_paths = [
        (i, n, cited) for i in believed.values() for n, cited in context.summaries[i.path].cited
    ]
    stale = [
        (item, line, cited, departure)
        for item, line, cited in cited_paths
        if (departure := _departure(context, item, cited))
    ]
    if context.deleted_files.has_missed and context.workspace.git.shallow_commits():
        why = "stale-path saw only part of the history, as git has a shallow clone"
        yield Finding("unchecked", Severity.INFO, project.root, 1, why)
    ignored = context.workspace.git.ignored({project.root / gone.path for *_, gone in stale})
    for item, line, cited, gone in stale:
        path = project.root / gone.path
        if path not in ignored and not os.path.lexists(path):
            yield from _finding(context, item, line, cited, gone)


def _departure(context: AuditContext, item: Item, cited: str) -> DeletedFile | None:
    if cited[0] not in "/~":
        return None if _is_there(context, item, cited) else context.deleted_files.find(cited)
    path = context.workspace.places.expand(cited)
    roots = [root for root in context.workspace.project.worktrees if root in path.parents]
    if not roots or os.path.lexists(path):
        return None
    # A worktree can lie inside the main checkout.
    return context.deleted_files.at(str(path.relative_to(max(roots))))


def _is_there(context: AuditContext, item: Item, cited: str) -> bool:
    project = context.workspace.project
    # Memory is shared by all worktrees, so a file on another one's branch is not stale.
    folders = (*project.worktrees, project.launch, item.path.parent)
    return (
        any(os.path.lexists(folder / cited) for folder in folders)
        or any(link.target.removeprefix("./") == cited for link in item.links)
        or context.deleted_files.is_present(cited)
    )


def _names_successor(line: str, gone: DeletedFile) -> bool:
    """A line that has both names is about the rename. A name that stayed needs its new folder."""
    *folders, name = gone.successor.split("/")
    is_move = name == os.path.basename(gone.path)
    return names_file(line, "/".join([*folders[-1:], name]) if is_move else name)


def _finding(
    context: AuditContext, item: Item, line: int, cited: str, gone: DeletedFile
) -> Iterator[Finding]:
    successor = gone.successor if context.deleted_files.is_present(gone.successor) else ""
    said = "".join(text_or_nothing(item.path).split("\n")[line - 1 : line])
    if successor and _names_successor(with_path_replaced(said, cited, ""), gone):
        return
    fixes: tuple[Fix, ...] = ()
    if successor:
        root = cited.removesuffix(gone.path) if cited[0] in "/~" else ""
        update = partial(with_path_replaced, old=cited, new=root + successor)
        label = f"update to {successor}"
        fixes = (rewriting(context.loader, item, label, update, safe=cited == root + gone.path),)
    message = f"{cited} was {gone._replace(successor=successor).story}"
    yield Finding("stale-path", Severity.WARNING, item.path, line, message, fixes, evidence=(said,))
