"""What stays off until the config chooses it. The hook never loads this: it is told the result."""

from __future__ import annotations

from msgspec import Struct


class Behaviour(Struct, frozen=True):
    """A guard is on when `key` lists its `name`. Any other is on when `key` is true."""

    name: str
    key: str
    # What the app calls it.
    label: str
    description: str
    # A guard's answer.
    decision: str = ""


BEHAVIOURS = (
    # Only the person knows whether the work is meant to go.
    Behaviour(
        "git",
        "guards",
        "Risky git commands",
        "Asks before a forced push, a hard reset or another git command that destroys work",
        "ask",
    ),
    # One yes out of habit would send the secret, and nothing takes that back.
    Behaviour(
        "secrets",
        "guards",
        "Secret files",
        "Keeps .env files and private keys from being read or printed",
        "deny",
    ),
    Behaviour(
        "tests",
        "guards",
        "Weakened tests",
        "Asks before an edit removes or changes an assertion, or skips a test",
        "ask",
    ),
    # A slip that the model mends by itself is not worth a question.
    Behaviour(
        "zsh",
        "guards",
        "Slips in zsh",
        "Where the shell is zsh, sends back a command whose variable would not work as in bash",
        "deny",
    ),
    Behaviour(
        "compact_gate",
        "compact_gate",
        "Before /compact",
        "Holds a manual /compact once while the session has unsaved work",
    ),
    Behaviour(
        "arckit_log",
        "arckit_log",
        "ArcKit's log",
        "Writes new commits to ArcKit's log when a session ends, without a close",
    ),
    Behaviour(
        "commit_reminder",
        "commit_reminder",
        "Review reminder",
        "Tells you once, when Claude commits, that its notes wait for your review",
    ),
    Behaviour(
        "start_line",
        "start_line",
        "Opening line",
        "Tells you at a session's start what was loaded, and what in memory waits for you",
    ),
)
GUARDS = {each.name: each for each in BEHAVIOURS if each.key == "guards"}
