"""Working out the hooks' answers, and storing each with the stamps of what it was made from."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from strata_tui.brief.build import build_brief
from strata_tui.brief.memory import BriefMemory, needless_to_brief, read_brief_memory
from strata_tui.claude.hook_settings import running_handlers
from strata_tui.claude.plugins import plugin_list
from strata_tui.claude.settings import read_settings
from strata_tui.errors import BadInputError, StrataError, UnreadableError
from strata_tui.guard.choosing import chosen_guards, git_settings_files
from strata_tui.guard.triggers import compile_triggers, rule_files
from strata_tui.hook_answers.sources import (
    brief_sources,
    common_sources,
    memory_sources,
    session_sources,
    working_files,
    working_paths,
    written_at_start,
)
from strata_tui.host.config import read_config
from strata_tui.host.files import forms_of
from strata_tui.host.places import NotedVariables, Places
from strata_tui.host.programs import find_program
from strata_tui.host.project import find_project
from strata_tui.host.workspace import Workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.memory.losses import guard_private_files
from strata_tui.memory.renames import settle_whereabouts
from strata_tui.memory.sources import settings_sources, with_folders
from strata_tui.model.item import Kind
from strata_tui.model.memory import Memory
from strata_tui.model.progress import Progress, unwatched
from strata_tui.recall.building import RecallBuilder
from strata_tui.sessions.capturing import catch_up
from strata_tui.sessions.closed import read_marks
from strata_tui.sessions.open_steps import WorkInHand
from strata_tui.sessions.unclosed import read_backlog
from strata_tui.store.answers import AnswerStore, Stamps
from strata_tui.store.fast import for_agent, quick_stamp, stored_answer
from strata_tui.store.state import files_of
from strata_tui.store.table import (
    CAPTURES,
    CLOSES,
    DISMISSED,
    FIRST_RUN,
    RECALLED,
    SUGGESTIONS,
)
from strata_tui.transcripts.codex.files import name_of
from strata_tui.transcripts.readers import transcript_files, watched_for_sessions
from strata_tui.writing.private_copies import read_copies

if TYPE_CHECKING:
    from strata_tui.audit.glance import Glance

# The person is waiting for their prompt.
_CATCH_UP_SECONDS = 0.3
_RECALL_SECONDS = _GLANCE_SECONDS = 1


class HookAnswers:
    """What the hooks need for sessions launched in one folder."""

    def __init__(
        self,
        folder: str,
        environ: Mapping[str, str],
        read_only: bool = False,
        agent: str = "claude",
    ) -> None:
        self._folder, self._environ, self._agent = folder, environ, agent
        self._memory_answer = for_agent("memory", agent)
        self._variables = NotedVariables(environ)
        self.stored = AnswerStore(folder)
        places = Places(self._variables)
        config, problems = read_config(places.config_file)
        workspace = Workspace(find_project(Path(folder)), places, config, read_only)
        if not read_only:
            settle_whereabouts(workspace)
        try:
            self.loader = MemoryLoader(workspace)
        except BadInputError as error:
            problems.append(error)
            self.loader = MemoryLoader(replace(workspace, config=replace(config, write_to=())))
        # A wrong setting must not cost a session its guard and its brief.
        self._notice = ""
        if problems:
            from strata_tui.setup.failures import cause_in

            self._notice = f"strata-tui: {cause_in(problems[0])}; it is ignored"
        self._workspace = self.loader.workspace

    def triggers(self) -> dict[str, Any]:
        """The guard's list, and what the config has chosen besides."""
        workspace = self._workspace
        dead_ends = self.loader.load_working().of(Kind.DEAD_END)
        declaring = sorted(map(str, {*(i.path for i in dead_ends), *rule_files(workspace)}))
        held = self._but_for_edits("triggers", but=declaring)
        if held and held["value"].get("declaring") == declaring:
            self._renew("triggers", held["value"], held)
            return dict(held["value"])
        roots = [str(form) for root in workspace.project.worktrees for form in forms_of(root)]
        triggers = compile_triggers(self.loader)
        value: dict[str, Any] = {"triggers": triggers, "roots": roots, "notice": self._notice}
        value["declaring"] = declaring
        watched = (path for system in self.loader.systems for path in system.watched())
        sources = [*common_sources(self.loader), *(path for path in watched if not path.is_dir())]
        if chosen := chosen_guards(self.loader):
            value["chosen"] = chosen
            sources += [*git_settings_files(workspace), plugin_list(workspace.places)]
        self.stored.store(self._workspace, "triggers", value, sources)
        return value

    def hooked(self) -> dict[str, list[str]]:
        """By event, the matchers of our hooks in the settings whose program is still there."""
        matchers: dict[str, list[str]] = {}
        sources: list[Path | str] = [*settings_sources(self._workspace)]
        for _, handler in running_handlers(read_settings(self._workspace)):
            program = find_program(handler.words[0], self._environ)
            sources.append(program or handler.words[0])
            matchers.setdefault(handler.event, []).extend([handler.matcher] * bool(program))
        self.stored.store(self._workspace, "hooked", matchers, sources)
        return matchers

    def has_brief_memory(self) -> bool:
        """Whether `start` can answer without reading the vault."""
        return stored_answer(self._environ, self._folder, self._memory_answer) is not None

    def start(self, session: str = "", is_awaited: bool = True) -> dict[str, Any]:
        """The brief and the line for the person. A stored one also says that we have caught up."""
        try:
            catch_up(self.loader, _CATCH_UP_SECONDS, but=session)
        except (StrataError, OSError) as error:
            from strata_tui.setup.failures import log_failure

            # A full disk must not cost the session its brief.
            with suppress(StrataError):
                log_failure(self._workspace.places, "SessionStart", error)
        if not self.has_brief_memory():
            guard_private_files(self._workspace, self._after_an_edit or self.loader.load())
        self.stored.pin(written_at_start(self._workspace))
        recall = self.recall(_RECALL_SECONDS)
        brief_memory, stamps = self._brief_memory()
        brief = build_brief(self.loader, session, brief_memory)
        transcripts = transcript_files(self._workspace)
        # A session that is resumed or compacted is not told about itself.
        known = [name.session if (name := name_of(p.name)) else p.stem for p in transcripts]
        told = recall.told_whole_by(brief.text)
        line = brief.notice
        if self._workspace.config.start_line:
            glance, more = self._glance(_GLANCE_SECONDS if is_awaited else math.inf)
            line = glance.line(brief, self._agent)
            stamps = None if stamps is None or more is None else stamps | more
        notice = "\n".join(filter(None, (self._notice, line)))
        value = {"text": brief.text, "notice": notice, "not_for": known, "told": told}
        is_on = self._workspace.config.recall
        value["log"] = str(files_of(RECALLED, self._workspace).path) * is_on
        if stamps is not None and session not in known:
            self.stored.store(
                self._workspace,
                for_agent("start", self._agent),
                value,
                [*session_sources(self.loader), *transcripts],
                stamps,
            )
        return value

    def recall(self, seconds: float = math.inf, progress: Progress = unwatched) -> RecallBuilder:
        """The recall index, brought up to date for so long."""
        builder, workspace = RecallBuilder(self.loader), self._workspace
        if stored_answer(self._environ, self._folder, "recall"):
            return builder
        if (held := self._but_for_edits("recall")) and (memory := self._after_an_edit):
            if builder.refresh(memory, seconds, progress):
                held["stamps"] |= {path: quick_stamp(path) for path in builder.paths}
                self._renew("recall", {}, held)
            return builder
        memory = self.loader.load()
        if builder.refresh(memory, seconds, progress):
            sources = [
                *memory_sources(self.loader, memory),
                *(item.path for item in memory.of(Kind.DEAD_END, Kind.PROFILE)),
                # A commit can prove a note stale, and the person can disagree.
                files_of(DISMISSED, workspace).path,
                *([workspace.project.git_dir / "logs/HEAD"] if workspace.project.git_dir else ()),
            ]
            ours = {path: quick_stamp(path) for path in builder.paths}
            self.stored.store(workspace, "recall", {}, sources, ours)
        return builder

    def _glance(self, seconds: float) -> tuple[Glance, Stamps | None]:
        """For the line at the start. Stored apart, as the brief's memory is."""
        from strata_tui.audit.glance import Glance, glance_again, take_glance

        if held := stored_answer(self._environ, self._folder, "glance"):
            with suppress(ValueError):
                self._variables.asked |= held["variables"]
                return msgspec.convert(held["value"], Glance), held["stamps"]
        if (held := self._but_for_edits("glance")) and (memory := self._after_an_edit):
            with suppress(ValueError):
                if found := glance_again(
                    self.loader, memory, msgspec.convert(held["value"], Glance)
                ):
                    return found, self._renew("glance", msgspec.to_builtins(found), held)
        memory = self.loader.load()
        found, sources = take_glance(self.loader, memory, seconds)
        if found.stale is None:
            return found, None
        value, everything = (
            msgspec.to_builtins(found),
            [*sources, *memory_sources(self.loader, memory)],
        )
        return found, self.stored.store(self._workspace, "glance", value, everything)

    def statusline(self) -> dict[str, Any]:
        """What the status line counts. It holds for its day, while the day's sessions go on."""
        workspace, loader = self._workspace, self.loader
        # Listed first: one that appears meanwhile then shows in the stamp of its folder.
        transcripts = transcript_files(workspace)
        memory, marks = self._after_an_edit or loader.load(), read_marks(workspace)
        backlog = read_backlog(workspace, marks)
        value = {
            "day": str(workspace.today),
            "steps": len(WorkInHand(loader, memory, marks).steps),
            "due": [
                [str(min(each.day, workspace.today)), *(part.id for part in (each, *each.earlier))]
                for each in backlog.due
            ],
            "log": str(files_of(RECALLED, workspace).path),
            "proposals": str(files_of(SUGGESTIONS, workspace).path),
        }
        # However these grow, no count changes.
        growing = {each.session.path for each in backlog.unclosed if each.day >= workspace.today}
        growing |= {session.path for session in backlog.all if session.id in marks.skipped}
        watched = (path for system in loader.systems for path in system.watched())
        sources = [
            *settings_sources(workspace),
            *working_paths(loader),
            *(item.path for item in memory.of(Kind.HANDOFF)),
            *(each for path in watched if path.is_dir() for each in with_folders(path)),
            *(files_of(store, workspace).path for store in (CLOSES, FIRST_RUN, CAPTURES)),
            *watched_for_sessions(workspace),
            *(path for path in transcripts if path not in growing),
        ]
        self.stored.store(workspace, "statusline", value, sources)
        return value

    def own_session(self, transcript: str, agent: str) -> str:
        """What to add to the brief after a compaction."""
        from strata_tui.recall.own_session import lost_in_compaction

        with suppress(UnreadableError):
            return lost_in_compaction(self._workspace, Path(transcript), agent)
        return ""

    def _brief_memory(self) -> tuple[BriefMemory, dict[str, list[int]] | None]:
        """Stored apart, so that a growing transcript does not cost a reading of the vault."""
        if held := stored_answer(self._environ, self._folder, self._memory_answer):
            with suppress(ValueError):
                self._variables.asked |= held["variables"]
                return msgspec.convert(held["value"], BriefMemory), held["stamps"]
        if (held := self._but_for_edits(self._memory_answer)) and (memory := self._after_an_edit):
            found = read_brief_memory(self.loader, memory, self._agent)
            copies = (str(copy.path) for copy in read_copies(self._workspace).values())
            quoted, found.sources = [*found.sources, *copies], []
            value = held["value"] | msgspec.to_builtins(found)
            return found, self._renew(self._memory_answer, value, held, quoted)
        memory = self.loader.load()
        found = read_brief_memory(self.loader, memory, self._agent)
        sources = [*brief_sources(self.loader, memory, self._agent), *map(Path, found.sources)]
        found.sources = []
        needless = needless_to_brief(self.loader, memory, self._agent)
        value = msgspec.to_builtins(found) | {"files": self.loader.files_without(needless)}
        return found, self.stored.store(self._workspace, self._memory_answer, value, sources)

    @cached_property
    def _working_files(self) -> set[str]:
        return working_files(self.loader)

    def _but_for_edits(self, name: str, but: Iterable[str] = ()) -> dict[str, Any] | None:
        """A stored answer of whose sources only working files, such as the handoff, changed."""
        may_change = self._working_files.difference(but)
        return stored_answer(self._environ, self._folder, name, may_change=may_change)

    @cached_property
    def _after_an_edit(self) -> Memory | None:
        """If only working files changed: memory as it is now, without the notes not in a brief."""
        held = self._but_for_edits(self._memory_answer)
        with suppress(KeyError, TypeError, AttributeError):
            return self.loader.load_some(held["value"]["files"]) if held else None
        return None

    def _renew(
        self, name: str, value: dict[str, Any], held: dict[str, Any], more: Iterable[str] = ()
    ) -> Stamps | None:
        self._variables.asked |= held["variables"]
        edited = self._working_files.intersection(held["stamps"])
        others = {path: stamp for path, stamp in held["stamps"].items() if path not in edited}
        return self.stored.store(self._workspace, name, value, [*edited, *more], others)
