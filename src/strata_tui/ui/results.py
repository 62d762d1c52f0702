"""Telling what a change did. Its title, which heads its diff, is a command."""

from __future__ import annotations

_DONE = {
    "Accept": "Accepted",
    "Add": "Added",
    "Adopt": "Adopted",
    "Bury": "Buried",
    "Change": "Changed",
    "Close": "Closed",
    "Drop": "Dropped",
    "Edit": "Edited",
    "Finish": "Finished",
    "Fix": "Fixed",
    "Forget": "Archived",
    "Harvest": "Harvested",
    "Merge": "Merged",
    "Move": "Moved",
    "Note": "Noted",
    "Remember": "Remembered",
    "Remove": "Removed",
    "Rename": "Renamed",
    "Restore": "Restored",
    "Revive": "Revived",
    "Supersede": "Superseded",
    "Tag": "Tagged",
    "Trigger": "Added a trigger",
    "Undo": "Undone",
}


def result_of(title: str) -> str:
    """`Harvest 3 sessions` becomes `Harvested 3 sessions`."""
    verb = title.partition(" ")[0].removesuffix(":")
    return _DONE[verb] + title.removeprefix(verb) if verb in _DONE else f"Done: {title}"
