"""The kinds of item, apart from the values, so that a quick search can load them."""

from enum import StrEnum


class Kind(StrEnum):
    """What an item is. The values are public: `list --kind` takes them."""

    SESSION = "session"
    HANDOFF = "handoff"
    NOTE = "note"
    FACT = "fact"
    DEAD_END = "dead-end"
    RULE = "rule"
    DEBT = "debt"
    TASK = "task"
    JOURNAL = "journal"
    PROFILE = "profile"
    CAPTURE = "capture"
    INDEX = "index"
    TEXT = "text"
