"""List this project's sessions of any age, newest first; show, resume or forget one.

An ID may be shortened while it is unique.
"""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence

from strata_tui.brief.build import program_for_the_model
from strata_tui.cli.confirm import ask
from strata_tui.cli.invocation import Invocation, columns, id_width, printable, progress_line, warn
from strata_tui.cli.parser import at_least_one
from strata_tui.documents.text import clip, count
from strata_tui.errors import BadInputError
from strata_tui.forgetting import WHAT_FORGETTING_MEANS, forget_session
from strata_tui.model.live import LiveSession
from strata_tui.model.session import Event, ToolCall
from strata_tui.search.turn_index import TurnIndex
from strata_tui.sessions.as_markdown import as_markdown, call_line, speaker_of, words_of
from strata_tui.sessions.catalog import (
    ListedSession,
    SessionText,
    conversation_named,
    list_conversations,
    whole_text,
)
from strata_tui.sessions.closed import read_marks
from strata_tui.sessions.live import live_sessions
from strata_tui.sessions.resuming import resumption_of
from strata_tui.sessions.size_limit import announce_excess
from strata_tui.sessions.unclosed import read_backlog

# Passed over in silence, `forget --turn 2` would forget the whole session.
_ACTION_OF_FLAG = {"turn": "show", "print": "resume"} | dict.fromkeys(
    ("file", "branch", "live", "limit")
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("show", "resume", "forget"))
    parser.add_argument("id", nargs="?", metavar="ID")
    parser.add_argument("--file", metavar="PATH", help="only those that changed this file")
    parser.add_argument("--branch", metavar="B", help="only those on this branch")
    parser.add_argument("--live", action="store_true", help="only those that are running")
    parser.add_argument("--limit", type=at_least_one, metavar="N", help="at most N")
    parser.add_argument("--turn", type=int, metavar="N", help="show: only this turn")
    parser.add_argument("--print", action="store_true", help="resume: only print the command")
    parser.add_argument("-y", "--yes", action="store_true", help="forget without asking")
    parser.add_argument("--dry-run", action="store_true", help="only say what would be done")


def run(call: Invocation) -> int:
    options, workspace = call.options, call.loader.workspace
    if options.action and not options.id:
        raise BadInputError(f"sessions {options.action} needs an ID; see strata-tui sessions")
    for flag, action in _ACTION_OF_FLAG.items():
        given = getattr(options, flag)
        if options.action != action and given is not None and given is not False:
            raise BadInputError(f"--{flag} goes only with sessions {action or 'as a list'}")
    backlog = read_backlog(workspace, read_marks(workspace))
    for error in backlog.errors:
        warn(str(error))
    listed = list_conversations(workspace, backlog)
    live = {each.id: each for each in live_sessions(workspace, backlog.all)}
    if not options.action:
        return _list(call, listed, live)
    chosen = conversation_named(listed, options.id)
    act = {"show": _show, "resume": _resume, "forget": _forget}[options.action]
    return act(call, chosen, live.get(chosen.id))


def _list(call: Invocation, listed: Sequence[ListedSession], live: dict[str, LiveSession]) -> int:
    options, all_ids = call.options, [key for each in listed for key in each.ids]
    if options.file:
        editors = _that_changed(call, options.file)
        listed = [each for each in listed if each.ids & editors]
    listed = [
        each
        for each in listed
        if (options.branch or each.session.branch) == each.session.branch
        if each.id in live or not options.live
    ]
    known = {key for each in listed for key in each.ids}
    # One that has only just been opened has no transcript to list.
    fresh = [
        _fresh_json(each)
        for each in (live.values() if options.live and not options.file else ())
        if each.id not in known and (options.branch or each.branch) == each.branch
    ]
    value = [*fresh, *(_as_json(e, live.get(e.id)) for e in listed)][: options.limit]
    if excess := announce_excess(call.loader.workspace):
        warn(excess)
    width = id_width((*live, *all_ids))
    states = {each.id: each.state for each in listed}
    rows = [_row(each, states.get(str(each["id"]), "open"), width) for each in value]
    call.answer(value, columns(rows) or ["No sessions."])
    return 0


def _that_changed(call: Invocation, given: str) -> set[str]:
    index, project = TurnIndex(call.loader), call.workspace.project
    with progress_line("Indexing") as progress:
        feed = index.refresh(progress)
    for warning in feed.warnings:
        warn(warning)
    if feed.why_off:
        warn(f"no new turns are read while capture is off: {feed.why_off}")
    whole = os.path.normpath(project.launch / call.workspace.places.expand(given))
    if os.path.isdir(whole) and whole.startswith(f"{project.root}/"):
        return index.sessions_that_changed(os.path.relpath(whole, project.root))
    is_exact = os.path.lexists(whole) or given.startswith(("../", "~", "/"))
    return index.sessions_that_changed(whole if is_exact else os.path.normpath(given))


def _as_json(listed: ListedSession, live: LiveSession | None) -> dict[str, object]:
    session = listed.session
    return {
        "id": session.id,
        "agent": session.agent,
        "title": listed.title,
        "branch": session.branch,
        "started": min(part.started for part in listed.parts).isoformat(timespec="seconds"),
        "ended": session.last_active.isoformat(timespec="seconds"),
        "live": bool(live),
        "waiting_for": (live and live.waiting_for) or None,
        "question": (live and live.question) or None,
        "closed": listed.is_closed,
        "harvested": listed.state == "harvested",
        "request": listed.request,
        "folder": session.cwd,
        "headless": session.is_headless,
        "has_transcript": session.id not in listed.captures,
        "earlier": [part.id for part in listed.parts[1:]],
    }


def _fresh_json(live: LiveSession) -> dict[str, object]:
    return {
        "id": live.id,
        "agent": live.agent,
        "title": "(no request)",
        "branch": live.branch,
        "started": None,
        "ended": None,
        "live": True,
        "waiting_for": live.waiting_for or None,
        "question": live.question or None,
        "closed": False,
        "harvested": False,
        "request": "",
        "folder": str(live.worktree),
        "headless": False,
        "has_transcript": False,
        "earlier": [],
    }


def _row(each: dict[str, object], state: str, width: int) -> list[str]:
    state = "waiting" if each["waiting_for"] else "running" if each["live"] else state
    asks = f" (asks: {each['question']})" if each["question"] else ""
    return [
        str(each["id"])[:width],
        str(each["ended"] or "")[:16].replace("T", " "),
        str(each["agent"]),
        state,
        clip(str(each["branch"]), 28),
        clip(str(each["title"]), 70) + clip(asks, 90),
    ]


def _show(call: Invocation, listed: ListedSession, live: LiveSession | None) -> int:
    text, turn = whole_text(call.loader.workspace, listed), call.options.turn
    if text.damaged_lines:
        warn(f"{count(text.damaged_lines, 'damaged or unknown record')} skipped")
    events = [event for event in text.events if turn is None or event.turn == turn]
    if turn is not None and not events:
        last = max((event.turn for event in text.events), default=0)
        raise BadInputError(f"it has no turn {turn}; its last is {last}")
    if call.options.json:
        shown = [_event_json(listed, text, event) for event in events]
        call.answer(_as_json(listed, live) | {"events": shown}, [])
    else:
        call.answer(None, [as_markdown(listed, text, events).rstrip()])
    return 0


def _event_json(listed: ListedSession, text: SessionText, event: Event) -> dict[str, object]:
    ran = event if isinstance(event, ToolCall) else None
    return {
        "turn": event.turn,
        "time": event.time and event.time.isoformat(timespec="seconds"),
        "speaker": speaker_of(event, listed.session.agent),
        "labels": text.labels_of(event),
        "text": words_of(event),
        "call": call_line(ran, listed.session.cwd) if ran else None,
        "output": ran.output if ran else None,
    }


def _resume(call: Invocation, listed: ListedSession, live: LiveSession | None) -> int:
    resumption, options = resumption_of(listed, program_for_the_model(call.workspace)), call.options
    for caution in resumption.cautions:
        warn(caution)
    if live:
        warn("it is running already, in another terminal")
    if options.print or options.dry_run or options.json:
        value = {"command": resumption.words, "folder": resumption.folder}
        call.answer(value, [resumption.shell_line])
        return 0
    sys.stdout.flush()
    return resumption.run_here(call.workspace.places)


def _forget(call: Invocation, listed: ListedSession, live: LiveSession | None) -> int:
    options, title = call.options, clip(listed.title, 60)
    if options.dry_run:
        call.answer({"forgotten": []}, [f"Would forget “{title}”. {WHAT_FORGETTING_MEANS}"])
        return 0
    call.workspace.refuse_if_read_only()
    if options.yes or ask(printable(f"{WHAT_FORGETTING_MEANS}\nForget “{title}”?")):
        forget_session(call.loader.workspace, listed)
        call.answer({"forgotten": sorted(listed.ids)}, [f"Forgot “{title}”."])
    else:
        call.answer({"forgotten": []}, [])
    return 0
