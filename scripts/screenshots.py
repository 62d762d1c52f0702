"""Redraw the still pictures in screenshots/ from the demo."""

import asyncio

from scripts.pictures import FOLDER, demo_pilot, picture
from scripts.scenes import SCENES, play

_WIDE, _NARROW = (124, 36), (50, 30)
PICTURES = {
    **{name: (_WIDE, keys) for name, keys in SCENES.items()},
    "narrow": (_NARROW, []),
    "light": (_WIDE, ["T", '"light"', "enter", "escape", *SCENES["vault"]]),
}


async def draw(size, keys):
    async with demo_pilot(size) as pilot:
        await play(pilot, keys)
        return picture(pilot.app)


if __name__ == "__main__":
    for name, (size, keys) in PICTURES.items():
        (FOLDER / f"{name}.png").write_bytes(asyncio.run(draw(size, keys)))
