"""Telling what others committed from what the person wrote, by the authors that git names."""

from __future__ import annotations

from pathlib import Path

from strata_tui.documents.markdown import BULLET, HEADING, is_filler
from strata_tui.documents.sameness import wording
from strata_tui.host.git import Git
from strata_tui.host.project import superproject_of
from strata_tui.host.stamps import fingerprint, sweep
from strata_tui.host.workspace import Workspace
from strata_tui.model.item import Item
from strata_tui.systems.handoffs import SESSION_LABELS

FROM_REPOSITORY = "from the repository"
_MOST_LINES_COMPARED = 500


class Authorship:
    """Git is asked about a file once, and again when the file changes."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        project, home = workspace.project, workspace.places.home
        parent = superproject_of(project)
        roots = (*project.worktrees, *(parent.worktrees if parent else ()))
        self._roots = [root for root in roots if project.git_dir and root != home]
        self._known: dict[Path, tuple[str, dict[int, str] | None]] = {}

    def is_repositorys(self, item: Item) -> bool:
        """Whether someone else committed any of its lines. If git cannot say, they did."""
        lines = self._foreign_lines(item.path)
        own = range(item.line, (item.last_line or 1 << 30) + 1)
        return lines is None or any(number in own for number in lines)

    def is_repositorys_step(self, handoff: Item, step: str) -> bool:
        """The same for one step, since a shared handoff mixes several people's."""
        lines = self._foreign_lines(handoff.path)
        if lines is None or len(lines) > _MOST_LINES_COMPARED:
            return True
        said = wording(step).rstrip("…")
        rows = (wording(row[3] if (row := BULLET.match(line)) else line) for line in lines.values())
        return any(said in row or row in said for row in rows if row)

    def is_repositorys_file(self, path: Path) -> bool:
        return self._foreign_lines(path) != {}

    def _foreign_lines(self, path: Path) -> dict[int, str] | None:
        if not any(map(path.is_relative_to, self._roots)):
            return {}
        stamp, held = fingerprint(sweep([path])), self._known.get(path)
        if held is None or held[0] != stamp:
            held = self._known[path] = stamp, self._blamed(path.resolve())
        return held[1]

    def _blamed(self, path: Path) -> dict[int, str] | None:
        if not any(map(path.is_relative_to, self._roots)):
            return {}
        git = Git(path.parent, self._workspace.places.environ)
        if git.run("--literal-pathspecs", "ls-files", "--", path.name) == "" or git.is_unborn():
            return {}
        blame = git.authors_of(path.name)
        if blame is None:
            return None
        own = {"not.committed.yet", git.own_email()} - {""}
        return {
            number: line
            for number, (author, line) in enumerate(blame, 1)
            if author not in own and not _is_frame(line)
        }


def _is_frame(line: str) -> bool:
    """Every handoff has these lines, so git credits them to whoever wrote the first."""
    heading = HEADING.match(line)
    return is_filler(line) or bool(heading and SESSION_LABELS.name_of(heading[2]))
