"""Redraw the README's animation, a close and a search, by driving the app on the demo."""

import asyncio
import io
import sys
from typing import NamedTuple

from PIL import Image

from scripts.driving import press, screen_text
from scripts.pictures import FOLDER, demo_pilot, picture
from scripts.scenes import play
from strata_tui.ui.actions import ACTIONS

SIZE = (104, 28)
_ZOOM, _COLOURS, _ATTEMPTS = 0.7, 63, 12


class Shot(NamedTuple):
    """A last key of `does` is repeated until the screen shows the text, so rows and steps may move.

    Keys are given as action names, and text to type is in quotes.
    """

    caption: str
    does: list[str]
    shows: str
    seconds: float


_ASK = "Say what the next session should do"
_SEARCH = "Later: search all that was kept, and all that was said"
SHOTS = [
    Shot("The day is over, and two sessions wait to be closed", [], "Working memory", 3),
    Shot(_ASK, ["close_session"], "Stream supplier files", 1),
    Shot(_ASK, ['"Try the importer"'], "Try the importer", 0.3),
    Shot(_ASK, ['" on the full catalogue"'], "full catalogue", 1.7),
    Shot("Claude drafts, and quotes its evidence", ["next_step", "down"], "We tried pandas", 4),
    Shot("A secret is caught", ["next_step"], "stripe-key", 2.5),
    Shot("Read the diff, then write", ["redact", "next_step"], "STRATA.md", 3),
    Shot("Closed, with one undo", ["write"], "sessions closed", 2),
    Shot(_SEARCH, ["done", "search", '"KeyError"'], "read the header again", 2.5),
    Shot(_SEARCH, ["down"], "▌ history  “Stream supplier", 1.5),
    Shot("The session opens at that turn", ["open_hit"], "FAILED test_resume", 4),
]


def key_for(step):
    """An action's last key is the one that also works while typing: ↓ and not j."""
    return step if step.startswith('"') else ACTIONS[step].keys.split(",")[-1]


async def perform(pilot, shot):
    keys = [key_for(step) for step in shot.does]
    again = [key for key in keys[-1:] if not key.startswith('"')]
    for attempt in range(_ATTEMPTS):
        await press(pilot, *(again if attempt else keys))
        if shot.shows in screen_text(pilot):
            return
        await pilot.pause(0.1)
    sys.exit(f"{screen_text(pilot)}\n“{shot.caption}” never showed “{shot.shows}”. Mend SHOTS.")


async def film():
    async with demo_pilot(SIZE) as pilot:
        await play(pilot, [])
        for shot in SHOTS:
            await perform(pilot, shot)
            yield Image.open(io.BytesIO(picture(pilot.app, shot.caption, _ZOOM)))


def reduced(frame):
    """Few colours and no dithering keep the file small and the text sharp."""
    flat = Image.alpha_composite(Image.new("RGBA", frame.size, "#292929"), frame.convert("RGBA"))
    return flat.convert("RGB").quantize(_COLOURS, Image.Quantize.FASTOCTREE)


async def main():
    first, *rest = [reduced(frame) async for frame in film()]
    path, durations = FOLDER / "demo.gif", [int(shot.seconds * 1000) for shot in SHOTS]
    first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)
    print(f"{path}: {path.stat().st_size // 1000} KB")


if __name__ == "__main__":
    asyncio.run(main())
