"""Made-up input for the properties.

`STRATA_TUI_EXAMPLES=50` runs fifty times as many examples, from a random seed.
"""

import os
from copy import deepcopy

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

SCALE = int(os.environ.get("STRATA_TUI_EXAMPLES", "1"))


def examples(number):
    return settings(
        max_examples=number * SCALE,
        derandomize=SCALE == 1,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


PIECES = [
    *"\n\n\n \t#*-`[]()<>|:\"'\\?.\0\r\u2028é",
    *[
        "---\n",
        "```\n",
        "\n\n",
        "\n- ",
        "\n# ",
        "\n## ",
        "\n1. ",
        "**",
        "<!--",
        "-->",
        "[[a]]",
        "[a](b.md)",
        "[a](%00)",
    ],
    *[
        "tags: ",
        "date: ",
        "name: ",
        "metadata:\n  ",
        "2026-02-30",
        "9999-12-31",
        "0001-01-01",
        "2026-01-02",
    ],
    *[
        "## Session — 2026-01-02 | s\n",
        "**Why:** ",
        "**Project:** ",
        "**Trigger:** ",
        "## Next steps\n",
        "# STRATA.md — ",
    ],
    *[
        "Added a helper to the cart",
        "The problem is that ",
        "Can you ",
        "Implement the following plan:",
        "Exit code 1\n",
        "Error: x",
        "git ",
        "make ",
        " && ",
        "password=",
        "<command-name>",
    ],
]
TEXT = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=3,
)


EXTREMES = st.sampled_from(
    [
        -1,
        2**63,
        10**400,
        1.5,
        float("nan"),
        float("inf"),
        "",
        "\ud800",
        "a\0b",
        "../..",
        "x" * 5_000,
    ]
)


def _routes(value, route=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*route, key)
            yield from _routes(value[key], (*route, key))


def spoiled(data, sound, most=4):
    """A sound JSON value with a few parts dropped or replaced. Junk alone fails the first check."""
    value, random = deepcopy(sound), data.draw(st.randoms(use_true_random=True))
    for _ in range(random.randint(1, most)):
        if not (routes := list(_routes(value))):
            break
        *way, last = random.choice(routes)
        holder = value
        for key in way:
            holder = holder[key]
        how = random.choice(["drop", "junk", "extreme", "lengthen"])
        if how == "drop":
            del holder[last]
        elif how == "lengthen" and isinstance(holder[last], str):
            holder[last] += data.draw(TEXT | st.just("\ud800"))
        else:
            holder[last] = data.draw(JUNK if how == "junk" else EXTREMES)
    return value
