"""Which branches are main ones, and which still have work on them."""

from __future__ import annotations

import re
from functools import cached_property

from strata_tui.host.files import text_or_nothing
from strata_tui.host.workspace import Workspace
from strata_tui.scan.scrubbing import scrubbed

_MAIN = frozenset({"", "main", "master", "trunk", "develop"})
_HEADS, _ORIGIN = "refs/heads/", "refs/remotes/origin/"
_COMMITTING = ("commit", "cherry-pick", "revert", "am")


class Branches:
    """As they were when this was made. Only `unfinished` starts git."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, project = workspace, workspace.project
        head = text_or_nothing(project.common_dir / _ORIGIN / "HEAD") if project.common_dir else ""
        self._main = _MAIN | {head.strip().removeprefix(f"ref: {_ORIGIN}")}
        self.main_refs = [at + name for name in self._main if name for at in (_HEADS, _ORIGIN)]
        branch = project.branch
        # Empty where a commit is checked out by its id.
        self.checked_out = "" if re.fullmatch("[0-9a-f]{7}", branch) else branch
        self.current_thread = self.thread_of(self.checked_out)

    def thread_of(self, branch: str) -> str:
        """The name of a branch's thread. A main branch has none of its own."""
        if branch in self._main:
            return ""
        return "-".join(scrubbed(self._workspace.sensitive_terms, branch).split())

    @cached_property
    def unfinished(self) -> set[str] | None:
        """The threads of branches that are checked out, unmerged or not begun, if git can tell."""
        git = self._workspace.git
        listed = git.run("for-each-ref", "--format=%(refname) %(worktreepath)", _HEADS, _ORIGIN)
        if listed is None:
            return None
        places = dict(line.partition(" ")[::2] for line in listed.splitlines())
        outside = (f"--no-merged={ref}" for ref in self.main_refs if ref in places)
        unmerged = git.run("for-each-ref", "--format=%(refname)", *outside, _HEADS)
        if unmerged is None:
            return None
        refs = [*unmerged.split(), *(ref for ref, place in places.items() if place)]
        rest = {ref for ref in places if ref.startswith(_HEADS)} - {*refs, *self.main_refs}
        refs += self._not_begun(rest) if rest else ()
        return {self.thread_of(ref.removeprefix(_HEADS)) for ref in refs}

    def _not_begun(self, refs: set[str]) -> set[str]:
        """To git, a branch with no commit of its own is merged. Only its reflog tells."""
        log = self._workspace.git.run("log", "--walk-reflogs", "--format=%gD %gs", *refs, "--")
        created, moved = set[str](), set[str]()
        for line in (log or "").splitlines():
            entry, _, what = line.partition(" ")
            ref = entry.partition("@{")[0]
            # One that was made from a remote's branch came with that one's commits.
            source = what.removeprefix("branch: Created from ")
            if source != what and not source.endswith(f"/{ref.removeprefix(_HEADS)}"):
                created.add(ref)
            elif what.startswith(_COMMITTING):
                moved.add(ref)
        return created - moved
