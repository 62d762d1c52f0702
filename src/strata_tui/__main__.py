"""The entry point. It picks a front end before importing any, so each starts fast."""

import gc
import os
import sys


def main() -> int:
    """Run `strata-tui`, and return its exit code."""
    if sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys._xoptions:
        _restart_in_utf8()
    # Start-up and reading a vault make many objects and almost no garbage.
    gc.set_threshold(1_000_000)
    code = _run(sys.argv[1:])
    # Or the interpreter would walk over all of them once more as it exits.
    gc.freeze()
    return code


def _run(arguments: list[str]) -> int:
    # Exit code 2 from a hook blocks the person's prompt, so no argument parser may see these.
    command = "" if "--help" in arguments or "-h" in arguments else _command_in(arguments)
    if command == "hook":
        from strata_tui.hooks.main import run_hook

        agent = "codex" if "--agent codex" in " ".join(arguments).replace("=", " ") else "claude"
        return run_hook("--read-only" in arguments, agent, is_plugins="--plugin" in arguments)
    if command == "statusline" and set(arguments) <= {"statusline", "--read-only"}:
        from strata_tui.hooks.statusline import run_statusline

        return run_statusline(read_only="--read-only" in arguments)
    if command == "search":
        from strata_tui.cli.quick import has_answered

        if has_answered(arguments):
            return 0
    from strata_tui.cli.main import run

    return run(arguments)


def _restart_in_utf8() -> None:
    """Claude Code takes paths for UTF-8 in any locale. Python decides that only as it starts."""
    # What we print is still for the person's terminal.
    os.environ.setdefault("PYTHONIOENCODING", sys.getfilesystemencoding())
    python = os.fsencode(sys.executable)
    os.execv(python, [python, b"-X", b"utf8", *map(_in_utf8, sys.orig_argv[1:])])


def _in_utf8(argument: str) -> bytes:
    """A path keeps its bytes. Words were typed in the locale's encoding."""
    is_path = os.path.lexists(argument)
    return os.fsencode(argument) if is_path else argument.encode(errors="surrogateescape")


def _command_in(arguments: list[str]) -> str:
    for before, word in zip(["", *arguments], arguments, strict=False):
        if before != "-C" and not word.startswith("-"):
            return word
    return ""


if __name__ == "__main__":
    sys.exit(main())
