"""Whether an agent's own program is there, and recent enough."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path

from strata_tui.doctor.children import NoAnswerError, run_child
from strata_tui.doctor.diagnosis import Diagnosis
from strata_tui.host.programs import find_program

# By agent: its name, the oldest version that will do, and why no older one.
_CLIENTS = {
    "claude": (
        "Claude Code",
        "2.1.169",
        "which brought the --safe-mode that a Draft is written in",
    ),
    "codex": ("Codex", "0.177.3", "the oldest with which our hooks were tried"),
}


def check_client(agent: str, check: str, environ: Mapping[str, str], is_needed: bool) -> Diagnosis:
    """It is asked for its version and nothing else, from outside the project."""
    name, oldest, why = _CLIENTS[agent]
    if not (program := find_program(agent, environ)):
        remedy = f"install {name}, or add its folder to the PATH"
        return Diagnosis(
            check, "failed" if is_needed else "info", f"{agent} is not on the PATH", remedy
        )
    remedy = f"run {agent} --version to see why, or install {name} again"
    try:
        output = run_child([program, "--version"], environ, Path("/"))
    except NoAnswerError as error:
        return Diagnosis(check, "failed", f"{program}: {error}", remedy)
    if output.code or not (version := re.search(r"\d{1,9}\.\d{1,9}\.\d{1,9}", output.out)):
        said = f"{program} named no version ({output.complaint or 'no error'})"
        return Diagnosis(check, "unchecked", said, remedy)
    if _numbers(version[0]) < _numbers(oldest):
        said = f"{name} {version[0]} is older than {oldest}, {why}"
        return Diagnosis(check, "failed", said, f"update {name}")
    return Diagnosis(check, "passed", f"{name} {version[0]} at {program}")


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]
