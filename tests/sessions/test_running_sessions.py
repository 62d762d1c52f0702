"""A session is running while a client has it open, however long ago it last spoke."""

import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it takes /proc")


def work(project, minutes_ago=5):
    start = datetime.now(UTC) - timedelta(minutes=minutes_ago)
    return project.transcript("s", start).prompt("Fix the importer for large files").reply("Done.")


def client(project, pid, session="s", **more):
    said = json.dumps({"pid": pid, "sessionId": session, **more})
    return project.write(project.claude / f"sessions/{pid}.json", said)


def dead_pid():
    with subprocess.Popen([sys.executable, "-c", ""]) as process:
        return process.pid


def is_running(project):
    return project.json("status")["unclosed"][0]["may_be_running"]


def has_no_end(project):
    return "no end recorded" in project.run("context", "--brief").out


def test_an_idle_client_is_running_also_after_an_earlier_exit(project):
    work(project, minutes_ago=300).leave()
    client(project, os.getpid())
    assert is_running(project)


def test_a_client_that_left_or_went_on_to_another_session_is_not(project):
    work(project)
    client(project, os.getpid(), "another")
    assert (is_running(project), has_no_end(project)) == (False, False)


def test_a_killed_client_is_not_running_and_recorded_no_end(project):
    work(project)
    client(project, dead_pid())
    assert (is_running(project), has_no_end(project)) == (False, True)

    client(project, os.getpid())
    assert is_running(project)


@on_linux
@pytest.mark.parametrize("later", [0, 1])
def test_another_process_with_the_same_id_is_not_the_client(project, later):
    work(project)
    start = int(Path("/proc/self/stat").read_text().rpartition(")")[2].split()[19])
    client(project, os.getpid(), procStart=str(start + later))
    assert is_running(project) is not bool(later)


@pytest.mark.parametrize(("minutes_ago", "expected"), [(5, True), (300, False)])
def test_the_clock_decides_for_an_older_client_and_for_a_container(project, minutes_ago, expected):
    work(project, minutes_ago)
    assert is_running(project) is expected
    client(project, dead_pid(), pidDomain="linux:0:pid:[1]")
    assert is_running(project) is expected


@pytest.mark.parametrize("junk", ["", "[]", '{"pid": 0, "sessionId": "s"}', '{"pid": "x"}'])
def test_a_damaged_file_opens_no_session(project, junk):
    work(project)
    project.write(project.claude / "sessions/1.json", junk)
    assert not is_running(project)
