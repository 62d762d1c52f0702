"""What the set-up screen offers: how each thing stands now, and what it can become."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec import Struct

from strata_tui.claude.hook_settings import (
    any_agent_has_hooks,
    codex_handlers,
    our_handlers,
    plugin_file,
    why_hooks_are_off,
)
from strata_tui.claude.settings import read_settings
from strata_tui.distill.consent import Consent, propose_consent, read_consent, who_pays
from strata_tui.guard.choosing import left_to_plugins
from strata_tui.host.workspace import Workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.behaviours import BEHAVIOURS, GUARDS
from strata_tui.setup.adoption import propose_adoption
from strata_tui.setup.codex import propose_codex_removal, propose_codex_setup
from strata_tui.setup.config_text import chosen_behaviours, propose_behaviours
from strata_tui.setup.install import propose_removal, propose_setup, would_add
from strata_tui.setup.rails import WHAT_RAILS_DO, has_rails, propose_rails, propose_rails_removal
from strata_tui.setup.settings_file import settings_path
from strata_tui.systems.base import Role
from strata_tui.ui.flows.setup import WHAT_IT_DOES
from strata_tui.writing.proposal import Proposal, together

# By whether it is the project's: its name, and where it is kept.
_SCOPES = {False: ("all projects", "in your own settings"), True: ("this project", "kept locally")}
_CONNECTED = "Each session starts from your handoff, recalls notes and is warned of dead ends"


class SetupOption(Struct, frozen=True):
    """`outcome` and `is_on` are what the row shows once it is chosen."""

    proposal: Proposal
    outcome: str
    is_on: bool
    name: str = ""
    remark: str = ""


class SetupRow(Struct, frozen=True):
    """Without a `question` it has one option, which is taken at once."""

    section: str
    name: str
    description: str
    is_on: bool
    state: str
    options: Sequence[SetupOption]
    question: str = ""
    intro: str = ""
    # Why it does less than its line says.
    caveat: str = ""
    # Only one such row can be chosen at a time.
    is_exclusive: bool = False


def read_setup(loader: MemoryLoader) -> list[SetupRow]:
    workspace = loader.workspace
    rows = [_claude(workspace), *_codex(workspace), _author(workspace), *_behaviours(loader)]
    return [*rows, _rails(workspace), *_systems(loader)]


def combined(options: Sequence[SetupOption]) -> Proposal:
    return together("Change the set-up", [option.proposal for option in options])


def _scoped(
    adding: dict[bool, Proposal], removing: dict[bool, Proposal]
) -> tuple[str, list[SetupOption]]:
    """The state and options of what can be there for all projects, or for this one."""
    options = [
        SetupOption(adding[scope], name, True, f"For {name}", where)
        for scope, (name, where) in _SCOPES.items()
    ]
    for scope, proposal in removing.items():
        left = [_SCOPES[other][0] for other in removing if other != scope]
        name = f"Remove for {_SCOPES[scope][0]}"
        options.append(SetupOption(proposal, "".join(left) or "off", bool(left), name))
    return ", ".join(_SCOPES[scope][0] for scope in removing), options


def _claude(workspace: Workspace) -> SetupRow:
    settings = read_settings(workspace)
    layers = dict(settings.layers)
    held = (s for s in _SCOPES if any(our_handlers(layers.get(settings_path(workspace, s), {}))))
    state, options = _scoped(
        {scope: propose_setup(workspace, scope) for scope in _SCOPES},
        {scope: propose_removal(workspace, scope) for scope in held},
    )
    state = state or "by the plugin" * bool(plugin_file(settings))
    caveat = f"No hook runs: {why}" if (why := why_hooks_are_off(settings)) else ""
    if not caveat and (lacking := ", ".join(would_add(workspace))):
        caveat = f"Connecting again adds {lacking}"
    return SetupRow(
        *("Connect", "Claude Code", _CONNECTED, bool(state), state or "off", options),
        question="Connect Claude Code",
        intro=WHAT_IT_DOES,
        caveat=caveat,
    )


def _codex(workspace: Workspace) -> Iterator[SetupRow]:
    options = [SetupOption(propose_codex_setup(workspace), "all projects", True, "Connect again")]
    if is_on := bool(codex_handlers(workspace.places)):
        options.append(SetupOption(propose_codex_removal(workspace), "off", False, "Remove"))
    if workspace.places.codex.is_dir():
        state = "all projects" if is_on else "off"
        yield SetupRow("Connect", "Codex", _CONNECTED, is_on, state, options, "Codex" * is_on)


def _author(workspace: Workspace) -> SetupRow:
    states = {Consent.ASK: "asks first", Consent.ALWAYS: "always", Consent.NEVER: "never"}
    options = [
        SetupOption(
            propose_consent(workspace, each), state, each is not Consent.NEVER, state.capitalize()
        )
        for each, state in states.items()
    ]
    given = read_consent(workspace)
    said = "Whether a close, in any project, sends its sessions to Claude to write the Draft"
    return SetupRow(
        *("Closing", "Claude writes", said, given is not Consent.NEVER, states[given], options),
        question="Have Claude write the Draft?",
        intro=f"The answer holds in all projects. {who_pays(workspace)}",
        caveat="always_distill in your config overrides this" * workspace.config.always_distill,
    )


def _behaviours(loader: MemoryLoader) -> Iterator[SetupRow]:
    workspace = loader.workspace
    on, left = chosen_behaviours(workspace), left_to_plugins(loader)
    is_connected = any_agent_has_hooks(workspace)
    for each in BEHAVIOURS:
        is_on = each.name in on
        working = "on" if is_connected else "on, once connected"
        working = "on, left to a plugin" if each.name in left else working
        proposal = propose_behaviours(workspace, {each.name: not is_on})
        yield SetupRow(
            "Guards" if each.name in GUARDS else "In a session",
            each.label,
            each.description,
            is_on,
            working if is_on else "off",
            [SetupOption(proposal, "off" if is_on else "on", not is_on)],
            caveat=f"{left[each.name]} does this in Claude Code" if each.name in left else "",
        )


def _rails(workspace: Workspace) -> SetupRow:
    state, options = _scoped(
        {scope: propose_rails(workspace, scope) for scope in _SCOPES},
        {s: propose_rails_removal(workspace, s) for s in _SCOPES if has_rails(workspace, s)},
    )
    return SetupRow(
        *(
            "Permissions",
            "Permission rails",
            f"With no hook, {WHAT_RAILS_DO}",
            bool(state),
            state or "off",
            options,
        ),
        question="Permission rails",
        intro="Rules in Claude Code's settings, which need no hook. Your own rules stay.",
    )


def _systems(loader: MemoryLoader) -> Iterator[SetupRow]:
    keeper = loader.systems.keeper(Role.NOTES)
    for system in loader.systems.adoptable:
        own = loader.systems.note_keeper_for(system)
        answers = (
            (False, f"In {own.label}", f"notes in {own.label}", "auto memory goes off here"),
            (True, "In Claude's auto memory", "notes by Claude", "auto memory stays on"),
        )
        options = [
            SetupOption(propose_adoption(loader, system, claudes), f"adopt, {how}", True, name, why)
            for claudes, name, how, why in answers
        ]
        notes = (
            ", notes by Claude" if keeper.is_builtin else ", keeps the notes" * (keeper is system)
        )
        is_on = system.in_use()
        records = "and has no place for notes" if own is not system else "either way"
        yield SetupRow(
            *("Adopt a system", system.label, system.layout, is_on),
            f"in use{notes}" if is_on else "not in use",
            options,
            question="Where do new notes go?",
            intro=f"{system.label} records the sessions {records}. Notes go to one place, so "
            "that nothing is remembered twice.",
            is_exclusive=True,
        )
