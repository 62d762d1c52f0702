import json
import os
import sys
import threading
from pathlib import Path

import pytest
from support import days_ago, made_up_token

from strata_tui.claude.client import CancelledError
from strata_tui.close.choices import Close
from strata_tui.close.distilling import merge, prepare
from strata_tui.distill.answer import distill, doubt_of, is_judged
from strata_tui.distill.digest import BUDGET
from strata_tui.distill.skills import propose_skill_patch
from strata_tui.errors import ConflictError
from strata_tui.model.draft import Part
from strata_tui.writing.writer import commit

GOAL = "Fix the importer for large files"
STAND_IN = """#!{python}
import json, os, sys, time
call = dict(arguments=sys.argv[1:], stdin=sys.stdin.read(), environ=dict(os.environ), pid=os.getpid())
with open({log!r} + ".part", "w") as file:
    json.dump(call, file)
os.rename({log!r} + ".part", {log!r})
time.sleep({sleep})
print({output!r})
sys.exit({code})
"""


class Client:
    """A stand-in for `claude`, on the scratch PATH."""

    def __init__(self):
        self.path = Path(os.environ["PATH"]) / "claude"
        self.log = self.path.with_name("call.json")

    def prints(self, output, code=0, sleep=0):
        output = output if isinstance(output, str) else json.dumps(output)
        values = {"log": str(self.log), "output": output, "code": code, "sleep": sleep}
        self.path.write_text(STAND_IN.format(python=sys.executable, **values))
        self.path.chmod(0o755)

    def answers(self, **draft):
        self.prints({"is_error": False, "total_cost_usd": 0.02, "structured_output": draft})

    @property
    def call(self):
        return json.loads(self.log.read_text())


@pytest.fixture
def client():
    return Client()


@pytest.fixture
def session(project):
    transcript = project.transcript("one").prompt(GOAL).edit("importer.py").reply("It streams.")
    return transcript.prompt("Now deploy it to staging").reply("Deployed.")


def begun(project):
    close = Close.begin(project.loader())
    close.gather()
    return close


def distilled(close):
    result = distill(prepare(close))
    merge(close, result)
    return result


def test_the_call_is_isolated_scanned_and_written(project, client, session, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    project.write(project.home / ".config/strata-tui/config.toml", "distill_model = 'opus'")
    session.run("env", f"KEY={made_up_token()}")
    client.answers(goal="Stream imports", decisions=[{"text": "Stream", "why": "Size", "turn": 1}])

    result = project.run("close", "--distill", "--yes")

    call = client.call
    arguments = call["arguments"]
    assert {"-p", "--safe-mode", "--no-session-persistence"} <= set(arguments)
    assert [arguments[arguments.index(flag) + 1] for flag in ("--tools", "--model")] == ["", "opus"]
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
        ({"is_error": True, "errors": ["Reached maximum turns"]}, 1, "maximum turns"),
        ({"is_error": False, "result": "Sure!"}, 0, "in prose"),
        ("error: unknown option '--safe-mode'", 1, "update Claude Code"),
        ({"structured_output": {"goal": "x", "decisions": [7]}}, 0, "must be an object"),
        ({"structured_output": {"goal": ""}}, 0, "is empty"),
    ],
)
def test_any_failure_is_named_and_keeps_the_offline_draft(
    project, client, session, output, code, said
):
    if output is not None:
        client.prints(output, code)

    result = project.run("close", "--distill", "--yes")

    assert result.code == 0
    assert said in result.err
    assert GOAL in project.handoff.read_text()


def test_a_slow_client_is_ended(project, client, session):
    project.write(project.home / ".config/strata-tui/config.toml", "distill_timeout_seconds = 1")
    client.prints("", sleep=600)

    assert "no answer in 1 s" in project.run("close", "--distill", "--dry-run").err


def test_cancelling_leaves_no_child(project, client, session):
    client.prints("", sleep=600)
    cancel = threading.Event()

    with pytest.raises(CancelledError):
        distill(prepare(begun(project)), lambda _: client.log.exists() and cancel.set(), cancel)

    with pytest.raises(ProcessLookupError):
        os.killpg(client.call["pid"], 0)


def test_no_model_is_called_unless_asked_or_set(project, client, session):
    client.answers(goal="Stream imports")
    project.run("close", "--dry-run")
    project.write(project.home / ".config/strata-tui/config.toml", "always_distill = true")
    project.run("close", "--dry-run", "--no-distill")
    assert not client.log.exists()

    assert project.json("close", "--dry-run")["draft"]["goal"] == "Stream imports"


def test_the_persons_edits_survive_and_a_second_run_replaces_the_first(project, client, session):
    close = begun(project)
    (goal,) = close.draft.of(Part.GOAL)
    goal.text, goal.edited = "My own goal", True
    client.answers(goal="Claude's goal", facts=["Unwanted", "First run"])
    distilled(close)
    close.draft.of(Part.FACTS)[0].ticked = False

    client.answers(goal="Claude's goal", facts=["Unwanted", "Second run"])
    distilled(close)

    assert close.draft.sentences(Part.GOAL) == ["My own goal"]
    assert close.draft.sentences(Part.FACTS) == ["Second run"]
    close.choose([])
    close.gather()
    assert close.draft.of(Part.FACTS) == []


def test_citations_are_checked_and_conflicts_marked(project, client, session):
    project.run("bury", "Deploying by hand", "--why", "It drifted", "--yes")
    close = begun(project)
    client.answers(
        goal="A goal",
        decisions=[{"text": "Deploy to staging by hand", "turn": 2, "contradicts": "D1"}],
        facts=[{"text": "Invented", "turn": 40}],
    )

    distilled(close)

    (decision,), (fact,) = close.draft.of(Part.DECISIONS), close.draft.of(Part.FACTS)
    assert "Now deploy it to staging" in decision.excerpt
    assert doubt_of(decision) == "it contradicts the dead end “Deploying by hand”"
    assert (fact.ticked, doubt_of(fact)) == (False, "it cites turn 40, which does not exist")


def test_a_judged_pattern_needs_three_real_dates(project, client, session):
    for day, fact in enumerate(["Keep diffs small", "Split that PR", "One change a commit"], 5):
        project.write(
            project.auto_memory / f"{day}.md",
            f"---\nname: n{day}\ndescription: {fact}\ntype: feedback\nmodified: {days_ago(day).date()}\n---\n",
        )
    close = begun(project)
    patterns = [{"text": "Ship small changes", "lines": ["L1", "L2", "L3"]}]
    client.answers(goal="x", patterns=[*patterns, {"text": "Thin", "lines": ["L1", "L2", "L9"]}])

    distilled(close)

    (promotion,) = close.promotions
    assert is_judged(promotion)
    assert (promotion.entry.text, len(promotion.pattern.dates)) == ("Ship small changes", 3)


def test_a_skill_patch_changes_one_section(project, client, session):
    text = "---\nname: deploy\n---\n# Deploy\n\n## Steps\n\n1. Push\n\n## Undo\n\nRevert.\n"
    skill = project.write(".claude/skills/deploy/SKILL.md", text)
    close = begun(project)
    patch = {
        "skill": "S1",
        "section": "## Steps",
        "body": "1. Migrate\n2. Push",
        "why": "It failed",
    }
    client.answers(goal="x", skill_patch=patch)

    proposal = propose_skill_patch(close.loader, distilled(close).skill_patch)
    commit(close.loader.workspace, proposal)

    assert skill.read_text() == text.replace("1. Push", "1. Migrate\n2. Push")
    with pytest.raises(ConflictError, match="has changed since"):
        proposal.plan()


def test_a_long_session_fits_with_its_corrections_and_its_end(project, client):
    client.answers(goal="x")
    transcript = project.transcript("long", days_ago(3)).prompt(GOAL)
    transcript.refuse("npm install", "we use pnpm in this repo")
    transcript.prompt("Some log line.\n" * 300 + "Never mock the database.\n" + "More log.\n" * 300)
    for number in range(150):
        transcript.prompt(f"Look at part {number}. " + "It is long. " * 150).reply("Words. " * 300)
    transcript.reply("Finally, the importer streams.")

    request = prepare(begun(project))

    assert len(request.digest.text) <= BUDGET
    assert "shortened to fit" in request.summary
    for said in (GOAL, "we use pnpm", "Never mock the database", "Finally, the importer streams"):
        assert said in request.text
