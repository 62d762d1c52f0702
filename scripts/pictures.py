"""A screen of the running app as a PNG. Needs `rsvg-convert` and the Fira Code font."""

import os
import subprocess
import tempfile
from contextlib import asynccontextmanager
from pathlib import Path

from scripts.scenes import sample_app

FOLDER = Path(__file__).parents[1] / "screenshots"


@asynccontextmanager
async def demo_pilot(size):
    """The app on the sample project, in colour."""
    os.environ.pop("NO_COLOR", None)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        async with sample_app(Path(home).resolve()).run_test(size=size) as pilot:
            yield pilot


def picture(app, title="strata-tui", zoom=1):
    # Without these two edits, spaces collapse and borders drift.
    svg = app.export_screenshot(title=title).replace("<svg ", '<svg xml:space="preserve" ')
    svg = svg.replace("font-size: 20px", "font-size: 19.83px")
    command = ["rsvg-convert", "--zoom", str(zoom)]
    return subprocess.run(command, input=svg.encode(), stdout=subprocess.PIPE, check=True).stdout
