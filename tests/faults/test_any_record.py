"""Seeded properties of what other programs send us, and of our copies of sessions."""

import json
import re
import shutil
from itertools import count

import pytest
from arbitrary import TEXT, examples, spoiled
from client_support import proved
from codex_support import FORMATS, Rollout
from hypothesis import given
from hypothesis import strategies as st
from mcp_support import DEAD_END, NOTE, Caller
from recall_support import note
from support import Project, days_ago

from strata_tui.mcp.tools import LONGEST_ANSWER, call_tool
from strata_tui.model.session import Prompt
from strata_tui.sessions.event_log import EventLog

FRESH = count()


def fresh(home):
    """Hypothesis runs all examples with the same fixtures."""
    for name in (".claude", ".codex", ".local", ".cache"):
        shutil.rmtree(home / name, ignore_errors=True)
    return Project(home / f"shop{next(FRESH)}", git=False)


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def ends_well(project, *arguments, codes=(0,)):
    result = project.run(*arguments, "--json")
    assert result.code in codes, result.err
    return result.out and json.loads(result.out, parse_constant=pytest.fail)


@pytest.mark.parametrize("form", FORMATS)
@examples(12)
@given(st.data())
def test_any_codex_rollout_spares_the_other_sessions(project, home, form, data):
    project = fresh(home)
    Rollout(project, "sound", form=form).prompt("Mend the zeppelin").edit("z.py").reply("Mended.")
    odd = Rollout(project, "odd", form=form).prompt("Fix the importer").run("make", "boom", 2)
    odd.tasks(pending=["Test it"]).edit("a.py").report("Looked.").compact("So far").reply("Done.")
    odd.prompt("Try again").rewind().prompt("Ship it").run("make").reply("Shipped.")
    for path in sorted((home / ".codex").rglob("*-odd*.jsonl")):
        records = list(map(json.loads, path.read_text().splitlines()))
        path.write_text(as_lines(spoiled(data, records, 12)))

    ends_well(project, "index")
    assert "sound" in [each["id"] for each in ends_well(project, "sessions")]
    assert [hit["session"] for hit in ends_well(project, "search", "zeppelin")] == ["sound"]
    ends_well(project, "close", "--dry-run", codes=(0, 3))


SAID = "It streams the rows now"
DRAFT = {
    "id": "importer",
    "goal": proved("Stream the rows", SAID),
    "outcome": "It streams.",
    "decisions": [proved("Stream", SAID, why="Memory", alternatives="Chunks", cues=["rows"])],
    "errors": [proved("MemoryError", SAID, fix="Stream", contradicts="N1")],
    "dead_ends": [proved("Chunks", SAID, why="Slow", triggers=["split rows"])],
    "preferences": [proved("Stream all", "Fix the importer", scope="everywhere")],
    "notes": [{"title": "Rows", "category": "skill", "body": "Stream.", "quote": SAID}],
    "next_steps": [proved("Deploy", SAID)],
    "ended_steps": [{"step": "O1", "how": "finished", "quote": SAID}],
    "withdrawn": ["E1"],
    "patterns": [{"text": "Stream", "lines": ["L1"]}],
    "skill_patch": {"skill": "S1", "section": "Steps", "body": "Stream.", "why": "Memory"},
}


def answer_with(client, data, answer, on=""):
    envelope = spoiled(data, {"total_cost_usd": 0.02, "subtype": "success"}, 1)
    client.prints(envelope | {"structured_output": spoiled(data, answer)}, on=on)


def streamed(project, name, days=1):
    project.transcript(name, days_ago(days)).prompt(f"Fix the importer {name}").edit("a.py").reply(
        SAID
    ).leave()


@examples(15)
@given(st.data())
def test_any_draft_of_claudes_is_written_and_undone(project, home, client, data):
    project = fresh(home)
    streamed(project, "one")
    answer_with(client, data, DRAFT)
    before = project.memory_files()

    # The scan may object.
    if ends_well(project, "close", "--distill", "--yes", codes=(0, 3)).get("id"):
        assert len(project.titles("session")) == 1
        ends_well(project, "undo", "--yes")
    assert project.memory_files() == before


@examples(8)
@given(st.data())
def test_any_sifting_of_claudes_keeps_a_harvest_going(project, home, client, data):
    project = fresh(home)
    for days, (name, choice) in enumerate([("one", "Stream rows"), ("two", "Cache prices")], 2):
        streamed(project, name, days)
        client.answers(on=f"importer {name}", decisions=[proved(choice, SAID)])
    sifting = {
        "ranked": [{"item": "I1", "repeats": ["I2"]}],
        "overruled": [{"item": "I2", "by": "I1"}],
        "known": ["I3"],
        "minor": ["I2"],
    }
    answer_with(client, data, sifting, on="Tidy these items")

    assert ends_well(project, "harvest", "--yes")["sessions"] == 2


@examples(15)
@given(st.data())
def test_any_deep_audit_quotes_only_what_the_notes_say(project, home, client, data):
    project = fresh(home)
    old, new = "Sessions are kept in Redis for a week", "We keep every session in Postgres"
    project.write(project.auto_memory / "a.md", f"---\nname: a\n---\n{old}.\n")
    project.write(project.auto_memory / "b.md", f"---\nname: b\n---\n{new}.\n")
    sides = {"wrong": {"source": "N1", "quote": old}, "against": {"source": "N2", "quote": new}}
    finding = {"kind": "contradiction", **sides, "why": "Two stores.", "correction": "In Postgres"}
    answer_with(client, data, {"findings": [finding, finding | {"kind": "overtaken"}]})

    found = ends_well(project, "audit", "--deep", codes=(0, 1, 2)) or []

    for each in (each for each in found if each["message"].startswith("Claude: ")):
        assert old in each["evidence"][0] and new in each["evidence"][1]


FILTERS = st.sampled_from(["kind", "tag", "since", "until", "branch", "file", "speaker", "project"])


@examples(150)
@given(st.data(), st.sampled_from(["search", "read", "file", "propose"]))
def test_any_mcp_arguments_get_a_bounded_answer_and_change_no_memory(project, data, tool):
    if not project.vault.exists():
        note(project, "Round per line", "`totals.py` rounds invoices per line.")
        streamed(project, "first")
    caller, before = Caller(project), project.memory_files()
    sound = {
        "search": st.builds("invoices {}:{}".format, FILTERS, TEXT | st.just("9" * 30 + "w")).map(
            lambda query: {"query": query, "limit": 3}
        ),
        "read": st.sampled_from([*caller.ids("invoices"), "h:first:1"]).map(
            lambda name: {"id": name, "offset": 0}
        ),
        "file": st.just({"path": "totals.py"}),
        "propose": st.sampled_from([NOTE | {"cues": ["invoice"]}, DEAD_END]),
    }

    text, _ = call_tool(caller.desk, tool, spoiled(data, data.draw(sound[tool]), 2))

    assert 0 < len(text.encode().decode()) <= LONGEST_ANSWER
    assert project.memory_files() == before


@examples(20)
@given(st.data(), st.sampled_from([".session.json", ".events.jsonl"]))
def test_any_damage_to_a_kept_session_spares_the_others(project, home, data, ending):
    project = fresh(home)
    sound = project.transcript("sound").prompt("Mend the zeppelin").edit("z.py").reply("Mended.")
    odd = project.transcript("odd").prompt("Fix the importer").run("make", "boom", 2).edit("a.py")
    odd.reply("Done.")
    ends_well(project, "index")
    for transcript in (sound, odd):
        transcript.path.unlink()
    shutil.rmtree(project.cache)
    path = project.state / f"captures/odd{ending}"
    if ending == ".session.json":
        path.write_text(json.dumps(spoiled(data, json.loads(path.read_text()), 2)))
    else:
        path.write_text(
            as_lines(spoiled(data, list(map(json.loads, path.read_text().splitlines()))))
        )

    assert "sound" in [each["id"] for each in ends_well(project, "sessions")]
    assert [hit["session"] for hit in ends_well(project, "search", "zeppelin")] == ["sound"]
    assert project.run("sessions", "show", "odd").code in (0, 2, 4)
    ends_well(project, "close", "--dry-run", codes=(0, 3))


@pytest.mark.parametrize(
    ("ending", "pattern", "value"),
    [
        (".session.json", r'"agent": "claude"', '"agent": "another"'),
        (".session.json", r'"request": "', r'"request": "\\ud800'),
        (".session.json", r'"turns": \d+', f'"turns": {2**63}'),
        (".session.json", r'(?:Z|\+00:00)"', '"'),
        (".events.jsonl", r'"turn":\d+', f'"turn":{2**63}'),
        (".events.jsonl", r'"time":"[^"]+"', '"time":"0001-01-01T00:00:00+14:00"'),
    ],
)
def test_a_kept_value_that_cannot_be_is_damage(project, ending, pattern, value):
    sessions = [project.transcript(n).prompt(f"Mend the {n}").edit("a.py") for n in ("zep", "odd")]
    project.run("index")
    for each in sessions:
        each.path.unlink()
    shutil.rmtree(project.cache)
    path = project.state / f"captures/odd{ending}"
    path.write_text(re.sub(pattern, value, path.read_text()))

    assert [hit["session"] for hit in ends_well(project, "search", "mend")] == ["zep"]
    assert "damaged" in project.run("sessions", "show", "odd").err


@examples(50)
@given(st.lists(TEXT, min_size=1, max_size=5), st.floats(0, 1))
def test_a_log_cut_anywhere_gives_the_events_before_the_cut(tmp_path, texts, share):
    log, events = EventLog(tmp_path / f"{next(FRESH)}.jsonl"), list(map(Prompt, texts))
    log.append(events)
    log.cut(int(log.size * share))

    assert log.events() == events[: max(log.path.read_bytes().count(b"\n") - 1, 0)]
