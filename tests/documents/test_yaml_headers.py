from datetime import date

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from strata_tui.documents.frontmatter import Quoted, header_text, read_frontmatter, with_value


def header(lines):
    return read_frontmatter(f"---\n{lines}\n---\nBody\n".split("\n"))


@pytest.mark.parametrize(
    "lines",
    [
        "metadata: {type: feedback}",
        "metadata: {\n  node: memory,\n  type: feedback\n  }",
        "metadata: {\n  type: feedback\n}",
        "description: Rule: see PR #12\nmetadata: {Type: 'feedback'}\ntags: [#a]",
        '"type": feedback',
        '{"name": "a",\n "metadata": {"type": "feedback"}}',
        "kind: &k feedback\ntype: *k",
        'type: "\\x66eedback"',
        "description: {name: x} is the payload\nmetadata: {type: feedback}",
        "type: feedback\nmetadata: {type: user}",
    ],
)
def test_what_lines_cannot_tell_is_read_as_yaml(lines):
    assert header(lines).get("type") == "feedback"


@pytest.mark.parametrize(
    "text", ["{a} and {b}", "*bold* words", "&c", "&str vs String", "{id}", "{a: [" * 3000]
)
def test_prose_that_looks_like_yaml_stays_as_written(text):
    assert header(f"description: {text}").get("description") == text


def test_a_windows_path_gains_no_control_characters():
    assert header(r'name: "In .\env\bin"').get("name") == r"In .\env\bin"


def test_a_header_that_is_not_closed_is_read_too():
    assert read_frontmatter(["---", "metadata: {type: user}", "", "Body"]).get("type") == "user"


@pytest.mark.parametrize("lines", ["{date: 2026-01-01, tags: [A b]}", '"tags": [A b]\nname: x'])
def test_an_edit_leaves_valid_yaml_with_each_key_once(lines):
    edited = with_value(f"---\n{lines}\n---\nBody\n", "tags", "[a-b]")
    assert edited.count("tags") == 1 and "tags" in yaml.safe_load(edited.split("---")[1])


def test_aliases_are_not_expanded():
    rows = (f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 30))
    found = header("\n".join(["k0: &k0 [a]", *rows, "metadata: {tags: [no, 1.10]}"]))
    assert found.tags() == ("no", "1.10")


def test_an_edit_leaves_a_flow_mapping_alone():
    text = "---\nmetadata: {type: user, node: memory}\n---\nBody\n"
    edited = with_value(text, "type", "project")
    assert edited == text.replace("}\n", "}\ntype: project\n")
    assert read_frontmatter(edited.split("\n")).get("type") == "project"


def test_such_a_note_is_personal_and_its_date_is_checked(project):
    text = "---\nname: tabs\nmetadata: {type: feedback, modified: 2026-13-45}\n---\nNo tabs.\n"
    project.write(project.auto_memory / "tabs.md", text)
    assert [note["category"] for note in project.json("list", "--kind", "note")] == ["feedback"]
    assert "calendar" in project.json("audit", "--check", "frontmatter")[0]["message"]


def test_a_new_header_is_written_as_people_write_one():
    day = date(2026, 3, 4)
    values = {"title": Quoted("Één"), "a": day, "b": day, "days": [day], "tags": ["x", "no", "a b"]}
    assert header_text(values | {"long": "🎉 " + "word " * 30}).split("\n") == [
        "---",
        'title: "Één"',
        "a: 2026-03-04",
        "b: 2026-03-04",
        "days: [2026-03-04]",
        'tags: [x, "no", "a b"]',
        f'long: "🎉 {"word " * 30}"',
        "---",
    ]


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.characters(exclude_categories=("C", "Zl", "Zp"))) | st.sampled_from("yn~1"))
def test_any_text_reads_back_the_same_here_and_in_yaml(text):
    written = header_text({"title": text})
    assert yaml.safe_load(written.removeprefix("---").removesuffix("---")) == {"title": text}
    assert read_frontmatter(written.split("\n")).get("title") == text
