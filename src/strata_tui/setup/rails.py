"""Permission rails: rules by which Claude Code itself refuses a call, or asks first."""

from __future__ import annotations

from strata_tui.claude.tool_names import EDIT_TOOL, READ_TOOL
from strata_tui.errors import BadInputError, UnreadableError
from strata_tui.host.workspace import Workspace
from strata_tui.setup.record import Before, SetupRecord
from strata_tui.setup.settings_file import SettingsFile, settings_path
from strata_tui.setup.settings_text import rules_in, values_in, with_rules, without_rules
from strata_tui.writing.edits import Edits
from strata_tui.writing.proposal import Proposal, propose

WHAT_RAILS_DO = (
    "Claude Code refuses to read .env files and SSH keys, and asks before it writes to GitHub "
    "or stops containers"
)
# A deny knows no exception, so `.env.*` and `*.pem` would catch templates and certificates.
_ENV_ENDINGS = ("", ".local", ".*.local", ".development", ".production", ".staging", ".test")
_SSH_KEYS = ("id_rsa", "id_ecdsa", "id_ed25519")
_SECRET_FILES = (*(f"**/.env{end}" for end in _ENV_ENDINGS), *(f"~/.ssh/{k}" for k in _SSH_KEYS))
_COMMANDS = (
    *(f"gh pr {verb} *" for verb in ("create", "merge", "comment", "edit", "close", "review")),
    # A field or an input turns `gh api` into a POST, with no method named.
    *(
        f"gh api {earlier}{flag}*"
        for flag in ("-X", "--method", "-f", "-F", "--field", "--raw-field", "--input")
        for earlier in ("", "* ")
    ),
    *(
        f"docker {group}{verb} *"
        for verb in ("rm", "stop", "kill")
        for group in ("", "container ", "compose ")
    ),
    "docker volume rm *",
    "docker * down",
    "docker * down *",
    "docker * prune*",
)
RAILS = {
    "deny": [f"{tool}({name})" for name in _SECRET_FILES for tool in (READ_TOOL, EDIT_TOOL)],
    "ask": [f"Bash({command})" for command in _COMMANDS],
}


def _ours(before: Before, kind: str) -> list[str]:
    """By the record, since a later release may offer other rules."""
    return [rule for held, _, rule in (a.partition(" ") for a in before.added) if held == kind]


def has_rails(workspace: Workspace, for_project: bool) -> bool:
    """Whether a file still holds rails that we added."""
    edits, path = Edits(""), settings_path(workspace, for_project)
    try:
        before, text = SetupRecord(workspace, edits, path).read(), edits.read(path)
    except UnreadableError:
        return False
    return any(f'"{rule}"' in text for kind in RAILS for rule in _ours(before, kind))


def propose_rails(workspace: Workspace, for_project: bool = False) -> Proposal:
    """A rule that the file has already stays the person's."""

    def build(edits: Edits) -> None:
        file = SettingsFile(workspace, edits, for_project)
        before, text = file.begin(), file.text
        for kind, rules in RAILS.items():
            if (held := rules_in(values_in(text), kind)) is None:
                raise BadInputError(
                    f"{file.path}: permissions.{kind} is not a list; it is left as it is"
                )
            new = [rule for rule in rules if rule not in held]
            before.added += [f"{kind} {rule}" for rule in new if rule not in _ours(before, kind)]
            text = with_rules(text, new, before.empties, kind)
        if text != file.text:
            file.write(before, text)
            edits.notice("Under claude -p nobody can answer, so there a rail that asks refuses")

    return propose("Add permission rails", build)


def propose_rails_removal(workspace: Workspace, for_project: bool = False) -> Proposal:
    def build(edits: Edits) -> None:
        file = SettingsFile(workspace, edits, for_project)
        before, text = file.record.read(), file.text
        ours = {kind: _ours(before, kind) for kind in reversed(RAILS)}
        for kind, rules in ours.items():
            text = without_rules(text, rules, before.empties, kind)
        if any(ours.values()):
            before.added = [each for each in before.added if each.partition(" ")[0] not in RAILS]
            file.put_back(before, text)
        else:
            edits.notice(f"No rule in {workspace.label(file.path)} is on record as a rail of ours")
        if has_rails(workspace, not for_project):
            edits.notice(f"The rails for {'all projects' if for_project else 'this project'} stay")

    return propose("Remove the permission rails", build)
