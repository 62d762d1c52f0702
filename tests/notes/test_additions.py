import pytest
from curating import claude_notes, curated

from strata_tui.notes.additions import with_additions


def added(keeper, copy):
    merged = with_additions(keeper, "Keeper", copy, "Copy")
    assert merged.startswith(keeper)
    return merged.partition("## Merged from: Copy")[2].strip()


@pytest.mark.parametrize(
    ("keeper", "copy"),
    [
        ("Always:\n- run the tests\n", "On a hotfix never:\n- run the tests\n- wait"),
        ("Always:\n\n- run the tests\n", "Never do these.\n\n- run the tests"),
        ("## Always\n\nRun the tests.\n", "## Never\n\nRun the tests."),
        ("## Prod\n### Do\nWipe it.\n", "## Test\n\n### Do\n\nWipe it."),
        ("**Always**\n\nRun the tests.\n", "**Never**\n\nRun the tests."),
        ("Never:\n- push\n", "Never:\n- push\n- rebase"),
        ("- run the tests\n\nThat is all.\n", "- run the tests"),
        ("Run:\n```\nmake a\n\nmake b\n```\n", "Avoid:\n```\nmake a\n\nmake b\n```"),
        ("Deploy daily.\n", "## Never on Fridays"),
    ],
)
def test_a_block_comes_whole_with_what_introduces_it(keeper, copy):
    assert added(keeper, copy) == copy


def test_a_block_that_is_there_under_the_same_headings_is_left_out():
    keeper = "# Keeper\n\nShip daily.\n\n## Checks\n\nAlways:\n- test\n"
    copy = keeper.replace("Keeper", "Copy")

    assert added(keeper, copy) == ""
    assert added(keeper, f"{copy}\nAsk Dana.\n") == "## Checks\n\nAsk Dana."


def test_a_second_copy_adds_nothing_more():
    once = with_additions("Ship daily.\n", "Keeper", "Ask Dana.\n", "Copy")

    assert with_additions(once, "Keeper", "Ask Dana.\n", "Other") == once


@pytest.mark.parametrize(
    ("words", "name"),
    [(("merge", "train", "tax"), "tax.md"), (("move", "train", "--to", "rule"), "train.md")],
)
def test_a_description_comes_along(project, words, name):
    text = "---\nname: Train\ndescription: Leaves at 14:00 UTC\n---\n\nIt is weekly.\n"
    project.write(claude_notes(project) / "train.md", text)
    project.run("inbox", "resolve", "train.md", "--yes")

    files = curated(project, *words)

    (made,) = (t for p, t in files.items() if p.name == name and "_archive" not in p.parts)
    assert made.endswith("\n\nLeaves at 14:00 UTC\n\nIt is weekly.\n")
