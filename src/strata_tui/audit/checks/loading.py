"""`not-loaded` and `two-writers`: memory that does not reach a session as its owner expects."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from strata_tui.audit.context import AuditContext
from strata_tui.audit.finding import Finding, Fix, Severity
from strata_tui.audit.fixes import rewriting
from strata_tui.claude.hook_settings import VOIDED, hooks_installed, voided_files
from strata_tui.claude.instructions import Import, imports_of
from strata_tui.claude.paths import (
    auto_memory_is_off,
    memory_folder,
    transcript_folders,
    transcripts_in,
)
from strata_tui.claude.session_start import LeftOut, SessionStart
from strata_tui.claude.settings import read_settings
from strata_tui.documents.frontmatter import quoted, read_frontmatter
from strata_tui.documents.regex import regex
from strata_tui.documents.text import count
from strata_tui.host.files import markdown_files, text_or_nothing
from strata_tui.model.item import Kind, RuleInfo
from strata_tui.setup.health import missed_session
from strata_tui.systems.base import Role
from strata_tui.writing.edits import Edits

_CHECK = "not-loaded"
_SWITCH = regex(r'("autoMemoryEnabled"\s*:\s*)false')
_DOCUMENTS = (".md", ".mdc", ".txt", ".rst")


def settings(context: AuditContext) -> Iterator[Finding]:
    """Settings files that Claude Code ignores, and auto memory that is switched off."""
    workspace = context.workspace
    found = read_settings(workspace)
    for path in voided_files(found):
        above = text_or_nothing(path).partition('"cleanupPeriodDays"')[0]
        yield Finding(_CHECK, Severity.ERROR, path, above.count("\n") + 1, f"it {VOIDED}")
    for error in found.errors:
        line = getattr(error.__cause__, "lineno", 1)
        yield Finding(_CHECK, Severity.ERROR, error.path, line, error.cause)
    if not (switch := auto_memory_is_off(workspace)):
        return
    if (keeper := context.loader.systems.chosen_note_keeper) and not keeper.is_builtin:
        # The person asked for this at the adoption.
        return
    folder = memory_folder(workspace)
    files = list(markdown_files(folder))
    # With nothing in it, or with a plugin in its place, it is off on purpose.
    is_loss = bool(files) and not _plugins(context)
    unread = f", so {count(len(files), 'file')} in it never load" + "s" * (len(files) == 1)
    is_file = os.path.isabs(switch)
    path, text = (Path(switch), text_or_nothing(Path(switch))) if is_file else (folder, "")
    match, is_ours = _SWITCH.search(text), path not in dict(found.managed)
    yield Finding(
        _CHECK,
        Severity.WARNING if is_loss else Severity.INFO,
        path,
        text.count("\n", 0, match.start()) + 1 if match else 1,
        f"{workspace.label(path) if is_file else switch} switches auto memory off"
        + unread * bool(files),
        (Fix("switch it on", partial(_switch_on, path)),) if match and is_ours else (),
        (folder,) if is_file else (),
    )


def _switch_on(path: Path, edits: Edits) -> None:
    edits.write(path, _SWITCH.sub(r"\1true", edits.read(path)))


def imports(context: AuditContext) -> Iterator[Finding]:
    """`@path` lines, in the instructions that load, whose file does not follow."""
    loaded = {os.path.realpath(path) for path in context.loaded}
    left_out = SessionStart(context.workspace).left_out
    for item in context.memory.of(Kind.RULE):
        for found in (
            imports_of(context.workspace, item.path) if item.path in context.loaded else ()
        ):
            if _names_a_file(found) and os.path.realpath(found.target) not in loaded:
                severity, why = _why_not(context, found, left_out.get(found.target))
                yield Finding(_CHECK, severity, item.path, found.line, f"@{found.written} {why}")


def _names_a_file(found: Import) -> bool:
    """`@alice`, `@types/node` and `@/lib/db.ts` are people, packages and aliases."""
    if re.search(r"[<>{}*$]|path/to/", found.written):
        return False
    if found.target.suffix.lower() in _DOCUMENTS:
        return True
    return found.written.startswith(("./", "../")) and not os.path.lexists(found.target)


def _why_not(context: AuditContext, found: Import, why: LeftOut | None) -> tuple[Severity, str]:
    project = context.workspace.project
    is_inside = project.root in found.target.parents
    if not os.path.isfile(found.target):
        # A team's file may import one that each person is free to have.
        is_optional = found.written.startswith(("~", "/")) or (
            is_inside and context.workspace.git.ignored([found.target])
        )
        return (
            Severity.INFO if is_optional else Severity.WARNING,
            "imports a file that is not there",
        )
    is_meant = why in (LeftOut.OUTSIDE, LeftOut.EXCLUDED, LeftOut.SCOPED)
    return Severity.INFO if is_meant else Severity.WARNING, why.value if why else "does not load"


def globs(context: AuditContext) -> Iterator[Finding]:
    """Rules scoped with another editor's key."""
    for rule in context.memory.of(Kind.RULE):
        scope = rule.about(RuleInfo)
        if rule.category != "rule" or not scope.globs or scope.paths:
            continue
        header = read_frontmatter(text_or_nothing(rule.path).split("\n"))
        if "globs" in header.values and header.get("alwaysapply").lower() != "true":
            message = "Claude Code does not know globs:, so this rule loads in every session"
            fix = rewriting(context.loader, rule, "change to paths:", _with_paths)
            line = header.values["globs"].start + 1
            yield Finding(_CHECK, Severity.WARNING, rule.path, line, message, (fix,))


def _with_paths(text: str) -> str:
    lines = text.split("\n")
    header = read_frontmatter(lines)
    if value := header.values.get("globs"):
        # A comma inside braces belongs to its pattern, and a bare `*` is not valid YAML.
        patterns = re.findall(r"(?:[^,{]|\{[^{}]*\})+", ",".join(header.get_list("globs")))
        lines[value.start : value.end] = ["paths:", *(f"  - {quoted(p)}" for p in patterns)]
    return "\n".join(lines)


def hooks(context: AuditContext) -> Iterator[Finding]:
    """Hooks that did not run, or a hint to install them where Claude Code has been used."""
    workspace = context.workspace
    if any(map(transcripts_in, transcript_folders(workspace))) and not hooks_installed(workspace):
        message = (
            "new sessions get no brief: connect Claude Code in the app, or run strata-tui setup"
        )
        yield Finding(_CHECK, Severity.INFO, workspace.places.claude / "settings.json", 1, message)
    elif missed := missed_session(workspace):
        yield Finding(
            _CHECK, Severity.WARNING, workspace.places.claude / "settings.json", 1, missed
        )


def two_writers(context: AuditContext) -> Iterator[Finding]:
    """A hint that a fact may be kept, and corrected, in only one of two places."""
    folder = memory_folder(context.workspace)
    if auto_memory_is_off(context.workspace) or not any(markdown_files(folder)):
        return
    if context.loader.systems.chosen_note_keeper is context.loader.systems.builtin:
        return
    for label in _plugins(context):
        message = f"{label} and auto memory both keep this project's memory"
        yield Finding("two-writers", Severity.INFO, folder, 1, message)


def _plugins(context: AuditContext) -> list[str]:
    """The systems that keep memory in sessions. Files that only our closes write do not count."""
    enabled, loading = read_settings(context.workspace), set(context.loaded.values())
    return [
        system.label
        for system in context.loader.systems
        if Role.SESSIONS in system.roles and system.in_use()
        if not system.is_default or system in loading or enabled.enables_plugin(system.name)
    ]
