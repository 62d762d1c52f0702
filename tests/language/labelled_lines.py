"""Load the model-labelled lines under data/ and score `find_repeats` on them."""

import datetime
from pathlib import Path

from strata_tui.language import cues
from strata_tui.language.repetition import find_repeats


def _rows(name):
    text = (Path(__file__).parent / "data" / f"{name}.txt").read_text("utf-8")
    return [row for row in text.splitlines() if not row.startswith("#")]


def load(*names):
    """Rows of group, text and date."""
    rows = []
    for name in names:
        for row in _rows(name):
            group, date, text = row.split(" ", 2)
            rows.append((group, text, datetime.date.fromisoformat(date)))
    return rows


def judge(rows):
    """The patterns found, and the texts of every repeat that is not exactly one pattern."""
    found, wrong = set(), []
    for repeat in find_repeats([(text, date) for _, text, date in rows]):
        groups = {rows[line][0] for line in repeat.members}
        if len(groups) == 1 and min(groups).startswith("p"):
            found |= groups
        else:
            wrong.append([rows[line][1] for line in repeat.members])
    return found, wrong


def misjudged_cues(name):
    """The sentences whose cues are not those of their label, and the number of sentences."""
    expected = {
        "chore": {cues.is_chore},
        "lasting": {cues.is_correction, cues.is_lasting_preference},
        "correction": {cues.is_correction},
        "dead": {cues.sounds_like_dead_end},
        "other": set(),
    }
    every_cue = set().union(*expected.values())
    rows = [row.split(" ", 1) for row in _rows(name)]
    wrong = []
    for kind, text in rows:
        held = {cue for cue in every_cue if cue(text)}
        if held != expected[kind]:
            wrong.append((kind, text, sorted(cue.__name__ for cue in held)))
    return wrong, len(rows)
