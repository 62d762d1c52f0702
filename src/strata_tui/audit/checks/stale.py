"""`stale-path` and `stale-name`: what memory cites, and git shows was removed or renamed."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from datetime import date
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from strata_tui.audit.citations import CitedName, mention_of, names_in, paths_in
from strata_tui.audit.context import AuditContext
from strata_tui.audit.deleted_files import DeletedFile
from strata_tui.audit.finding import Finding, Severity
from strata_tui.audit.fixes import rewriting
from strata_tui.audit.removed_names import Removal, RemovedNames
from strata_tui.audit.tense import Prose, Tense
from strata_tui.documents.links import links_in_line
from strata_tui.documents.markdown import BULLET
from strata_tui.documents.regex import regex
from strata_tui.host.files import text_or_nothing
from strata_tui.host.stamps import day_of
from strata_tui.model.item import Item
from strata_tui.systems.markdown_files import read_markdown

_PLAIN_WORD = regex(r"[A-Z]?[a-z]+(?:\.\w+|/)?")
_ABSOLUTE = regex(r"/|~/|[A-Z]:/")


class _Gone(NamedTuple):
    """`successor` is written as `cited` is."""

    cited: str
    message: str
    day: date
    successor: str = ""
    name: CitedName | None = None
    # It may be something else that is meant: `config.json` could be any project's.
    is_vague: bool = False
    # It left only this file, so only a line that places it there today is wrong.
    only_from: str = ""


def stale_paths(context: AuditContext) -> Iterator[Finding]:
    project, git = context.workspace.project, context.workspace.git
    if project.git_dir is None:
        return
    stale = [
        (item, cited, gone)
        for item in context.believed
        for cited in context.summaries[item.path].paths
        if (gone := _departure(context, item, cited))
    ]
    if context.deleted_files.has_missed and git.shallow_commits():
        why = "stale-path saw only part of the history, as git has a shallow clone"
        yield Finding("unchecked", Severity.INFO, project.root, 1, why)
    # Only with its slash does a folder that is gone match a pattern such as `dist/`.
    places = {f"{project.root / gone.path}{end}" for *_, gone in stale for end in ("", "/_")}
    ignored = git.ignored(map(Path, places))
    for item, cited, gone in stale:
        path = project.root / gone.path
        if ignored.isdisjoint((path, path / "_")) and not os.path.lexists(path):
            yield from _finding(context, "stale-path", item, _gone_path(context, cited, gone))


def once_removed(context: AuditContext, cited: str) -> DeletedFile | None:
    """What git shows was removed from a cited path, even if a file is back there now."""
    path, is_whole = _as_in_git(context, cited)
    gone = context.deleted_files.find(path, is_whole) if path.strip("/") else None
    # Most folders have lost a file at some time.
    is_live_folder = gone and os.path.isdir(context.workspace.project.root / gone.path)
    return None if is_live_folder else gone


def _as_in_git(context: AuditContext, cited: str) -> tuple[str, bool]:
    """The path, and whether it starts at the root."""
    path = cited.replace("\\", "/").removeprefix("./").removeprefix("@/")
    is_whole = bool(_ABSOLUTE.match(path))
    return _from_the_root(context, path) if is_whole else path, is_whole


def _departure(context: AuditContext, item: Item, cited: str) -> DeletedFile | None:
    path, is_whole = _as_in_git(context, cited)
    if not path.strip("/") or _is_there(context, item, path):
        return None
    return context.deleted_files.find(path, is_whole)


def _from_the_root(context: AuditContext, cited: str) -> str:
    """An absolute path's part inside the project, whichever machine it was written on."""
    project, path = context.workspace.project, context.workspace.places.expand(cited)
    if os.path.lexists(path):
        return ""
    # A worktree can lie inside the main checkout.
    if roots := [root for root in project.worktrees if root in path.parents]:
        return str(path.relative_to(max(roots)))
    # With no extension, `/api/users` is a route.
    from_a_slash = cited[1:] if cited[0] == "/" and path.suffix else ""
    return cited.partition(f"/{project.main.name}/")[2] or from_a_slash


def _is_there(context: AuditContext, item: Item, path: str) -> bool:
    project = context.workspace.project
    # Memory is shared by all worktrees, so a file on another one's branch is not stale.
    folders = (*project.worktrees, project.launch, item.path.parent)
    return (
        context.deleted_files.is_present(path)
        or any(os.path.lexists(folder / path) for folder in folders)
        or any(link.target.removeprefix("./") == path for link in item.links)
        or (path.endswith(".md") and "/" not in path and bool(context.graph.named(item, path)))
    )


def _gone_path(context: AuditContext, cited: str, gone: DeletedFile) -> _Gone:
    files = context.deleted_files
    gone = gone if files.is_present(gone.successor) else gone._replace(successor="")
    # Git takes a file that was moved and rewritten at once for deleted.
    namesakes = files.ending_in(os.path.basename(gone.path))
    is_distinct = not _PLAIN_WORD.fullmatch(os.path.basename(gone.path))
    new = gone.successor or (namesakes[0] if len(namesakes) == 1 and is_distinct else "")
    root, whole, slash = cited.rpartition(gone.path)
    return _Gone(
        cited,
        f"{cited} was {gone.story}",
        gone.day,
        new and root + new + (slash if whole else "/" * cited.endswith("/")),
        is_vague=bool(_PLAIN_WORD.fullmatch(cited)) and cited.rstrip("/") != gone.path,
    )


def stale_names(context: AuditContext) -> Iterator[Finding]:
    root = context.workspace.project.root
    cited = {item: context.summaries[item.path].used for item in context.believed}
    names = {name for used in cited.values() for name in used}
    if context.workspace.project.git_dir is None or not names:
        return
    history = RemovedNames(context.workspace)
    removed = history.among(names)
    renamed = {
        name._replace(name=each.definitions.get(name, ""))
        for name, removals in removed.items()
        for each in removals
    }
    missing = history.missing({name for name in (*removed, *renamed) if name.name})
    gone = {name: list(_moved_name(context, name, removed[name])) for name in removed}
    for name in missing.intersection(removed):
        gone[name] = [_gone_name(name, removed[name], missing, name in history.mentioned)]
    gone |= {name: [each] for name in names if (each := _gone_extension(context, name))}
    if history.gap:
        why = f"stale-name saw only part of the history: {history.gap}"
        yield Finding("unchecked", Severity.INFO, root, 1, why)
    for item, used in cited.items():
        for name in filter(gone.__contains__, used):
            found = (f for each in gone[name] for f in _finding(context, "stale-name", item, each))
            yield from islice(found, 1)


def _gone_name(
    name: CitedName, removals: list[Removal], missing: set[CitedName], is_in_comments: bool
) -> _Gone:
    last = next((each for each in removals if name in each.definitions), removals[0])
    new = last.definitions.get(name, "")
    new = "" if name._replace(name=new) in missing else new
    message = f"the {name.kind} {name.name} was {last.story(new)}"
    # A local, a field or a key may be a library's, and true of it still.
    is_vague = is_in_comments or name not in last.definitions
    return _Gone(name.name, message, last.day, new, name=name, is_vague=is_vague)


def _moved_name(context: AuditContext, name: CitedName, removals: list[Removal]) -> Iterator[_Gone]:
    """For each file that defined it, and is still there."""
    for each in removals if name.kind == "symbol" else ():
        if name in each.definitions and context.deleted_files.is_present(each.path):
            message = f"the symbol {name.name} was {each.story('')}, though other files have it"
            yield _Gone(name.name, message, each.day, name=name, is_vague=True, only_from=each.path)


def _gone_extension(context: AuditContext, name: CitedName) -> _Gone | None:
    """A command, skill or subagent. It may live on as another, in a plugin or as the user's."""
    has_slash = name.name.startswith("/")
    if name.kind != "command" or not (has_slash or "-" in name.name):
        return None
    files, stem = context.deleted_files, name.name.removeprefix("/").replace(":", "/")
    places = {f"commands/{stem}.md": "command", f"skills/{stem}/SKILL.md": "skill"}
    places |= {} if has_slash else {f"agents/{stem}.md": "subagent"}
    own = context.workspace.places.claude
    if any(files.is_present(place) or os.path.lexists(own / place) for place in places):
        return None
    for place, kind in places.items():
        if gone := files.at(f".claude/{place}"):
            # Its header can keep the name that its file lost.
            text = text_or_nothing(context.workspace.project.root / gone.successor)
            if read_markdown(text).header.get("name") == stem:
                return None
            message = f"the {kind} {name.name} is gone: {gone.path} was {gone.story}"
            is_vague = not (has_slash or gone.successor)
            return _Gone(name.name, message, gone.day, name=name, is_vague=is_vague)
    return None


def _finding(context: AuditContext, check: str, item: Item, gone: _Gone) -> Iterator[Finding]:
    """At the first line that takes it to be there. The fix leaves the lines about the past."""
    prose, stamp = context.prose_of(item), context.loader.stamp_of(item)
    mentions = _mentions(prose, gone)
    # A file that tells of the removal anywhere does not mislead, if it can have known of it.
    if Tense.REMOVAL in mentions and (stamp is None or day_of(stamp) >= gone.day):
        return
    tense = next((each for each in Tense if each in mentions), Tense.RECORD)
    if tense is not Tense.RECORD:
        numbers, label = mentions[tense], f"update to {gone.successor}"
        lines = tuple(prose.lines[number] for number in numbers)
        is_sure = tense is Tense.PRESENT and not gone.is_vague
        update = partial(_updated, gone, tense, prose.gives_orders)
        # Never safe: only its wording says that a line is no story, which a new name would falsify.
        fixes = []
        # One path of `src/{a,b}.ts` cannot be rewritten in place.
        if gone.successor and any(map(mention_of(gone.cited).search, lines)):
            fixes.append(rewriting(context.loader, item, label, update))
        elif not gone.successor and all(_is_whole_row(prose, number) for number in numbers):
            label = f"remove {'the row' if len(lines) == 1 else f'{len(lines)} rows'}"
            fixes.append(rewriting(context.loader, item, label, partial(_without, lines)))
        yield Finding(
            check,
            Severity.WARNING if is_sure else Severity.INFO,
            item.path,
            numbers[0] + 1,
            gone.message,
            tuple(fixes),
            evidence=lines,
        )


def _is_whole_row(prose: Prose, number: int) -> bool:
    """Whether it is a row of a list or a table that can go, and leave no loose end or lost link."""
    line, below = prose.lines[number], "".join(prose.lines[number + 1 : number + 2])
    if number < prose.header_end or any(links_in_line(line)) or prose.lines.count(line) > 1:
        return False
    if line.startswith("|"):
        return bool(below.strip("|-: ")) or "-" not in below
    is_deeper = len(below) - len(below.lstrip()) > len(line) - len(line.lstrip())
    goes_on = bool(below.strip()) and (is_deeper or not (BULLET.match(below) or below[0] == "#"))
    return bool(BULLET.match(line)) and not goes_on


def _without(rows: tuple[str, ...], text: str) -> str:
    return "\n".join(line for line in text.split("\n") if line not in rows)


def _mentions(prose: Prose, gone: _Gone) -> dict[Tense, list[int]]:
    mention, found = mention_of(gone.cited), dict[Tense, list[int]]()
    for number, line in enumerate(prose.lines):
        may_cite = gone.cited in line or "{" in line
        if may_cite and (gone.name or gone.cited) in (*paths_in(line), *names_in(line)):
            is_rename = _names_both(line, mention, gone)
            tense = Tense.REMOVAL if is_rename else prose.tense(number, mention)
            if not gone.only_from or (
                tense is not Tense.STORY and _names_file(line, gone.only_from)
            ):
                found.setdefault(tense, []).append(number)
    return found


def _names_file(line: str, path: str) -> bool:
    """By its path or a tail of it, or as a module whose name is no plain word."""
    return any(f"/{path}".endswith(f"/{cited}") for cited in paths_in(line)) or CitedName(
        "symbol", Path(path).stem
    ) in names_in(line)


def _names_both(line: str, mention: re.Pattern[str], gone: _Gone) -> bool:
    """Such a line is about the rename. A name that stayed needs its new folder."""
    *folders, name = gone.successor.rstrip("/").split("/")
    is_move = name == os.path.basename(gone.cited.rstrip("/"))
    new = re.escape("/".join([*folders[-1:], name]) if is_move else name)
    return bool(name and re.search(rf"(?<![\w.-]){new}(?![\w-])", mention.sub("", line)))


def _updated(gone: _Gone, tense: Tense, gives_orders: bool, text: str) -> str:
    mention = mention_of(gone.cited)
    lines = text.split("\n")
    for number in _mentions(Prose(text, gives_orders), gone).get(tense, ()):
        lines[number] = mention.sub(lambda _: gone.successor, lines[number])
    return "\n".join(lines)
