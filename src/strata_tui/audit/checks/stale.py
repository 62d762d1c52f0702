"""`stale-path`: a cited file that git shows was deleted or renamed."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial

from strata_tui.audit.citations import names_file, with_path_replaced
from strata_tui.audit.departures import Departure
from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.audit.fixes.rewrite import rewriting
from strata_tui.audit.subject import Subject
from strata_tui.host.files import text_or_nothing
from strata_tui.model.item import Item, Kind

_BELIEVED = (Kind.NOTE, Kind.RULE, Kind.INDEX)


def stale_paths(subject: Subject) -> Iterator[Finding]:
    """Only this project's own files: a path in a global note may be any project's."""
    project = subject.workspace.project
    if project.git_dir is None:
        return
    believed = {
        item.path: item
        for item in subject.memory.items
        if item.project and not item.retired
        if item.kind in _BELIEVED or (item.kind is Kind.FACT and item.path in subject.loaded)
    }
    stale = [
        (item, line, cited, departure)
        for item in believed.values()
        for line, cited in subject.facts[item.path].cited
        if (departure := _departure(subject, item, cited))
    ]
    ignored = subject.workspace.git.ignored({project.root / gone.path for *_, gone in stale})
    for item, line, cited, gone in stale:
        path = project.root / gone.path
        if path not in ignored and not os.path.lexists(path):
            yield from _finding(subject, item, line, cited, gone)


def _departure(subject: Subject, item: Item, cited: str) -> Departure | None:
    if cited[0] not in "/~":
        return None if _is_there(subject, item, cited) else subject.departures.find(cited)
    path = subject.workspace.places.expand(cited)
    roots = [root for root in subject.workspace.project.worktrees if root in path.parents]
    if not roots or os.path.lexists(path):
        return None
    # A worktree can lie inside the main checkout.
    return subject.departures.at(str(path.relative_to(max(roots))))


def _is_there(subject: Subject, item: Item, cited: str) -> bool:
    project = subject.workspace.project
    # Memory is shared by all worktrees, so a file on another one's branch is not stale.
    folders = (*project.worktrees, project.launch, item.path.parent)
    return (
        any(os.path.lexists(folder / cited) for folder in folders)
        or any(link.target.removeprefix("./") == cited for link in item.links)
        or subject.departures.is_present(cited)
    )


def _names_successor(line: str, gone: Departure) -> bool:
    """A line that has both names is about the rename. A name that stayed needs its new folder."""
    *folders, name = gone.successor.split("/")
    is_move = name == os.path.basename(gone.path)
    return names_file(line, "/".join([*folders[-1:], name]) if is_move else name)


def _finding(
    subject: Subject, item: Item, line: int, cited: str, gone: Departure
) -> Iterator[Finding]:
    successor = gone.successor if subject.departures.is_present(gone.successor) else ""
    said = "".join(text_or_nothing(item.path).split("\n")[line - 1 : line])
    if successor and _names_successor(with_path_replaced(said, cited, ""), gone):
        return
    fixes: tuple[Fix, ...] = ()
    if successor:
        root = cited.removesuffix(gone.path) if cited[0] in "/~" else ""
        update = partial(with_path_replaced, old=cited, new=root + successor)
        label = f"update to {successor}"
        fixes = (rewriting(subject.library, item, label, update, safe=cited == root + gone.path),)
    message = f"{cited} was {gone._replace(successor=successor).story}"
    yield Finding("stale-path", Severity.WARNING, item.path, line, message, fixes, evidence=(said,))
