"""The status line. The client asks after every message, so it mostly reads a stored answer."""

import json
import os
import sys
import time

from strata_tui.recall.counts import told_to
from strata_tui.store.fast import stored_answer
from strata_tui.transcripts.claude.peek import gained_only_bookkeeping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

_LARGEST_INPUT = 1 << 20
_LONGEST_TITLE = 40


def run_statusline(
    read_only: bool,
    folder: str = "",
    environ: "Mapping[str, str]" = os.environ,
    as_json: bool = False,
) -> int:
    """Always 0, and nothing but the line: a failure would stand under every message."""
    try:
        given = _read_input()
        session = _text(given, "session_id")
        status = _status(folder or _launch_folder(given), session, environ, read_only)
        line = json.dumps(status, indent=2) if as_json else _line(status)
        encoding = sys.stdout.encoding or "utf-8"
        print(line.encode(encoding, "replace").decode(encoding), flush=True)
    except BrokenPipeError:
        # The client drops a run when the next is due. Python would flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception:
        if environ.get("STRATA_TUI_DEBUG"):
            raise
    return 0


def _read_input() -> object:
    try:
        is_given = sys.stdin and not sys.stdin.isatty()
        return json.loads(sys.stdin.buffer.read(_LARGEST_INPUT)) if is_given else None
    except (ValueError, RecursionError):
        return None


def _text(values: object, key: str) -> str:
    value = values.get(key) if isinstance(values, dict) else None
    return value if isinstance(value, str) else ""


def _launch_folder(given: object) -> str:
    """`cwd` follows the model's `cd`, which can leave the project."""
    launched = _text(given.get("workspace"), "project_dir") if isinstance(given, dict) else ""
    return launched or os.environ.get("CLAUDE_PROJECT_DIR") or _text(given, "cwd") or "."


def _status(
    folder: str, session: str, environ: "Mapping[str, str]", read_only: bool
) -> "dict[str, Any]":
    folder = os.path.realpath(folder)
    held = stored_answer(environ, folder, "statusline", gained_only_bookkeeping)
    if held and held["value"]["day"] == time.strftime("%Y-%m-%d"):
        value = held["value"]
    else:
        from strata_tui.hook_answers.answers import HookAnswers

        value = HookAnswers(folder, environ, read_only).statusline()
    told, title = told_to(value["log"], [session] * bool(session)).get(session, (0, ""))
    proposals = os.listdir(value["proposals"]) if os.path.isdir(value["proposals"]) else ()
    # A close takes one day. The session at hand is not over, so nobody need be reminded of it.
    days = [day for day, *ids in value["due"] if session not in ids]
    return {
        "open_steps": value["steps"],
        "to_close": days.count(max(days, default="")),
        "proposals": sum(name.endswith(".json") for name in proposals),
        "recalled": told,
        "last_recalled": title or None,
    }


def _line(status: "dict[str, Any]") -> str:
    def counted(key: str, noun: str, after: str = "") -> str:
        return f"{status[key]} {noun}{'s' * (status[key] > 1)}{after}" * bool(status[key])

    title = "".join(each if each.isprintable() else " " for each in status["last_recalled"] or "")
    if len(title) > _LONGEST_TITLE:
        title = f"{title[: _LONGEST_TITLE - 1].rstrip()}…"
    parts = (
        counted("open_steps", "open step"),
        counted("to_close", "session", " to close"),
        counted("proposals", "proposal"),
        f"recalled {status['recalled']}: {title}" * bool(status["recalled"]),
    )
    return f"strata · {' · '.join(filter(None, parts)) or 'nothing open'}"
