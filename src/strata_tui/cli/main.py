"""Running one command line, so that every failure ends as one line and an exit code."""

from __future__ import annotations

import os
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from strata_tui.cli.call import Call, warn
from strata_tui.cli.parser import build_parser
from strata_tui.errors import StrataError, WriteError, cause_of
from strata_tui.host.workspace import open_workspace
from strata_tui.writing.writer import recover

_INTERRUPTED = 128 + signal.SIGINT
_UNEXPECTED = 70


def run(arguments: Sequence[str]) -> int:
    """The exit code of a command line."""
    try:
        code = _dispatch(build_parser(arguments).parse_args(arguments))
        sys.stdout.flush()
    except StrataError as error:
        warn(str(error))
        return error.exit_code
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader has what it wanted. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        warn(f"{error.filename}: {cause_of(error)}" if error.filename else cause_of(error))
        return WriteError.exit_code
    except Exception as error:
        if os.environ.get("STRATA_TUI_DEBUG"):
            raise
        # The message could quote a file, so only the kind of error is shown.
        warn(f"unexpected {type(error).__name__}; STRATA_TUI_DEBUG=1 shows where, for a bug report")
        return _UNEXPECTED
    return code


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
        workspace = open_workspace(folder, environ, options.read_only)
        if not getattr(options, "dry_run", False) and (recovered := recover(workspace)):
            warn(recovered)
        call = Call(workspace, options)
        return int(options.run(call)) if options.command else call.open_app()
