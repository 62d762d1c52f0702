"""Two small projects beside the sample, which use other memory systems. All of it is invented."""

from __future__ import annotations

from typing import NamedTuple

from strata_tui.demo.story import Past


class Neighbour(NamedTuple):
    name: str
    system: str
    files: dict[str, str]
    close: Past


NEIGHBOURS = (
    Neighbour(
        "recipe-blog",
        "memento",
        {"README.md": "# Recipes\n\nThe shop's blog.\n"},
        Past(
            4,
            "6b0e5f19-photos",
            "",
            [
                (
                    "The site takes four minutes to build. Can it be quicker?",
                    "build/images.js",
                    "Every photo was resized at each build. With a cache it takes 11 seconds.",
                )
            ],
            {
                "id": "faster-build",
                "goal": "Build the site in under a minute",
                "outcome": "A build takes 11 seconds",
                "decisions": [{"text": "Cache resized photos", "why": "They never change"}],
                "next_steps": ["Keep the photo cache between CI runs"],
            },
        ),
    ),
    Neighbour(
        "freelance",
        "memory-kit",
        {
            "projects/bakery/BACKLOG.md": (
                "# Bakery backlog\n\n## BAK-1 Take orders for the next morning\n\n"
                "**Status:** done\n\n## BAK-2 Print the day's orders at 04:00\n\n**Status:** todo\n"
            ),
            "projects/florist/research/couriers.md": (
                "# Couriers\n\nOnly the bicycle courier has a webhook for deliveries.\n"
            ),
        },
        Past(
            8,
            "f2c7a03e-bakery",
            "",
            [
                (
                    "Let the bakery take orders for the next morning",
                    "sites/bakery/orders.py",
                    "Customers can order until 20:00, when the dough is weighed.",
                )
            ],
            {
                "id": "bakery-orders",
                "goal": "Let the bakery take orders for the next morning",
                "outcome": "Ordering is live",
                "facts": ["The bakery's orders close at 20:00"],
                "next_steps": ["Print the day's orders at 04:00"],
            },
        ),
    ),
)
