"""Whether the wizard may have Claude write without asking."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from strata_tui.documents.text import count
from strata_tui.host.workspace import Workspace
from strata_tui.store.state import files_of
from strata_tui.store.table import CONSENT
from strata_tui.writing.edits import Edits
from strata_tui.writing.proposal import Proposal, propose


class Consent(StrEnum):
    """Only the wizard goes by it. A command without a screen needs its flag or the config."""

    ASK = "ask"
    ALWAYS = "always"
    NEVER = "never"


WHAT_A_CLOSE_DOES = {
    Consent.ASK: "asks before it sends sessions to Claude",
    Consent.ALWAYS: "sends its sessions to Claude without asking",
    Consent.NEVER: "keeps the offline Draft without asking",
}


class _Given(Struct):
    wizard: Consent = Consent.ASK


def read_consent(workspace: Workspace) -> Consent:
    """The config's `always_distill` goes before the last answer."""
    if workspace.config.always_distill:
        return Consent.ALWAYS
    return (files_of(CONSENT, workspace).read_if_sound(_Given) or _Given()).wizard


def keep_consent(workspace: Workspace, consent: Consent) -> None:
    """For all projects."""
    files_of(CONSENT, workspace).write(_Given(consent))


def propose_consent(workspace: Workspace, consent: Consent) -> Proposal:
    """The same, as a change that can be undone."""

    def build(edits: Edits) -> None:
        edits.keep(files_of(CONSENT, workspace), _Given(consent))
        edits.notice(f"From now on, in all projects, a close {WHAT_A_CLOSE_DOES[consent]}")

    return propose("Change whether Claude writes the Draft", build)


def what_is_sent(workspace: Workspace, sessions: int, size: str) -> str:
    """What a person should know before their yes."""
    return (
        f"This sends what was said and run in {count(sessions, 'session')}, and lines of your "
        f"memory, with secrets taken out: {size}. {who_pays(workspace)} No turn is paid for twice."
    )


def who_pays(workspace: Workspace) -> str:
    if workspace.is_demo:
        return "In this demo no model is called: the answers are prepared samples."
    return (
        f"It goes through your own Claude Code login ({workspace.config.distill_model}), "
        "so it uses your plan's allowance or your API credit."
    )
