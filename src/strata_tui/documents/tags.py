"""Setting a note's tags in the spelling that it has."""

from __future__ import annotations

import re
from collections.abc import Sequence

from strata_tui.documents.frontmatter import quoted, read_frontmatter, unquoted, with_scalar

# YAML reads these as something other than text.
_KEYWORDS = frozenset({"true", "false", "null", "yes", "no", "on", "off"})


def with_tags(text: str, tags: Sequence[str], usual: str = "[]") -> str:
    """The text with just these tags. A note that has none spells them like `usual`."""
    lines = text.split("\n")
    header = read_frontmatter(lines)
    value = header.values.get("tags")
    if value and value.items:
        rows = lines[value.start + 1 : value.end]
        mark = rows[-1].partition("-")[0] + "- "
        gone = [item for item in value.items if unquoted(item).lstrip("#") not in tags]
        kept = [row for row in rows if row.strip().removeprefix("-").strip() not in gone]
        new = [mark + _item(tag) for tag in tags if tag not in header.tags()]
        return "\n".join([*lines[: value.start + 1], *kept, *new, *lines[value.end :]])
    return with_scalar(
        text, "tags", _spelled_like(value.raw if value and value.raw else usual, tags)
    )


def _spelled_like(raw: str, tags: Sequence[str]) -> str:
    marked = [f"#{tag}" for tag in tags]
    if raw.startswith("[#"):
        return f"[{', '.join(marked)}]"
    if raw.startswith("#") and tags:
        return " ".join(marked)
    if raw[1:2] == "#":
        return quoted(" ".join(marked))
    items = (
        map(quoted, marked if raw[2:3] == "#" else tags) if raw[1:2] == '"' else map(_item, tags)
    )
    return f"[{', '.join(items)}]"


def _item(tag: str) -> str:
    is_plain = re.fullmatch(r"[^\W\d][\w./+-]*", tag) and tag.lower() not in _KEYWORDS
    return tag if is_plain else quoted(tag)
