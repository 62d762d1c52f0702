"""Whether a note's header takes it out of force. Every system that has notes asks here."""

from __future__ import annotations

from strata_tui.documents.frontmatter import Frontmatter
from strata_tui.documents.text import fold

# Each is a value of `status`, or a key of its own that is true.
_ENDS = (
    "abandoned",
    "archived",
    "deprecated",
    "obsolete",
    "outdated",
    "rejected",
    "replaced",
    "retired",
    "superseded",
    "withdrawn",
)
_SUCCESSOR_KEYS = ("superseded_by", "superseded-by", "supersededby", "replaced_by", "replaced-by")
_NOBODY = ("", "null", "none", "false", "n a")


def is_ended(status: str) -> bool:
    """Going by its first word, as in "Superseded by 0007"."""
    return fold(status).partition(" ")[0] in _ENDS


def is_marked_retired(header: Frontmatter) -> bool:
    """By its status, by a flag such as `archived: true`, or by naming its successor."""
    successors = (
        name for key in _SUCCESSOR_KEYS if header.has(key) for name in header.get_list(key)
    )
    return (
        is_ended(header.get("status"))
        or any(header.get(key).lower() in ("true", "yes") for key in _ENDS)
        or any(fold(name) not in _NOBODY for name in successors)
    )
