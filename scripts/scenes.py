"""The screens of the demo, each as the keys that lead to it."""

from datetime import datetime
from unittest.mock import Mock, patch

from scripts.driving import press, settle
from strata_tui.demo.sample import build_sample
from strata_tui.memory.loader import MemoryLoader
from strata_tui.ui.app import StrataApp

_INTENTIONS = ["c", '"Try the importer on the full catalogue"']
_SECURITY = [*_INTENTIONS, "ctrl+n", "ctrl+n", "space", "3", "ctrl+n"]
SCENES = {
    "working-memory": [],
    "vault": ["2", "h", "j", "l", "j"],
    "graveyard": ["3"],
    "audit": ["4", "j", "j", "space"],
    "wizard-1-intentions": [*_INTENTIONS, "tab", "j", "space", "j", "j"],
    "wizard-2-summary": [*_INTENTIONS, "ctrl+n", *"jjjj"],
    "wizard-3-patterns": _SECURITY[:-1],
    "wizard-4-security": _SECURITY,
    "wizard-5-confirm": [*_SECURITY, "r", "ctrl+n"],
    "inbox": ["i", "j", "j"],
    "context": ["x"],
    "search": ["/", '"webhook"', *["down"] * 3],
    "sessions": ["t", *"jjj", "enter", "/", '"KeyError"', "enter"],
}
# What each is there to show. The keys count rows, so a change to the demo can lead them astray.
SHOWS = {
    "working-memory": "When do cards expire?",
    "vault": "Rounded for each line",
    "graveyard": "Invoicing changes",
    "audit": "1 ticked",
    "wizard-1-intentions": "Try the importer on the full catalogue",
    "wizard-2-summary": "We tried pandas",
    "wizard-3-patterns": "project rule",
    "wizard-4-security": "stripe-key",
    "wizard-5-confirm": "STRATA.md",
    "inbox": "Quarantined",
    "context": "Our brief",
    "search": "waits up to 8 seconds",
    "sessions": "FAILED test_resume",
}


def sample_app(home):
    """The app on the sample project, with its clock stopped."""
    now = datetime(2026, 5, 4, 17, 30).astimezone()
    # Recall runs in the hooks, which have no Workspace and so no clock of ours.
    with patch("strata_tui.recall.told.time", Mock(time=now.timestamp)):
        return StrataApp(MemoryLoader(build_sample(home, now)))


async def play(pilot, keys):
    """Wait for the app to load, then press the keys."""
    await settle(pilot, lambda: pilot.app.home.view.findings is not None)
    await press(pilot, *keys)
