"""Redraw screenshots/ from the demo. Needs `rsvg-convert` and the Fira Code font."""

import asyncio
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.scenes import SCENES, play, sample_app

FOLDER = Path(__file__).parents[1] / "screenshots"
_WIDE, _NARROW = (124, 36), (50, 30)
PICTURES = {
    **{name: (_WIDE, keys) for name, keys in SCENES.items()},
    "narrow": (_NARROW, []),
    "light": (_WIDE, ["T", *SCENES["vault"]]),
}


async def draw(size, keys):
    with tempfile.TemporaryDirectory() as home:
        app = sample_app(Path(home).resolve())
        async with app.run_test(size=size) as pilot:
            await play(pilot, keys)
            return app.export_screenshot(title="strata-tui")


def main():
    if not shutil.which("rsvg-convert"):
        sys.exit("rsvg-convert is missing; on Debian: apt install librsvg2-bin fonts-firacode")
    os.environ.pop("NO_COLOR", None)
    FOLDER.mkdir(exist_ok=True)
    for name, (size, keys) in PICTURES.items():
        # Without these two edits, spaces collapse and borders drift.
        svg = asyncio.run(draw(size, keys)).replace("<svg ", '<svg xml:space="preserve" ')
        svg = svg.replace("font-size: 20px", "font-size: 19.83px")
        command = ["rsvg-convert", "--output", FOLDER / f"{name}.png"]
        subprocess.run(command, input=svg.encode(), check=True)


if __name__ == "__main__":
    main()
