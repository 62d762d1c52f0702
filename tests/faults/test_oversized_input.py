"""Huge and repetitive input, under caps on memory and on processor time."""

import random
import string
from itertools import count

import pytest
from children import capped, in_child
from codex_support import Rollout

from strata_tui.host.files import MAX_FILE_BYTES, MAX_LINE_BYTES, MAX_LINES
from strata_tui.model.plan import Change
from strata_tui.scan import mask_secrets
from strata_tui.writing.diff import merged, unified_diff

MEGABYTE = 1_000_000
CAP = capped(seconds=60, megabytes=300)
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


@pytest.mark.parametrize(
    "unit", ["§ ", "§,", "§=", "/abc/§", "|§", "$2b$", "seed: abc ", "backup code 1234 5678 "]
)
def test_the_scan_gets_through_a_line_full_of_values(project, unit):
    rng = random.Random(0)
    values = ("".join(rng.choices(string.ascii_letters + string.digits, k=24)) for _ in count())
    line = "".join(unit.replace("§", next(values)) for _ in range(MEGABYTE // 25))
    result = in_child(project, "scan", project.write("line.md", line), prepare=CAP)
    assert (result.code in (0, 1), result.err) == (True, "")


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
    ("unit", "times", "cause"),
    [
        ("- a\n", 2 * MEGABYTE, "longer than 50,000 lines"),
        ("- a\r", MAX_LINES + 1, "longer than 50,000 lines"),
        ("[a](b.md)", MAX_LINE_BYTES // 3, "wider than 2 MiB in one line"),
    ],
)
def test_too_many_lines_or_too_long_a_line_is_refused_alone(project, unit, times, cause):
    project.write(project.vault / "errors/good.md", "# Good\n")
    project.write(project.vault / "journal/2026-01-05.md", unit * times)
    result = in_child(project, "list", prepare=CAP)
    assert (result.code, "Good" in result.out) == (0, True)
    assert f"2026-01-05.md: it is {cause}" in result.err


def test_no_file_is_grown_past_the_limit_on_lines(project):
    full = project.write(project.graveyard, "\n" * (MAX_LINES - 1) + "x\n").read_bytes()
    result = project.run("bury", "Polling", "--why", "Too slow", "--yes")
    assert (result.code, "it would be longer than 50,000 lines" in result.err) == (4, True)
    assert project.graveyard.read_bytes() == full


@pytest.mark.parametrize(
    "values", ["[]," * 9 * MEGABYTE, ("[" * 200 + "]" * 200 + ",") * 70_000], ids=["wide", "deep"]
)
def test_a_transcript_line_of_countless_values_is_skipped_alone(project, values):
    session = project.transcript("s").prompt("Make the importer stream its rows")
    call = '{"type":"tool_use","name":"TodoWrite","input":{"todos":[' + values + "0]}}"
    with session.path.open("a") as file:
        file.write('{"type":"assistant","message":{"content":[' + call + "]}}\n")
    session.edit("importer.py")
    result = in_child(project, "close", "--dry-run", "--json", prepare=CAP)
    assert (result.json["draft"]["files"], "skipped 1 damaged" in result.err) == (
        ["importer.py"],
        True,
    )


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (f"{ALIASES}memory:\n  types: *{'a' * 31}\n", ""),
        (f"memory: {'[' * 100_000}", "not valid YAML"),
        ("memory:\n" + "- a\n" * MEGABYTE, "larger than 1 MiB"),
    ],
    ids=["aliases", "deep", "long"],
)
def test_hostile_yaml_costs_at_most_its_own_file(project, config, cause):
    project.write("katra/config.yml", config)
    project.write("katra/entries/2026-01-05-good.md", "# Good\n")
    result = in_child(project, "list", prepare=CAP)
    assert (result.code, "Good" in result.out, cause in result.err) == (0, True, True)


def with_a_hole(path):
    """A last line of 400 MB, which takes no room on the disk."""
    with path.open("r+b") as file:
        file.seek(400 * MEGABYTE)
        file.write(b"\n")


def test_a_giant_line_of_a_rollout_is_skipped_alone(project):
    rollout = Rollout(project, "s").prompt("Make the importer stream its rows")
    with_a_hole(rollout.path)
    rollout.edit("importer.py")
    result = in_child(project, "close", "--dry-run", "--json", prepare=CAP)
    assert result.json["draft"]["files"] == ["importer.py"] and "skipped 1 damaged" in result.err


def test_a_rollout_that_unpacks_past_the_limit_is_refused_alone(project, monkeypatch):
    monkeypatch.setattr("strata_tui.transcripts.codex.files._MOST_UNPACKED", MEGABYTE)
    Rollout(project, "small").prompt("Fix the cart").edit("a.py").compress()
    Rollout(project, "large").prompt("Fix it").edit("a.py").reply("a" * MEGABYTE).compress()
    result = project.run("sessions", "--json")
    assert [each["id"] for each in result.json] == ["small"] and "it unpacks to over" in result.err


@pytest.mark.parametrize(
    ("ending", "code", "said"),
    [(".events.jsonl", 0, "stream its rows"), (".session.json", 2, "larger than 64 MiB")],
)
def test_a_kept_session_that_has_swollen_is_not_loaded(project, ending, code, said):
    session = project.transcript("s").prompt("Make the importer stream its rows").edit("a.py")
    project.run("index")
    session.path.unlink()
    with_a_hole(project.state / f"captures/s{ending}")
    result = in_child(project, "sessions", "show", "s", prepare=CAP)
    assert (result.code, said in result.out + result.err) == (code, True)


def test_a_deeply_nested_config_is_named(project):
    project.write(project.loader().workspace.places.config_file, f"theme = {'[' * 100_000}")
    result = in_child(project, "list", prepare=CAP)
    assert (result.code, "config.toml: not TOML" in result.err) == (2, True)


def test_thousands_of_sessions_and_steps_are_closed_over(project):
    sessions = (f"## Session — 2026-01-05 | s{n}\n**Objective:** Work\n\n" for n in range(2_000))
    project.write(project.working_memory, "".join(sessions))
    steps = "".join(f"- Step {n}\n" for n in range(10_000))
    project.write(project.handoff, f"# STRATA.md — 2026-01-05 | s1999\n## Next Steps\n{steps}")
    draft = project.write("draft.json", '{"goal": "Tidy up"}')
    result = in_child(project, "close", "--draft", draft, "--dry-run", "--json", prepare=CAP)
    archived = [c for c in result.json["changes"] if "/sessions/" in c["path"]]
    assert (len(archived), len(result.json["draft"]["next_steps"])) == (1_999, 10_000)


def test_a_note_of_countless_headers_is_repaired_without_loss(project):
    headers = "".join(f"---\nkey{n}: {n}\n---\n" for n in range(2_000))
    note = project.write(project.auto_memory / "note.md", f"{headers}\nText\n")
    assert in_child(project, "audit", "--fix", "--yes", prepare=CAP).code in (0, 1)
    assert note.read_text().count("key") == 2_000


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
