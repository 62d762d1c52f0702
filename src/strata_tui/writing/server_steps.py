"""Having Claude Code change its list of MCP servers, whose file is not ours to copy."""

from __future__ import annotations

import shlex
import subprocess
from collections.abc import Iterator, Mapping, Sequence

from strata_tui.documents.text import clip, one_line
from strata_tui.errors import cause_of
from strata_tui.host.programs import find_program, outside_a_session
from strata_tui.model.plan import ServerStep
from strata_tui.scan import mask_secrets

_PATIENCE_SECONDS = 30


def command_line(step: ServerStep) -> str:
    """As a person would type it."""
    return f"cd {shlex.quote(step.folder)} && " * bool(step.folder) + shlex.join(step.command)


def run_server_steps(environ: Mapping[str, str], steps: Sequence[ServerStep]) -> Iterator[str]:
    """A warning for each that failed. The files that were written with them stay."""
    for step in steps:
        if why := _failure_of(environ, step):
            yield f"Not done ({why}). Run it yourself: {command_line(step)}"


def _failure_of(environ: Mapping[str, str], step: ServerStep) -> str:
    if not (client := find_program(step.command[0], environ)):
        return "claude is not on the PATH"
    try:
        done = subprocess.run(
            [client, *step.command[1:]],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            cwd=step.folder or "/",
            env=outside_a_session(environ),
            timeout=_PATIENCE_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"claude gave no answer in {_PATIENCE_SECONDS} s"
    except OSError as error:
        return f"claude could not be run: {cause_of(error)}"
    said = one_line(mask_secrets((done.stderr or done.stdout)[:4_000].decode(errors="replace")))
    return f"claude: {clip(said, 200) or f'exit code {done.returncode}'}" if done.returncode else ""
