"""All the checks, in the order in which they are shown."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from strata_tui.doctor.clients import check_client
from strata_tui.doctor.diagnosis import Diagnosis
from strata_tui.doctor.guards import check_guards
from strata_tui.doctor.hooks import check_hooks
from strata_tui.doctor.installation import SETUP, Installation, in_claude, in_codex
from strata_tui.doctor.probing import Prober
from strata_tui.doctor.remembering import check_capture, check_recall
from strata_tui.doctor.server import check_servers
from strata_tui.doctor.usage import check_usage
from strata_tui.documents.text import count
from strata_tui.errors import BadInputError, StrataError
from strata_tui.host.config import read_config
from strata_tui.host.workspace import Workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.setup.codex import TRUST_THEM
from strata_tui.setup.failures import cause_in
from strata_tui.setup.health import Health, read_health
from strata_tui.store.table import HOOK_ANSWERS, HOOK_RUNS


def examine(workspace: Workspace) -> Iterator[Diagnosis]:
    """It only reads, and so do the hooks that it tries."""
    workspace = replace(workspace, read_only=True)
    problems = read_config(workspace.places.config_file)[1]
    try:
        loader = MemoryLoader(workspace)
    except BadInputError as error:
        problems.append(error)
        loader = MemoryLoader(replace(workspace, config=replace(workspace.config, write_to=())))
    yield from (Diagnosis("config", "failed", str(each), "correct it") for each in problems)
    health, claude, codex = read_health(loader), in_claude(workspace), in_codex(workspace)
    has_codex = bool(codex.hooks or codex.servers)
    yield from _settings(health, has_codex)
    for each, is_there in ((claude, health.installed), (codex, has_codex)):
        yield from each.remarks
        if is_there or each is claude:
            is_needed = is_there or not has_codex
            yield check_client(
                each.agent, each.named("client"), workspace.places.environ, is_needed
            )
        prober = Prober(each)
        yield from check_hooks(each, prober)
        if is_there:
            yield from check_guards(loader, each, prober)
            yield check_recall(workspace, each, prober)
            if not health.capture_off:
                yield check_capture(workspace, each, prober)
        yield from check_servers(each)
    yield from _storage(claude if claude.hooks else codex)
    yield from _past_runs(workspace, health)
    try:
        yield from check_usage(loader)
    except (StrataError, OSError) as error:
        yield Diagnosis("usage", "info", f"not checked: {cause_in(error)}")


def _settings(health: Health, has_codex: bool) -> Iterator[Diagnosis]:
    """What can be seen without running anything."""
    for check, warnings in (
        ("settings", health.warnings),
        ("codex settings", health.codex.warnings if health.codex else []),
    ):
        for warning in warnings:
            names_remedy = "; run " in warning or "/doctor" in warning
            yield Diagnosis(check, "failed", warning, "" if names_remedy else "correct it")
    if not health.installed:
        said = "Claude Code has no hook of ours to try"
        yield Diagnosis("settings", "info" if has_codex else "failed", said, SETUP)
    if health.would_add:
        yield Diagnosis(
            "settings", "info", f"strata-tui setup would add {', '.join(health.would_add)}"
        )


def _storage(installation: Installation) -> Iterator[Diagnosis]:
    """The samples write nothing, so they cannot show that a real event could."""
    for store in (HOOK_RUNS, HOOK_ANSWERS) if installation.hooks else ():
        folder = Path(store.home(installation.environ))
        nearest = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
        if not (os.path.isdir(nearest) and os.access(nearest, os.W_OK | os.X_OK)):
            said = f"the hooks cannot write in {folder}"
            yield Diagnosis(
                "storage", "failed", said, f"make {nearest} a folder that you may write in"
            )


def _past_runs(workspace: Workspace, health: Health) -> Iterator[Diagnosis]:
    if recent := health.failures_of_the_week(workspace.now()):
        said = f"{count(len(recent), 'hook')} failed in the past week, last {recent[0].event}"
        yield Diagnosis(
            "past runs", "info", f"{said}: {recent[0].cause}", "strata-tui status has more"
        )
    if health.capture_off:
        yield Diagnosis("capture", "info", f"it is off: {health.capture_off}")
    if health.codex and not any(health.codex.last_ran.values()):
        said = "Codex has run none of our hooks yet, and its trust in them cannot be seen"
        yield Diagnosis("codex trust", "info", said, TRUST_THEM)
