from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strata_tui.documents.dates import date_order, find_date, partial_date
from strata_tui.documents.encoding import NotTextError, decode
from strata_tui.documents.fields import Labels, read_fields
from strata_tui.documents.frontmatter import read_frontmatter, with_value
from strata_tui.documents.markdown import Markdown, tables

LABELS = Labels({"why": "Why|Pourquoi", "steps": "Next steps"})


@settings(derandomize=True, database=None, deadline=None)
@given(st.binary(max_size=40) | st.text("aé\r\n日", max_size=20).map(lambda t: t.encode("utf-16")))
def test_an_unedited_text_is_saved_as_it_was(data):
    try:
        document = decode(data)
    except NotTextError:
        assert 0 in data or data[:2] in (b"\xff\xfe", b"\xfe\xff")
    else:
        assert document.encode(document.text) == data


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-04T09:00:00Z",
        "2026/3/4",
        "March 4, 2026",
        "4th Mar 2026",
        "4 mars 2026",
        "2026年3月4日",
        "2026-03-04/05",
        "2026\u201103\u201104",
        "2026. 3. 4.",
        "20260304T1000",
        "2026-Mar-04",
        "04Mar2026",
        "Mar 4,2026",
        "March 4-5, 2026",
        "4\u20135 March 2026",
        "the 4th of March 2026",
        "4. März 2026",
        "4 de marzo de 2026",
        "Step 3 done 2026-03-04",
        "Phase 2 2026-03-04",
    ],
)
def test_spellings_of_a_date(text):
    assert find_date(text).day == date(2026, 3, 4)


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("Mar 4, late", "Mar 4"),
        ("in March 2026", "March 2026"),
        ("2026-03", "2026-03"),
        ("Step 2 may fail", ""),
        ("Node 18", ""),
    ],
)
def test_part_of_a_date_is_named_but_not_completed(text, part):
    assert (find_date(text).day, partial_date(text)) == (None, part)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("04/03/2026", "day first or month first"),
        ("04/03/26", "04/03/26"),
        ("2026-13-45", "calendar"),
    ],
)
def test_an_unclear_date_is_not_guessed(text, cause):
    assert find_date(text).day is None and cause in find_date(text).problem


@pytest.mark.parametrize(
    "line",
    [
        "**Why:** slow",
        "- **why**: slow",
        "*Why*: slow",
        "WHY: slow",
        "> **Why:** slow",
        "Pourquoi : slow",
        "Why：slow",
        "### Why\nslow",
    ],
)
def test_spellings_of_a_label(line):
    assert read_fields(Markdown(line), LABELS) == {"why": ["slow"]}


def test_groups_under_a_heading_keep_their_rows():
    text = "## Next steps\n### Soon\n- a\n\n**Later:**\n- b\n  - c\n- [x] d\n## Other\n- e\n"

    assert read_fields(Markdown(text), LABELS) == {"steps": ["a", "b; c"]}


@pytest.mark.parametrize("above", ["", "\n\n", "# A title\n\n"])
def test_one_key_is_edited_in_place(above):
    text = f"{above}---\n# kept\ntags: [#a, #b]\ndescription: Rule: see PR #12\nmetadata: \n  type: user\n---\nA\n---\n"
    header = read_frontmatter(text.split("\n"))

    assert (header.tags(), header.get("description")) == (("a", "b"), "Rule: see PR #12")
    assert with_value(text, "type", "project") == text.replace("user", "project")


def test_tables_outside_code_are_read():
    table = "| a | b |\n|:--|--:|\n| x \\| y | z |\n"
    (found,) = tables(Markdown(f"```\n{table}```\n{table}"))

    assert (found.header, found.rows) == (["a", "b"], {7: ["x | y", "z"]})


@pytest.mark.parametrize("dash", "-\u2010\u2011\u2013")
def test_every_reading_of_a_date_takes_any_dash(dash):
    assert date_order("Done on 25-03-2026".replace("-", dash)) is True
    assert partial_date("Since 2026-03".replace("-", dash)) == "2026-03"


def test_a_word_before_a_partial_date_does_not_hide_it():
    assert partial_date("Done 5 March") == "5 March"
