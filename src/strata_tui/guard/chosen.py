"""Putting a tool call before the chosen guards. Each is imported only if the call concerns it."""

import os

from strata_tui.claude.tool_names import EDIT_TOOLS, SHELL_TOOL
from strata_tui.guard.matching import SECRET_HINTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    # What a guard stopped, and the safer form.
    Stop = tuple[str, str]

_LONGEST_QUOTE = 160
_GIT_VERBS = ("push", "reset", "clean", "branch", "checkout", "restore", "switch", "stash")


class TooLongError(Exception):
    """A line that cannot be checked in time. The client runs a call whose hook times out."""


class GuardedCall:
    """A tool call, and what the guards know of its surroundings."""

    def __init__(
        self, event: "dict[str, Any]", folder: str, known: "dict[str, Any]", read_only: bool
    ) -> None:
        self.tool, self.given = event.get("tool_name"), event["tool_input"]
        self.session, self.read_only = str(event.get("session_id") or ""), read_only
        self.folder = cwd if isinstance(cwd := event.get("cwd"), str) and cwd else folder
        self.roots: list[str] = known["roots"]
        self.aliases: dict[str, str] = known["chosen"]["aliases"]
        self.line = self.text("command") if self.tool == SHELL_TOOL else ""
        named = self.text("file_path") or self.text("notebook_path")
        self.path = path_from(self.folder, named) if named else ""

    def text(self, key: str) -> str:
        """One of the tool's arguments, if it is a string."""
        return value if isinstance(value := self.given.get(key), str) else ""


def path_from(folder: str, word: str) -> str:
    """The file that a word names. What no file name can hold is replaced."""
    for home in ("~/", "$HOME/", "${HOME}/"):
        if f"{word}/".startswith(home):
            word = os.path.join(os.path.expanduser("~"), word[len(home) :])
    path = os.path.join(folder, word).replace("\0", "?").encode(errors="replace").decode()
    return os.path.normpath(path[-4096:])


def quoted(text: str) -> str:
    """Text from a call or a file, on one short line and unable to act on a terminal."""
    line = " ".join(text[: 10 * _LONGEST_QUOTE].split())
    line = "".join(letter if letter.isprintable() else "?" for letter in line[:_LONGEST_QUOTE])
    return f"`{line}…`" if len(line) == _LONGEST_QUOTE else f"`{line}`"


def stops_for(
    event: "dict[str, Any]", folder: str, known: "dict[str, Any]", read_only: bool
) -> list[tuple[str, str]]:
    """The decision and the reason of each guard that objects."""
    chosen, call, stops = known["chosen"], GuardedCall(event, folder, known, read_only), []
    # Claude Code's plugins guard no other agent.
    left = chosen["left_to_plugins"] if event.get("agent", "claude") == "claude" else ()
    for name, decision in chosen["decisions"].items():
        if name in left or not _may_concern(name, call):
            continue
        try:
            stop = __import__(f"strata_tui.guard.{name}", fromlist=["check"]).check(call)
        except TooLongError:
            decision, stop = "ask", ("a command too long to check", "write it in smaller parts")
        if stop:
            switch = f'the person takes "{name}" out of guards in {chosen["config"]}'
            said = f"strata-tui's {name} guard stopped {stop[0]}.\nSafer: {stop[1]}."
            stops.append((decision, f"{said}\nTo switch it off, {switch}."))
    return stops


def _may_concern(name: str, call: GuardedCall) -> bool:
    if call.tool != SHELL_TOOL:
        if name == "tests":
            return call.tool in EDIT_TOOLS and _has(call.path.lower(), ("test", "spec", ".snap"))
        is_named = _has(os.path.basename(call.path).lower(), SECRET_HINTS)
        return name == "secrets" and (call.tool == "Grep" or is_named or os.path.islink(call.path))
    bare = call.line.lower().replace("\\\n", "").replace("\\", "").replace('"', "").replace("'", "")
    if name == "git":
        return "git" in bare and _has(bare, (*_GIT_VERBS, *(f" {each}" for each in call.aliases)))
    if name == "secrets":
        return _has(bare, (*SECRET_HINTS, "*", "grep -", "rg "))
    if name == "tests":
        may_write = _has(bare.replace(">&", ""), ("rm ", "sed ", "<<", ">"))
        return may_write and _has(bare, ("test", "spec", ".snap"))
    return "$" in bare and _has(bare, ("=", ":", "for "))


def _has(text: str, hints: "Iterable[str]") -> bool:
    return any(hint in text for hint in hints)
