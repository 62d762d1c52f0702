"""The edits of teams, subagents and workflows count, wherever a session is told."""

import json

import pytest
from hook_support import end, told

from strata_tui.distill.digest import as_text, lines_of, scanned
from strata_tui.model.session import ToolCall
from strata_tui.sessions.closed import read_marks
from strata_tui.sessions.unclosed import conversation_of, read_backlog
from strata_tui.transcripts.claude.conversation import read_transcript


def marked(transcript, **keys):
    records = (json.loads(line) | keys for line in transcript.path.read_text().splitlines())
    transcript.path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return transcript


def work(project):
    transcript = project.transcript("s").prompt("Split the tax rules out of the cart")
    return transcript.edit("tax.py").reply("I moved the tax rules into their own module.")


def draft(project):
    return project.json("close", "--dry-run")["draft"]


@pytest.mark.parametrize("name", [{}, {"agentName": "team-lead"}])
def test_a_teams_lead_is_the_session_itself(project, name):
    transcript = work(project)
    alone = draft(project)
    marked(transcript, teamName="tax", **name)
    assert draft(project) == alone
    assert alone["files"] == ["tax.py"]


def test_a_teammate_gives_its_edits_and_nothing_else(project):
    events = read_transcript(marked(work(project), teamName="tax", agentName="ann").path).events
    assert [type(event) for event in events] == [ToolCall]


def test_a_workflows_edits_reach_the_draft_the_brief_the_digest_and_the_capture(project):
    lead = work(project)
    run = lead.path.with_suffix("") / "subagents/workflows/run"
    for name in ("agent-1", "journal"):
        agent = project.transcript(name)
        agent.path = project.write(run / f"{name}.jsonl", "")
        agent.prompt("The brief").edit(f"{name}.py")

    assert draft(project)["files"] == ["tax.py", "agent-1.py"]
    assert "Files: tax.py, agent-1.py" in told(project)
    workspace = project.loader().workspace
    marks = read_marks(workspace)
    read = conversation_of(workspace, read_backlog(workspace, marks).unclosed[0], [], marks)
    assert as_text(scanned((), lines_of(read), read.cwd)).endswith(
        "EDITED BY ITS AGENTS: agent-1.py"
    )

    end(project, lead)
    for path in (lead.path, run / "agent-1.jsonl"):
        path.unlink()
    assert draft(project)["files"] == ["tax.py", "agent-1.py"]
