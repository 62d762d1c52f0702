"""What the tools share for as long as the server runs."""

from __future__ import annotations

import os
import threading

from strata_tui.documents.text import visible, without_surrogates
from strata_tui.host.workspace import Workspace, open_workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.memory.sources import settings_sources
from strata_tui.recall.building import RecallBuilder
from strata_tui.scan import mask_secrets, scan
from strata_tui.scan.spans import REDACTED
from strata_tui.search.searcher import Searcher
from strata_tui.store.fast import quick_stamp
from strata_tui.transcripts.claude.running import session_of_client

WITHHELD = "[withheld by the scan]"


class Desk:
    """One project, for one session. A call holds the `lock`."""

    def __init__(self, workspace: Workspace) -> None:
        self.lock = threading.Lock()
        self._open(workspace)

    def _open(self, workspace: Workspace) -> None:
        self._settings, self.loader = _stamps_of_settings(workspace), MemoryLoader(workspace)
        self.searcher, self.recall = Searcher(self.loader), RecallBuilder(self.loader)

    def notice_changes(self) -> None:
        """A sensitive term, a worktree or a branch may be newer than the server."""
        old = self.workspace
        is_changed = _stamps_of_settings(old) != self._settings
        terms = {term for system in self.loader.systems for term in system.sensitive_terms()}
        if is_changed or not terms <= set(old.sensitive_terms):
            self._open(open_workspace(old.project.launch, old.places.environ, old.read_only))

    @property
    def workspace(self) -> Workspace:
        return self.loader.workspace

    @property
    def session(self) -> str:
        """The caller's id, if it is known. The variable stays as it was when the server began."""
        given = self.workspace.places.environ.get("CLAUDE_CODE_SESSION_ID", "")
        return session_of_client(self.workspace, os.getppid()) or given

    def screened(self, text: str) -> str:
        """Secrets and sensitive terms are masked, and lines with orders or hidden text withheld.

        Each line keeps its number.
        """
        text, withheld = mask_secrets(without_surrogates(text).replace("\r\n", "\n")), set[int]()
        pieces, end = list[str](), 0
        for hit in scan(text, self.workspace.sensitive_terms):
            breaks = text.count("\n", hit.start, hit.end)
            pieces += text[end : hit.start], REDACTED + "\n" * breaks
            end = hit.end
            if hit.kind not in ("secret", "sensitive"):
                withheld.update(range(hit.line, hit.line + breaks + 1))
        lines = enumerate("".join([*pieces, text[end:]]).split("\n"), 1)
        return visible("\n".join(WITHHELD if n in withheld else line for n, line in lines))


def _stamps_of_settings(workspace: Workspace) -> list[list[int]]:
    return [quick_stamp(str(path)) for path in settings_sources(workspace)]
