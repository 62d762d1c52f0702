import pytest

from strata_tui.documents.sameness import contains, titles_in, wording
from strata_tui.language.words import same_topic

DIFFERENT = [
    ("Port the client to C++", "Port the client to C#"),
    ("Port the client to C", "Port the client to C++"),
    ("Retry when status >= 500", "Retry when status != 500"),
    ("Test with n > 0", "Test with n < 0"),
    ("Check offset -1", "Check offset +1"),
    ("Check offset 1", "Check offset -1"),
    ("Wait for 1.5 seconds", "Wait for 15 seconds"),
    ("Allow 5 retries", "Allow 50 retries"),
    ("Set the limit to 50%", "Set the limit to $50"),
    ("Clean up with git branch -d", "Clean up with git branch -D"),
    ("Use tabs in makefiles", "Never use tabs in makefiles"),
    ("Return early if ready", "Return early if !ready"),
    ("Join them with a && b", "Join them with a || b"),
    ("Stage it with git add .", "Stage it with git add"),
    ("Ignore *.py", "Ignore .py"),
    ("Relire la côte", "Relire la cote"),
    ("かきを直す", "かぎを直す"),
    ("Deploy ✅", "Deploy ❌"),
]


@pytest.mark.parametrize(
    "other", ["use UV for installs", "Use  uv for installs.", "**Use `uv` for installs**"]
)
def test_capitals_spacing_emphasis_and_a_full_stop_change_nothing(other):
    assert wording(other) == wording("Use uv for installs")


def test_composed_and_decomposed_letters_are_the_same():
    assert wording("Caf\u00e9") == wording("cafe\u0301")


@pytest.mark.parametrize(("one", "other"), DIFFERENT)
def test_neither_of_two_different_texts_repeats_the_other(one, other):
    for a, b in ((one, other), (other, one)):
        assert wording(a) != wording(b)
        assert not contains(f"First this. {a}", b)
        assert titles_in(f"{a} — a reason") & {wording(a), wording(b)} == {wording(a)}


def test_a_text_holds_its_own_sentences_however_they_are_wrapped():
    assert contains("# Title\n\nRound each line. Invoices\ndo so.\n\n- More", "invoices do so")
    assert not contains("Never\nuse tabs", "use tabs")


@pytest.mark.parametrize(("one", "other"), DIFFERENT[:13])
def test_titles_that_differ_in_a_sign_are_two_topics(one, other):
    assert not same_topic(one, other)


@pytest.mark.parametrize("system", ["stratavarious", "memento", "memory-kit"])
def test_a_close_keeps_every_different_text(project, system):
    project.write(project.home / ".config/strata-tui/config.toml", f'write_to = ["{system}"]\n')
    sides = [list(dict.fromkeys(side)) for side in zip(*DIFFERENT, strict=True)]
    for number, texts in enumerate(sides):
        dead_ends = [{"text": text, "why": "It broke"} for text in texts]
        project.close(goal=f"Side {number}", next_steps=texts, facts=texts, dead_ends=dead_ends)
    everything = {*sides[0], *sides[1]}
    assert set(project.json("status")["next_steps"]) == everything
    assert set(project.titles("fact")) == set(project.titles("dead-end")) == everything
    brief = project.run("context", "--brief").out
    assert all(text in brief for text in everything)


def test_a_preference_is_not_held_by_its_opposite(project):
    project.write(project.home / ".config/strata-tui/config.toml", 'write_to = ["memento"]\n')
    project.close(goal="One", preferences=["Never squash commits"])
    project.close(goal="Two", preferences=["Squash commits", "never squash commits."])
    state = (project.root / ".claude/chronicles/latest.md").read_text()
    assert state.lower().count("squash commits") == 2


def test_a_dead_end_with_another_reason_is_buried_again(project):
    for why in ("It is not thread safe", "thread safe", "It is not thread safe."):
        project.run("bury", "The pool", "--why", why, "--yes")
    assert project.graveyard.read_text().count("## The pool") == 2


def test_notes_that_differ_in_a_sign_are_not_the_same_text(project):
    for name, sign in (("a", ">="), ("b", "!=")):
        project.write(project.auto_memory / f"{name}.md", f"Retry when the status is {sign} 500.\n")
    assert "duplicate" not in project.run("audit").out
