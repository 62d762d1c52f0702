"""Show the last close, the next steps, what waits, the systems found and the hooks' health."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import Any

from msgspec.structs import asdict

from strata_tui.cli.invocation import Invocation, columns, id_width, warn
from strata_tui.documents.dates import age
from strata_tui.documents.text import clip, count, one_line
from strata_tui.memory.authorship import FROM_REPOSITORY
from strata_tui.memory.losses import guard_private_files, losses
from strata_tui.model.item import Kind
from strata_tui.model.live import LiveSession
from strata_tui.sessions.capturing import what_keeping_means
from strata_tui.sessions.draft_queue import read_queue
from strata_tui.sessions.live import live_sessions
from strata_tui.sessions.open_steps import sessions_here
from strata_tui.sessions.open_threads import threads_to_json
from strata_tui.sessions.overview import Overview, read_overview
from strata_tui.sessions.size_limit import announce_excess
from strata_tui.sessions.suggestions import read_suggestions
from strata_tui.setup.codex import TRUST_THEM
from strata_tui.setup.health import Health, read_health
from strata_tui.store.state import files_of
from strata_tui.store.table import KEEPING_TOLD
from strata_tui.systems.base import Role

_MOST_SESSIONS_SHOWN = 10
_MOST_FAILURES_SHOWN = 3


def run(call: Invocation) -> int:
    loader, project = call.loader, call.workspace.project
    overview = read_overview(loader, call.memory())
    (waiting, unreadable), health = read_queue(call.workspace), read_health(loader)
    suggestions, damaged = read_suggestions(call.workspace)
    for error in (*overview.backlog.errors, *unreadable, *damaged):
        warn(str(error))
    if excess := announce_excess(loader.workspace):
        warn(excess)
    memory, keepers = overview.memory, loader.systems.keepers(Role.SESSIONS)
    kinds = Counter(i.kind for i in memory.items)
    by_system = Counter(i.system for i in memory.items)
    guard_private_files(loader.workspace, memory)
    last = next((item for item in sessions_here(loader, memory) if item.project), None)
    live = live_sessions(call.workspace, overview.backlog.all)
    status = {
        "project": {"name": project.name, "root": project.root, "branch": project.branch},
        "last_close": {"id": last.title, "date": last.date, "path": last.path} if last else None,
        "next_steps": [step.text for step in overview.steps],
        "threads": threads_to_json(overview.threads, overview.steps),
        "steps_from_repository": [s.text for s in overview.steps if s.text in overview.repositorys],
        "parent": {
            "root": loader.parent.workspace.project.root,
            "next_steps": [step.text for step in overview.parent_steps],
        }
        if loader.parent
        else None,
        "lost_files": [copy.path for copy in losses(loader.workspace, memory)],
        "live": list(map(asdict, live)),
        "unclosed": [
            {
                "id": u.id,
                "agent": u.session.agent,
                "date": u.day,
                "goal": u.goal,
                "may_be_running": u.may_be_running,
            }
            for u in overview.backlog.due
        ],
        "older_unclosed": len(overview.backlog.unclosed) - len(overview.backlog.due),
        "saved_draft": overview.has_saved_draft,
        "waiting_drafts": [
            {"goal": w.title, "sessions": w.draft.sessions, "received": w.received} for w in waiting
        ],
        "hooks": asdict(health)
        | {
            "failures": list(map(asdict, health.failures)),
            "codex": health.codex and asdict(health.codex),
        },
        "proposals": [
            {"part": s.entry.part, "text": s.entry.text, "received": s.received}
            for s in suggestions
        ],
        "counts": {kind.value: kinds[kind] for kind in Kind},
        "systems": [
            {
                "name": system.name,
                "items": by_system[system.name],
                "in_use": system.in_use(),
                "keeps_sessions": system in keepers,
                "capture_off": system.capture_is_off() or None,
            }
            for system in loader.systems
            if by_system[system.name] or system in keepers or system.in_use()
        ],
    }
    call.answer(status, [*_lines(call, status, overview, live), *_hook_lines(call, health)])
    return 0


def _lines(
    call: Invocation, status: dict[str, Any], overview: Overview, live: list[LiveSession]
) -> Iterator[str]:
    project, last, today = status["project"], status["last_close"], call.workspace.today
    yield project["name"] + (f" ({project['branch']})" if project["branch"] else "")
    yield (
        f"Last close: {last['id']}, {age(last['date'], today) or 'undated'}"
        if last
        else "No close yet"
    )
    width = id_width([s.id for s in overview.backlog.all] + [each.id for each in live])
    if live:
        rows = [[each.id[:width], each.place, clip(one_line(each.activity), 70)] for each in live]
        yield from ("", "Running:", *(f"  {row}" for row in columns(rows)))
    yield from _thread_lines(overview, today)
    if parent := status["parent"]:
        yield from ("", f"A submodule of {parent['root'].name}, whose memory is read too")
        yield from (f"  - {step}" for step in parent["next_steps"])
    for path in status["lost_files"]:
        yield f"Lost: {call.workspace.label(path)}; strata-tui audit offers our copy back"
    if unclosed := status["unclosed"]:
        rows = [[u["id"][:width], age(u["date"], today), clip(u["goal"], 70)] for u in unclosed]
        taken = len(overview.backlog.to_close)
        for heading, own in (
            (f"{count(taken, 'session')} to close:", rows[:taken]),
            ("Other sessions, not closed:", rows[taken:]),
        ):
            yield from ("", heading) * bool(own)
            yield from (f"  {row}" for row in columns(own[:_MOST_SESSIONS_SHOWN]))
    if status["saved_draft"]:
        yield "An unfinished close is waiting in the wizard."
    for each in status["waiting_drafts"]:
        yield f"A Draft is waiting: {clip(each['goal'], 70)}"
    if proposals := status["proposals"]:
        yield f"{count(len(proposals), 'proposal')} to review, in the app or at the next close"
    held = [
        count(n, kind.replace("-", " "), "indexes" * (kind == "index"))
        for kind, n in status["counts"].items()
        if n
    ]
    yield from ("", f"Memory: {', '.join(held) or 'empty'}")
    names = [s["name"] + " (keeps sessions)" * s["keeps_sessions"] for s in status["systems"]]
    yield f"Systems: {', '.join(names)}"


def _thread_lines(overview: Overview, today: date) -> Iterator[str]:
    def marked(text: str) -> str:
        return text + f" ({FROM_REPOSITORY})" * (text in overview.repositorys)

    def steps_of(name: str) -> list[str]:
        return [f"  - {marked(step.text)}" for step in overview.steps if step.thread == name]

    for thread in overview.threads:
        title = ", ".join(filter(None, (thread.name, age(thread.day, today))))
        yield from ("", ": ".join(filter(None, (title, marked(thread.goal)))))
        yield from [f"  {marked(thread.state)}"] * bool(thread.state) + steps_of(thread.name)
    if loose := steps_of(""):
        yield from ("", "Next steps:", *loose)


def _hook_lines(call: Invocation, health: Health) -> Iterator[str]:
    if health.installed:
        files = ", ".join(map(call.workspace.label, health.files))
        yield f"Hooks: installed in {files}" + " (the plugin is on)" * health.plugin
    elif health.codex:
        yield "Hooks: not installed in Claude Code; strata-tui setup gives it this memory too"
    else:
        yield "Hooks: not installed; strata-tui setup gives each new session this memory"
    if health.installed or any(health.last_ran.values()):
        ran = health.last_ran.items()
        rows = [[e, f"last ran {at:%Y-%m-%d %H:%M}" if at else "has not run"] for e, at in ran]
        yield from (f"  {row}" for row in columns(rows))
    yield from (f"  Warning: {warning}" for warning in health.warnings)
    for failure in health.failures_of_the_week(call.workspace.now())[:_MOST_FAILURES_SHOWN]:
        yield f"  {failure.event} failed {failure.at:%Y-%m-%d %H:%M}: {failure.cause}"
    if health.plugin and not files_of(KEEPING_TOLD, call.workspace).path.exists():
        yield f"  {what_keeping_means(call.workspace)}"
    if health.would_add:
        yield f"  Running strata-tui setup again would add: {', '.join(health.would_add)}"
    if codex := health.codex:
        at = max(filter(None, codex.last_ran.values()), default=None)
        state = f"last ran {at:%Y-%m-%d %H:%M}" if at else f"none has run. {TRUST_THEM}"
        yield f"Codex's hooks: installed in {call.workspace.label(codex.file)}; {state}"
        yield from (f"  Warning: {warning}" for warning in codex.warnings)
    if health.capture_off:
        yield f"Capture is off: {health.capture_off}"
