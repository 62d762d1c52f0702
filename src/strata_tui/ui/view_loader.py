"""Loading in stages, off the UI thread: sessions, then all memory, then the audit."""

from __future__ import annotations

import gc
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from importlib import import_module

from msgspec.structs import replace
from textual.message_pump import MessagePump

from strata_tui.errors import StrataError
from strata_tui.host.unix import release_freed_memory
from strata_tui.memory.links import LinkGraph
from strata_tui.model.progress import Progress, unwatched
from strata_tui.recall.counts import told_to
from strata_tui.sessions.closed import note_first_run
from strata_tui.sessions.draft_queue import listening
from strata_tui.sessions.live import live_sessions
from strata_tui.sessions.overview import read_overview
from strata_tui.store.fast import quick_stamp
from strata_tui.store.state import files_of
from strata_tui.store.table import MUTED, RECALLED
from strata_tui.ui.shell import shell_of
from strata_tui.ui.view import MOST_DUE_SHOWN, View
from strata_tui.ui.watcher import Paced, Watcher

_LIVE_SECONDS = 1
# Imported on a thread, the wizard and the first note open at once, and no typed key is lost.
_NEEDED_SOON = ("wizard.screen", "pages.markdown.blocks", "pages.tellings")


class ViewLoader:
    """Runs one stage at a time. Changes that come meanwhile are taken up together."""

    def __init__(self, owner: MessagePump, view: View, show: Callable[[View], None]) -> None:
        self.view, self.audits_all = view, False
        self.on_progress: Progress = unwatched
        self._owner, self._show = owner, show
        self._shell = shell_of(owner)
        self._loader = self._shell.loader
        self._reloaded = (self._memory, self._counts, self._audit, self._openings, self._hooks)
        self._stages = (self._first_findings, self._sessions, *self._reloaded)
        self._wanted: set[Callable[[View], View]] = set()
        self._is_busy = False
        self._held = ExitStack()
        later = owner.call_later
        self._watcher = Watcher(
            self._loader, partial(later, self.reload), partial(later, self._regard_sessions)
        )
        self._watcher.on_tick = Paced(self._look_for_live, _LIVE_SECONDS)

    def start(self) -> None:
        """Load the rest, and keep it fresh."""
        self._held.enter_context(listening(self._loader.workspace))
        self._watcher.start()
        self._want(*self._stages)

    def stop(self) -> None:
        self._watcher.stop()
        self._held.close()

    def reload(self) -> None:
        """Memory has changed."""
        self._want(*self._reloaded)

    def _regard_sessions(self) -> None:
        self._want(self._sessions, self._openings)

    def _look_for_live(self) -> None:
        """Not a stage: a question must not wait behind an audit, nor a telling cause one."""
        view, workspace = self.view, self._loader.workspace
        live = tuple(live_sessions(workspace, view.overview.backlog.all))
        log, muted = (str(files_of(store, workspace).path) for store in (RECALLED, MUTED))
        recalled = quick_stamp(log), quick_stamp(muted)
        if (live, recalled) != (view.live, view.recalled):
            counts = told_to(log, [each.id for each in live])
            told = {session: number for session, (number, _) in counts.items()}
            self._owner.call_later(self._show_live, View(live=live, recalled=recalled, told=told))

    def _show_live(self, seen: View) -> None:
        self.view = _with_live(self.view, seen)
        self._show(self.view)

    def _want(self, *stages: Callable[[View], View]) -> None:
        self._wanted.update(stages)
        stage = next((each for each in self._stages if each in self._wanted), None)
        if stage and not self._is_busy:
            self._wanted.remove(stage)
            self._is_busy = True
            self._shell.jobs.start(
                self._owner, "view", partial(stage, self.view), self._loaded, self._failed
            )

    def _loaded(self, view: View) -> None:
        self.view, self._is_busy = _with_live(view, self.view), False
        self._show(self.view)
        self._want()

    def _failed(self, error: StrataError) -> None:
        self._shell.complain(str(error))
        self._loaded(self.view)

    def _first_findings(self, view: View) -> View:
        if not self._loader.long_load_ahead():
            return view
        from strata_tui.audit.run import first_findings

        found = first_findings(self._loader, view.overview.memory)
        return replace(view, findings=found, has_more_findings=True) if found else view

    def _sessions(self, view: View) -> View:
        overview = read_overview(self._loader, view.overview.memory)
        if overview.backlog.latest_day:
            note_first_run(self._loader.workspace, overview.backlog.latest_day)
        goals = {each.id: each.goal for each in overview.backlog.due[:MOST_DUE_SHOWN]}
        return replace(view, overview=overview, goals=goals)

    def _memory(self, view: View) -> View:
        self._watcher.is_ready.wait(2)
        memory = self._loader.load()
        graph = LinkGraph(self._loader.workspace, memory)
        # Asked once here, backlinks cost the reader nothing.
        graph.backlinks(self._loader.workspace.project.root)
        return self._sessions(
            replace(view, overview=replace(view.overview, memory=memory), graph=graph)
        )

    def _counts(self, view: View) -> View:
        from strata_tui.brief.context import read_context
        from strata_tui.claude.hook_settings import any_agent_has_hooks
        from strata_tui.inbox.entries import read_inbox

        for name in _NEEDED_SOON:
            import_module(f"strata_tui.ui.{name}")
        context = read_context(self._loader, view.overview.memory)
        inbox, tokens = len(read_inbox(self._loader).entries), sum(each.tokens for each in context)
        is_unconnected = not any_agent_has_hooks(self._loader.workspace)
        return replace(
            view, inbox=inbox, tokens=tokens, context=context, is_unconnected=is_unconnected
        )

    def _openings(self, view: View) -> View:
        from strata_tui.sessions.opened import read_openings

        sessions = view.overview.backlog.all
        return replace(view, openings=read_openings(self._loader.workspace, sessions))

    def _audit(self, view: View) -> View:
        from strata_tui.audit.run import run_audit

        progress = self._shell.progress_for(self.on_progress)
        findings = run_audit(
            self._loader, view.overview.memory, self.audits_all, progress, graph=view.graph
        )
        if view.findings is None or view.has_more_findings:
            # The first reading leaves the most behind, and a full collection stalls the screen.
            gc.collect()
        return replace(view, findings=findings, has_more_findings=False)

    def _hooks(self, view: View) -> View:
        """Last, since nothing on screen waits for it, and a first recall index takes long."""
        from strata_tui.hook_answers.refreshing import refresh_hooks

        refresh_hooks(self._loader)
        release_freed_memory()
        return view


def _with_live(view: View, seen: View) -> View:
    return replace(view, live=seen.live, recalled=seen.recalled, told=seen.told)
