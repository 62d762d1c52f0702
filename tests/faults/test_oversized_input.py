"""Huge and repetitive input, under a cap on processor time that quadratic work would pass."""

import pytest
from children import in_child, limited

from strata_tui.host.files import MAX_FILE_BYTES
from strata_tui.model.plan import Change
from strata_tui.scan import mask_secrets
from strata_tui.writing.diff import merged, unified_diff

MEGABYTE = 1_000_000
CAP = limited(CPU=60)
ALIASES = "a: &a [x, x]\n" + "".join(
    f"k{n}: &{'a' * (n + 2)} [{', '.join(['*' + 'a' * (n + 1)] * 9)}]\n" for n in range(30)
)


def line_of(*units):
    """A line of one megabyte: a long run of each unit."""
    return "".join(unit * (MEGABYTE // len(units) // len(unit)) for unit in units)


def test_the_scan_gets_through_a_hostile_line_and_still_finds_its_secret(project):
    line = (
        line_of("password=", "://a:", "eyJ", "ignore ", "a", "key=")
        + "x&password="
        + "Tr0ub"
        + "4dor"
    )
    result = in_child(project, "scan", project.write("line.md", line), prepare=CAP)
    assert (result.code, "secret (password)" in result.out) == (1, True)


def test_a_secret_after_many_names_in_one_word_is_masked():
    value = "Tr0ub" + "4dor"
    assert value not in mask_secrets("key=" * 500 + f"password={value}")


def test_notes_with_hostile_lines_are_read(project):
    line = line_of("[", "](", "*", "`", " ", "<!--", "a.", "a")
    project.write(
        project.vault / "errors/long.md", f"---\ntags: {line[::8]}\n---\n# Long\n{line}\n"
    )
    project.write(project.vault / "errors/aliases.md", f"---\n{ALIASES}---\n# Aliases\n")
    project.write(
        project.vault / "errors/nested.md",
        f"---\ntags: {'[' * 50_000}\n---\n# Nested\n{'> ' * 50_000}",
    )
    assert in_child(project, "audit", prepare=CAP).code in (0, 1)
    assert sorted(project.titles("note")) == ["Aliases", "Long", "Nested"]


def test_a_transcript_with_hostile_lines_gives_a_short_draft(project):
    session = project.transcript("s")
    for unit in (" ", "a", "<a-b>", "[", "**a", "http://", "- ", "cd ", "\n", "a:\n- ", "test "):
        text = f"Fix {line_of(unit)}."
        session.prompt(text).run(f"git {text}", text, 1).run(
            f"make {text}", f"error: {text}", 1
        ).edit("a.py")
        session.call("ExitPlanMode", {"plan": text}).tasks(pending=[text]).reply(text)
    result = in_child(project, "close", "--dry-run", "--json", prepare=CAP)
    assert (result.code, len(str(result.json["draft"])) < 6000) == (0, True)


def test_a_file_past_the_limit_is_refused_alone_and_unread(project):
    project.write(project.vault / "errors/good.md", "# Good\n")
    with project.write(project.vault / "errors/huge.md", "# Huge\n").open("r+b") as file:
        file.truncate(1 << 36)
    result = in_child(project, "list", prepare=CAP)
    assert (result.code, "Good" in result.out) == (0, True)
    assert "huge.md: it is larger than 8 MiB" in result.err


@pytest.mark.parametrize(
    ("draft", "cause"),
    [(" " * (MAX_FILE_BYTES + 1), "larger than 8 MiB"), ("[" * MEGABYTE, "stdin")],
    ids=["long", "deep"],
)
def test_a_draft_past_the_limits_is_refused(project, draft, cause):
    result = project.run("close", "--draft", "-", "--yes", stdin=draft)
    assert (result.code, cause in result.err) == (2, True)


def test_a_file_of_equal_lines_is_compared_and_merged(project):
    body = b"-\n\n" * 50_000
    change = Change(project.handoff, b"a\n" + body + b"z\n", b"A\n" + body + b"Z\n")
    assert {"-a", "+A", "-z", "+Z"} <= set(unified_diff(change).split("\n"))
    assert merged(change.before, b"A\n" + body + b"z\n", b"a\n" + body + b"Z\n") == change.after
