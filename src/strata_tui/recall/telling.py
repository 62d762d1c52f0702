"""What one session is told at each moment. It never waits for an index, and never builds one."""

from __future__ import annotations

import os
import sqlite3

from strata_tui.recall.lookup import (
    CORRECTION,
    DEAD_END,
    RecallIndex,
    is_notification,
    telling_lines,
)
from strata_tui.store.fast import answer_path, quick_stamp, read_small, recall_path
from strata_tui.store.reading import reading
from strata_tui.store.table import MUTED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

    from strata_tui.recall.lookup import Recollection
    from strata_tui.recall.told import Told

_MOST_STANDING = 30


def recalled(
    environ: Mapping[str, str], folder: str, session: str, agent: str, tell: Callable[[Teller], str]
) -> str:
    """Nothing where recall is off, or its index is missing, locked or made under other settings."""
    try:
        index = RecallIndex(reading(recall_path(environ, folder, ".sqlite")))
        if not is_usable(index):
            return ""
        text = tell(Teller(index, session, agent))
    except (sqlite3.Error, OSError, ValueError, LookupError):
        return ""
    # A large vault's folders do not show an edit in place, so the next start must be told.
    if index.has_met_a_change and os.path.isfile(
        readiness := answer_path(environ, folder, "recall")
    ):
        os.unlink(readiness)
    return text


def is_usable(index: RecallIndex) -> bool:
    facts = index.facts
    return bool(facts["is_on"]) and quick_stamp(facts["config"]) == facts["config_stamp"]


def rehearsed(environ: Mapping[str, str], folder: str, prompt: str) -> str:
    """What a new session would be told at a prompt, with nothing recorded. It is for `doctor`."""
    from strata_tui.recall.wording import MOST_ITEMS, told_text

    try:
        index = RecallIndex(reading(recall_path(environ, folder, ".sqlite")))
        found = unmuted(index, index.at_prompt(prompt)) if is_usable(index) else []
    except (sqlite3.Error, OSError, ValueError, LookupError):
        return ""
    facts = index.facts
    return told_text(found[:MOST_ITEMS], facts["root"], facts["home"])[0] if found else ""


def unmuted(index: RecallIndex, found: Sequence[Recollection]) -> list[Recollection]:
    muted = read_small(MUTED, index.facts["muted"]).get("keys", ()) if found else ()
    return [each for each in found if each.key not in muted]


class Teller:
    """Each method gives the text for the model, which is mostly none, and records it."""

    def __init__(self, index: RecallIndex, session: str, agent: str) -> None:
        self._index, self._session, self._agent = index, session, agent

    def _told(self) -> Told:
        from strata_tui.recall.told import Told

        return Told(self._index.facts["told"], self._session, self._agent)

    def at_prompt(self, prompt: str) -> str:
        if found := self._index.at_prompt(prompt):
            return self._tell("prompt", found)
        return "" if is_notification(prompt) else self._point("prompt", prompt)

    def at_failure(self, error: str, is_certain: bool = True) -> str:
        """Where it is not certain that the command failed, history is left alone."""
        if found := self._index.at_failure(error):
            return self._tell("failure", found)
        return self._point("failure", "".join(telling_lines(error)[:1]) * is_certain)

    def at_file(self, path: str, is_read: bool) -> str:
        """A file is spoken of once. One of memory's own that is read need not be told any more."""
        if own := is_read and self._index.in_file(path):
            with self._told() as told:
                told.learn(own)
            return ""
        return self._tell("file", self._index.at_file(path), once=f"file {path!a}")

    def at_subagent(self) -> str:
        from strata_tui.recall.wording import standing_text

        index = self._index
        kinds = (
            unmuted(index, index.standing(label, _MOST_STANDING))
            for label in (CORRECTION, DEAD_END)
        )
        text, items = standing_text(*kinds)
        if items:
            with self._told() as told:
                # Titles alone leave the items free to be told in full.
                titles = "; ".join(each.title for each in items)
                told.note_line("subagent", "", "Standing", f"{len(items)} for a subagent", titles)
        return text

    def _tell(self, moment: str, found: Sequence[Recollection], once: str = "") -> str:
        if not (found := unmuted(self._index, found)):
            return ""
        from strata_tui.recall.wording import news_text

        with self._told() as told:
            if once and told.knows(once):
                return ""
            told.learn([once] * bool(once))
            facts = self._index.facts
            text, new = news_text(found, told.knows, facts["root"], facts["home"])
            for each in new:
                told.note(moment, each)
        return text

    def _point(self, moment: str, text: str) -> str:
        from strata_tui.recall.pointer import pointer_to

        facts = self._index.facts
        if not (found := pointer_to(facts, text, self._session)):
            return ""
        from strata_tui.recall.wording import pointer_text

        with self._told() as told:
            if told.knows(key := f"session {found[0]!a}"):
                return ""
            # Only its id, since the session may be forgotten later.
            told.note_line(moment, key, "History", "", "", os.fsencode(found[0]))
        return pointer_text(*found, facts["program"])
