import json
import os
import shutil
import signal
import subprocess
import time

import pytest
from client_support import RATE_LIMITED, on_branch, proved
from support import PROGRAM, days_ago, made_up_token

from strata_tui.distill import digest

GOAL = "Fix the importer for large files"
STREAMS = "It streams the rows now"
DISTILL = ("close", "--distill")


def configure(project, text):
    project.write(project.home / ".config/strata-tui/config.toml", text)


def a_day(project, sessions):
    made = (project.transcript(f"s{n}", days_ago(1, hour=n + 1)) for n in range(sessions))
    return [
        t.prompt(f"Work on part {n} today").reply(f"Part {n} is built.") for n, t in enumerate(made)
    ]


def test_the_call_is_isolated_scanned_and_written(project, client, session, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    configure(project, "distill_model = 'opus'")
    session.run("env", f"KEY={made_up_token()}")
    client.answers(goal="Stream imports", decisions=[proved("Stream", STREAMS, why="Size")])

    result = project.run(*DISTILL, "--yes")

    (call,) = client.calls
    arguments = call["arguments"]
    assert {"-p", "--safe-mode", "--no-session-persistence"} <= set(arguments)
    assert [arguments[arguments.index(flag) + 1] for flag in ("--tools", "--model")] == ["", "opus"]
    assert "required" not in json.loads(arguments[arguments.index("--json-schema") + 1])
    assert call["environ"]["CLAUDE_CODE_DISABLE_ATTACHMENTS"] == "1"
    assert "CLAUDECODE" not in call["environ"]
    assert f"PERSON: {GOAL}" in call["stdin"]
    assert made_up_token() not in call["stdin"]
    assert f"{len(call['stdin']):,} characters" in result.err
    assert "$0.02" in result.err
    assert all(s in project.handoff.read_text() for s in ("Stream imports", "Size", "importer.py"))
    assert GOAL not in project.handoff.read_text()


@pytest.mark.parametrize(
    ("output", "code", "said"),
    [
        (None, 0, "not found on the PATH"),
        ({"is_error": True, "subtype": "success", "api_error_status": 401}, 1, "not logged in"),
        (RATE_LIMITED, 1, "rate-limited (Usage limit reached)"),
        ({"is_error": True, "errors": ["Reached maximum turns"]}, 1, "maximum turns"),
        ({"is_error": False, "result": "Sure!"}, 0, "in prose"),
        ("error: unknown option '--safe-mode'", 1, "update Claude Code"),
        ({"structured_output": {"goal": "", "decisions": [7]}}, 0, "is empty"),
        pytest.param({"structured_output": {"goal": "x" * (4 << 20)}}, 0, "than 4 MiB", id="huge"),
    ],
)
def test_any_failure_is_named_and_keeps_the_offline_draft(
    project, client, session, output, code, said
):
    if output is not None:
        client.prints(output, code)

    result = project.run(*DISTILL, "--yes", "--json")

    assert (result.code, result.json["distilled"]) == (0, None)
    assert said in result.err
    assert GOAL in project.handoff.read_text()


@pytest.mark.parametrize("cost", [10**400, float("nan"), -1], ids=["huge", "nan", "negative"])
def test_a_cost_that_is_no_amount_is_left_out(project, client, session, cost):
    client.prints({"total_cost_usd": cost, "structured_output": {"goal": "Stream imports"}})

    result = project.run(*DISTILL, "--yes")

    assert "$" not in result.err and "Stream imports" in project.handoff.read_text()


def test_a_slow_client_is_ended(project, client, session):
    configure(project, "distill_timeout_seconds = 1")
    client.prints("", held=True)

    assert "no answer in 1 s" in project.run(*DISTILL, "--dry-run").err


def test_an_interrupt_leaves_no_child(project, client):
    a_day(project, 6)
    client.prints("", held=True)
    # A test run in a shell's background would hand down an ignored SIGINT.
    process = subprocess.Popen(
        [*PROGRAM, *DISTILL, "--yes"],
        cwd=project.root,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while len(client.calls) < 4 and process.poll() is None:
        time.sleep(0.02)

    process.send_signal(signal.SIGINT)

    assert process.wait() == 130 and len(client.calls) == 4 and not project.handoff.exists()
    for call in client.calls:
        with pytest.raises(ProcessLookupError):
            os.killpg(call["pid"], 0)


def test_no_model_is_called_unless_asked_or_set(project, client, session):
    client.answers(goal="Stream imports")
    project.write(project.all_state / "consent.json", '{"version": 1, "wizard": "always"}')
    project.run("close", "--dry-run")
    configure(project, "always_distill = true")
    project.run("close", "--dry-run", "--no-distill")
    assert not client.calls

    assert project.json("close", "--dry-run")["draft"]["goal"] == "Stream imports"
    assert project.json("close", "--dry-run", "--no-distill")["draft"]["goal"] == GOAL


def test_each_session_has_its_call_and_one_failure_spoils_no_other(project, client):
    a_day(project, 5)
    for n in range(5):
        client.answers(on=f"part {n}", among=3, goal=f"Goal {n}")
    client.prints(RATE_LIMITED, 1, on="part 1")

    closed = project.json(*DISTILL, "--dry-run")

    assert [text.count("PERSON:") for text in client.sent] == [1] * 5
    assert set(closed["draft"]["goal"].split("\n")) == {
        *(f"Goal {n}" for n in (0, 2, 3, 4)),
        "Work on part 1 today",
    }
    assert closed["distilled"]["failed"] == ["s1"]
    assert closed["distilled"]["cost_usd"] == pytest.approx(0.08)
    client.answers(on="part 1", goal="Goal 1")
    assert project.json(*DISTILL, "--dry-run")["distilled"]["calls"] == 1


def test_after_failures_in_a_row_the_rest_are_not_tried(project, client):
    a_day(project, 12)
    client.prints(RATE_LIMITED, 1)
    assert project.run(*DISTILL, "--dry-run").err.count("rate-limited") == 12
    assert len(client.calls) <= 6


def test_undoing_reopening_and_an_emptied_cache_cost_nothing(project, client, session):
    client.answers(goal="Stream imports", facts=[proved("It streams", STREAMS)])
    first = project.json(*DISTILL, "--yes")
    project.run("undo", "--yes")
    shutil.rmtree(project.cache, ignore_errors=True)

    again, unasked = project.json(*DISTILL, "--dry-run"), project.json("close", "--dry-run")

    assert len(client.calls) == 1 and again["distilled"]["cost_usd"] == 0
    assert first["draft"] == again["draft"] == unasked["draft"]


def test_a_session_that_went_on_sends_only_its_new_turns(project, client, session):
    client.answers(
        goal="Stream imports",
        outcome=proved("It is on staging", "deploy it to staging"),
        decisions=[
            proved("Use csv.reader", STREAMS),
            proved("Use staging", "deploy it to staging"),
        ],
        next_steps=[proved("Go live", "deploy it to staging")],
    )
    project.run(*DISTILL, "--dry-run")
    session.prompt("Swap csv.reader for pyarrow and go live").reply("It is live on pyarrow.")
    assert project.json("close", "--dry-run")["draft"]["outcome"] == ""
    client.answers(
        outcome="It is live",
        decisions=[proved("Use pyarrow", "live on pyarrow", turn=3)],
        withdrawn=["E3"],
        ended_steps=[{"step": "O1", "how": "finished", "quote": "It is live on pyarrow"}],
    )

    draft = project.json(*DISTILL, "--yes")["draft"]

    record = client.sent[1].partition("# The session\n")[2]
    assert record.startswith("## Turn 3\nPERSON: Swap") and GOAL not in client.sent[1]
    assert (draft["goal"], draft["outcome"], draft["next_steps"]) == (
        "Stream imports",
        "It is live",
        [],
    )
    assert [each["text"] for each in draft["decisions"]] == ["Use staging", "Use pyarrow"]


def test_turns_closed_apart_are_not_paid_for_again_after_both_are_undone(project, client, session):
    client.answers(facts=[proved("First", STREAMS)])
    project.run(*DISTILL, "--yes")
    session.prompt("And add a progress bar").reply("The bar is there.")
    client.answers(facts=[proved("Second", "add a progress bar")])
    assert [f["text"] for f in project.json(*DISTILL, "--yes")["draft"]["facts"]] == ["Second"]
    project.run("undo", "--yes")
    project.run("undo", "--yes")

    facts = project.json(*DISTILL, "--dry-run")["draft"]["facts"]

    assert [fact["text"] for fact in facts] == ["First", "Second"] and len(client.calls) == 2


def test_a_replaced_decision_stays_replaced_after_both_closes_are_undone(project, client, session):
    client.answers(decisions=[proved("Use glue. It is cheap.", STREAMS)])
    project.run(*DISTILL, "--yes")
    session.prompt("No, use nails for it").reply("It is nailed.")
    client.answers(decisions=[proved("Use nails", "use nails for it", supersedes="N1")])
    project.run(*DISTILL, "--yes")
    project.run("undo", "--yes")
    project.run("undo", "--yes")

    project.run(*DISTILL, "--yes")

    assert project.titles("note") == ["Use nails"] and "glue" not in project.handoff.read_text()


def test_a_session_that_is_tried_again_is_told_what_later_ones_settled(project, client):
    a_day(project, 2)
    client.prints(RATE_LIMITED, 1, on="part 0")
    client.answers(on="part 1", decisions=[proved("Use nails", "Part 1 is built")])
    assert "undo this close, then" in project.run(*DISTILL, "--yes").err
    project.run("undo", "--yes")
    client.answers(on="part 0", goal="Build it")

    assert "undo this close" not in project.run(*DISTILL, "--yes").err
    assert "have finished\ndecisions: Use nails" in client.sent[-1] and len(client.calls) == 3


def test_a_close_of_commits_alone_suggests_no_second_try(project, client):
    project.commit("Add the exporter", {"export.py": ""})

    result = project.run(*DISTILL, "--yes")

    assert project.handoff.exists() and "try again" not in result.err


def test_what_was_rewound_takes_its_items_along(project, client, session):
    facts = [proved("Stays", STREAMS), proved("Goes", "deploy it to staging")]
    client.answers(outcome="On staging", facts=facts)
    project.run(*DISTILL, "--dry-run")
    session.record("user", "Rather write the docs")
    records = [json.loads(line) for line in session.path.read_text().splitlines()]
    records[-1]["parentUuid"] = records[-3]["parentUuid"]
    session.path.write_text("".join(json.dumps(record) + "\n" for record in records))
    session.reply("The docs are written.")
    client.answers(goal="Docs")

    draft = project.json(*DISTILL, "--dry-run")["draft"]

    assert ([fact["text"] for fact in draft["facts"]], draft["outcome"]) == (["Stays"], "")


def test_a_later_session_of_a_branch_knows_and_overrules_the_earlier(project, client):
    for transcript in a_day(project, 2):
        on_branch(transcript, "feat/parts")
    client.answers(
        on="part 0",
        decisions=[proved("Use glue", "Part 0 is built")],
        next_steps=[proved("Build part 1", "Part 0 is built"), proved("Paint", "Part 0 is built")],
    )
    ended = [{"step": "O1", "how": "finished", "quote": "Part 1 is built"}]
    client.answers(on="part 1", withdrawn=["E1"], ended_steps=ended)

    result = project.run(*DISTILL, "--yes")

    assert "E1 decisions: Use glue" in client.sent[1]
    assert "Use glue: a later session overruled it; left out" in result.err
    assert project.json("status")["next_steps"] == ["Paint"]


def test_the_session_that_carries_out_a_plan_waits_for_the_one_that_made_it(project, client):
    plan = "# Split the mailer\n\nMove the templates out."
    project.transcript("plan", days_ago(1, 8)).prompt("Plan it").call(
        "ExitPlanMode", {"plan": plan}
    )
    project.transcript("do").prompt(f"Implement the following plan:\n\n{plan}").reply(
        "It is split."
    )
    client.answers(on="Plan it", next_steps=[proved("Carry out the plan", "Move the templates")])
    client.answers(on="It is split", goal="Split")

    project.run(*DISTILL, "--dry-run")

    assert "O1 Carry out the plan" in client.sent[1]


def test_a_long_session_is_read_in_parts_and_goes_on_after_a_failure(project, client, monkeypatch):
    monkeypatch.setattr(digest, "LONGEST_PART", 4_000)
    transcript = project.transcript("long")
    for number in range(30):
        transcript.prompt(f"Question number {number}.").reply("Words. " * 40)
    client.answers(goal="Ask")
    client.answers(on="number 0.", facts=[proved("Early", "Question number 0")])
    client.prints(RATE_LIMITED, 1, on="number 29.")
    project.run(*DISTILL, "--dry-run")
    client.answers(on="number 29.", outcome="Over", facts=[proved("Late", "Question number 29")])

    draft = project.json(*DISTILL, "--dry-run")["draft"]

    assert ([fact["text"] for fact in draft["facts"]], draft["outcome"]) == (
        ["Early", "Late"],
        "Over",
    )
    *answered, failed, retried = client.sent
    assert failed == retried and "facts: Early" in retried
    assert all("".join([*answered, retried]).count(f"number {n}.") == 1 for n in range(30))


def test_two_commands_at_once_pay_once(project, client, session):
    client.answers(held=True, goal="Stream imports")
    command = [*PROGRAM, *DISTILL, "--dry-run"]
    both = [subprocess.Popen(command, cwd=project.root, stderr=subprocess.PIPE) for _ in range(2)]
    assert all(b"sending" in process.stderr.readline() for process in both)

    client.release()

    assert all(b"Claude wrote 1 item" in process.communicate()[1] for process in both)
    assert len(client.calls) == 1


def test_paused_turns_are_not_sent_and_a_purge_removes_the_answers(project, client, session):
    times = [f"{days_ago(1):%F}T09:0{minute}:30+00:00" for minute in (4, 9)]
    project.write(project.all_state / "pauses.json", json.dumps({"version": 1, "past": [times]}))
    client.answers(goal="A telling goal")
    project.run(*DISTILL, "--dry-run")
    assert GOAL in client.sent[0] and "staging" not in client.sent[0]

    project.run("history", "--purge", "--yes")

    assert not any(b"telling" in p.read_bytes() for p in project.state.rglob("*") if p.is_file())
