import pytest
from language.labelled_lines import misjudged_cues

from strata_tui.language import cues


@pytest.mark.parametrize("name", ["cues_tuning", "cues_held_out"])
def test_labelled_sentences(name):
    wrong, _ = misjudged_cues(name)
    assert len(wrong) <= 2, wrong


@pytest.mark.parametrize(
    "text",
    [
        *("", "yes", "1", "merci", "continue", "谢谢", "commit and push", "run the tests again"),
        *("can you review this PR", "fix the lint errors", "Продолжай"),
    ],
)
def test_chores_are_not_corrections(text):
    assert cues.is_chore(text)
    assert not cues.is_correction(text)


@pytest.mark.parametrize("text", ["never push to main", "run the linter before you commit"])
def test_a_rule_made_of_routine_words_is_no_chore(text):
    assert not cues.is_chore(text)
    assert cues.is_lasting_preference(text)


@pytest.mark.parametrize("unit", ["a", "a ", "no , ", "tried ", " ", "./", "数"])
def test_huge_input_is_read_quickly(unit):
    text = unit * 100_000
    assert not cues.is_correction(text)
    assert not cues.sounds_like_dead_end(text)
