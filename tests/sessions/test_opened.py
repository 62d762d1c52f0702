from unittest.mock import patch

from support import days_ago

from strata_tui.sessions import opened
from strata_tui.transcripts.readers import list_sessions


def openings(project, read_only=False):
    workspace = project.loader(read_only).workspace
    return opened.read_openings(workspace, list_sessions(workspace)[0])


def test_only_successful_readings_of_markdown_count(project):
    session = project.transcript("a").prompt("Go")
    session.call("Read", {"file_path": "/n/read.md"}, "text")
    session.call("Read", {"file_path": "/n/missing.md"}, "No such file", failed=True)
    session.call("Read", {"file_path": "/n/code.py"}).edit("edited.md")
    session.run("ls /n/listed.md && head -5 ~/shown.md docs/near.md > /n/written.md")

    assert set(openings(project).last) == {
        "/n/read.md",
        f"{project.home}/shown.md",
        f"{project.root}/docs/near.md",
    }


def test_the_latest_reading_outlasts_its_transcript(project):
    said = [
        project.transcript(name, days_ago(age)).prompt("Go").call("Read", {"file_path": "/n/a.md"})
        for name, age in (("old", 9), ("new", 2))
    ]
    openings(project)
    for transcript in said:
        transcript.path.unlink()
    known = openings(project)

    assert known.last["/n/a.md"].date() == days_ago(2).date()
    assert (known.since.date(), known.sessions) == (days_ago(9).date(), 2)


def test_only_what_a_transcript_has_gained_is_read(project):
    session = project.transcript("a").prompt("Go").reply("Yes")
    openings(project)
    size = session.path.stat().st_size
    with patch.object(opened, "read_conversation", wraps=opened.read_conversation) as reading:
        openings(project)
        session.call("Read", {"file_path": "/n/a.md"})
        assert list(openings(project).last) == ["/n/a.md"]
    assert [call.args[1].offset for call in reading.call_args_list] == [size]


def test_a_reading_that_is_answered_later_counts_and_no_text_is_kept(project):
    call = {"type": "tool_use", "id": "t", "name": "Read", "input": {"file_path": "/n/a.md"}}
    session = project.transcript("a").prompt("Quite private").record("assistant", [call])
    assert openings(project).last == {}
    session.record("user", [{"type": "tool_result", "tool_use_id": "t", "content": "private"}])

    assert list(openings(project).last) == ["/n/a.md"]
    assert "private" not in (project.state / "opened.json").read_text()


def test_a_read_only_run_stores_nothing(project):
    project.transcript("a").prompt("Go").call("Read", {"file_path": "/n/a.md"})
    assert list(openings(project, read_only=True).last) == ["/n/a.md"]
    assert not (project.state / "opened.json").exists()
