"""Running one command line, so that every failure ends as one line and an exit code."""

from __future__ import annotations

import os
import signal
import threading
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from strata_tui.cli.invocation import Invocation, warn
from strata_tui.cli.parser import build_parser
from strata_tui.cli.streams import steady_streams
from strata_tui.errors import BadInputError, StrataError, WriteError, cause_of
from strata_tui.host.unix import STOP_SIGNALS
from strata_tui.host.workspace import Workspace, open_workspace
from strata_tui.memory.renames import settle_whereabouts
from strata_tui.store.state import files_of
from strata_tui.store.table import JOURNAL
from strata_tui.store.upkeep import migrate, remove_leftovers

_SIGNALLED = 128
_UNEXPECTED = 70


def run(arguments: Sequence[str]) -> int:
    """The exit code of a command line."""
    with steady_streams() as output:
        code = _exit_code(arguments)
        output.flush()
        if output.failure:
            warn(f"standard output: {cause_of(output.failure)}")
        return code or (BadInputError.exit_code if output.failure else 0)


def _exit_code(arguments: Sequence[str]) -> int:
    try:
        with stopping_cleanly():
            return _dispatch(build_parser(arguments).parse_args(arguments))
    except StrataError as error:
        warn(str(error))
        return error.exit_code
    except KeyboardInterrupt as stop:
        return _SIGNALLED + (stop.number if isinstance(stop, Stopped) else signal.SIGINT)
    except OSError as error:
        warn(f"{error.filename}: {cause_of(error)}" if error.filename else cause_of(error))
        return WriteError.exit_code
    except Exception as error:
        if os.environ.get("STRATA_TUI_DEBUG"):
            raise
        # The message could quote a file, so only the kind of error is shown.
        warn(f"unexpected {type(error).__name__}; STRATA_TUI_DEBUG=1 shows where, for a bug report")
        return _UNEXPECTED


def _dispatch(options: Namespace) -> int:
    if options.version:
        from importlib.metadata import version

        print(f"strata-tui {version('strata-tui')}")
        return 0
    with ExitStack() as stack:
        folder, environ = Path(options.folder), None
        if options.demo:
            from strata_tui.demo import sample_project

            folder, environ = stack.enter_context(sample_project())
        follows_links = getattr(options, "follow_symlinks", False)
        # To `doctor`, a wrong setting is a finding.
        forgives = options.command == "doctor"
        workspace = open_workspace(folder, environ, options.read_only, follows_links, forgives)
        if not options.read_only and not getattr(options, "dry_run", False):
            _settle(workspace, will_write=getattr(options, "yes", False))
        call = Invocation(workspace, options)
        code = int(options.run(call)) if options.command else call.open_app()
        if trouble := workspace.git.trouble:
            warn(trouble)
        return code


def _settle(workspace: Workspace, will_write: bool) -> None:
    """A crash that cannot be settled stops writing, but memory can still be read."""
    try:
        remove_leftovers(workspace)
        migrate(workspace)
        settle_whereabouts(workspace)
        if os.path.lexists(files_of(JOURNAL, workspace).path):
            from strata_tui.writing.writer import settle_journal

            if recovered := settle_journal(workspace):
                warn(recovered)
    except WriteError as error:
        if will_write:
            raise
        warn(str(error))


class Stopped(KeyboardInterrupt):
    """SIGTERM or SIGHUP. As after ctrl+c, a write is taken back and children are ended."""

    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into `Stopped`, unless they are ignored, as under `nohup`."""

    def stop(number: int, frame: object) -> None:
        raise Stopped(number)

    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in STOP_SIGNALS:
                if signal.getsignal(number) == signal.SIG_DFL:
                    stack.callback(signal.signal, number, signal.signal(number, stop))
        yield
