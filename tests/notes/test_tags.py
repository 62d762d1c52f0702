"""A new note's tags come from evidence, and are topped up to the three that a vault asks for."""

from pathlib import Path

from strata_tui.model.item import Item, Kind
from strata_tui.model.memory import Memory
from strata_tui.notes.from_draft import Tagger


def test_an_everyday_word_is_no_tag():
    tags = Tagger(Memory(), "shop").tags("Commit imports every 500 rows", "decision")
    assert tags == ["design", "shop", "decision"]


def test_own_tags_the_language_and_one_word_cues_are_tags():
    held = Item(Kind.NOTE, "stratavarious", "Old", Path("old.md"), tags=("imports", "vat"))
    tagger = Tagger(Memory((held,)), "shop", ["shop/importer.py"])
    cues = ["Catalogue", "shop/importer.py", "out of memory"]
    tags = tagger.tags("Commit imports every 500 rows", "decision", cues=cues)
    assert tags == ["imports", "python", "catalogue"]
