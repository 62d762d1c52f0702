"""Whether each chosen guard stops its sample, on the way that a real call would take."""

from __future__ import annotations

from collections.abc import Iterator

from strata_tui.claude.tool_names import EDIT_TOOL, READ_TOOL, SHELL_TOOL
from strata_tui.doctor.children import NoAnswerError
from strata_tui.doctor.diagnosis import Diagnosis
from strata_tui.doctor.hooks import lines_reached
from strata_tui.doctor.installation import Installation
from strata_tui.doctor.probing import Prober, Values
from strata_tui.guard.choosing import left_to_plugins
from strata_tui.guard.zsh import runs_zsh
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.behaviours import GUARDS, Behaviour


def _call(tool: str, **given: str) -> Values:
    return {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": given}


# An event that each guard stops in any folder. Its files need not exist.
SAMPLES = {
    "git": _call(SHELL_TOOL, command="git push --force origin sample"),
    "secrets": _call(READ_TOOL, file_path="sample/.env"),
    "tests": _call(
        EDIT_TOOL,
        file_path="sample/test_sample.py",
        old_string="assert total == 3",
        new_string="assert total == 4",
    ),
    "zsh": _call(SHELL_TOOL, command='flags="-l -a"; ls $flags'),
}


def check_guards(
    loader: MemoryLoader, installation: Installation, prober: Prober
) -> Iterator[Diagnosis]:
    chosen = loader.workspace.config.guards
    left = left_to_plugins(loader) if chosen and installation.agent == "claude" else {}
    for name in dict.fromkeys(chosen):
        check = installation.named(f"guard {name}")
        if name in left:
            yield Diagnosis(check, "info", f"left to {left[name]}'s own, which is not run here")
        elif name == "zsh" and not runs_zsh(installation.environ):
            yield Diagnosis(check, "info", "rightly silent, since the agent's shell is not zsh")
        else:
            yield _check_guard(installation, prober, GUARDS[name], check)


def _check_guard(
    installation: Installation, prober: Prober, guard: Behaviour, check: str
) -> Diagnosis:
    is_claude = installation.agent == "claude"
    sample = SAMPLES[guard.name] if is_claude else _as_codex_calls(SAMPLES[guard.name])
    tool, lines = sample["tool_name"], [x for x in installation.hooks if x.event == "PreToolUse"]
    if not (reached := lines_reached(installation, tool, lines)):
        remedy = lines[0].launch.remedy if lines else installation.remedy
        return Diagnosis(check, "failed", f"no hook of ours sees a call of {tool}", remedy)
    # Codex cannot ask, and runs a call about which a hook wants to.
    wanted = guard.decision if is_claude else "deny"
    said = f"its sample call of {tool} got through"
    remedy = f"{installation.remedy}, and see that the settings' env leads to no other config.toml"
    diagnosis = Diagnosis(check, "failed", said, remedy)
    for line in reached:
        try:
            own = (prober.answer(line, sample) or {}).get("hookSpecificOutput", {})
        except NoAnswerError:
            diagnosis = Diagnosis(check, "unchecked", "its hook gave no answer", line.launch.remedy)
            continue
        # A dead end's trigger may stop the same call.
        is_by_guard = f"{guard.name} guard stopped" in own.get("permissionDecisionReason", "")
        if is_by_guard and own.get("permissionDecision") in (wanted, "deny"):
            return Diagnosis(check, "passed", f"stopped its sample call of {tool}")
    return diagnosis


def _as_codex_calls(sample: Values) -> Values:
    """Codex reads through the shell, and edits by patches."""
    given = sample["tool_input"]
    if sample["tool_name"] == READ_TOOL:
        tool, command = SHELL_TOOL, f"cat {given['file_path']}"
    elif sample["tool_name"] == EDIT_TOOL:
        change = "*** Update File: {file_path}\n@@\n-{old_string}\n+{new_string}".format(**given)
        tool, command = "apply_patch", f"*** Begin Patch\n{change}\n*** End Patch"
    else:
        return sample
    return sample | {"tool_name": tool, "tool_input": {"command": command}}
