"""Other writers at the same moment: more closes, an editor, the plugin's hook."""

import json
import os
import pty
import subprocess

from busy_day import leftovers, prepare_close
from children import Child, at_operation, in_child, replacing
from support import PROGRAM, Project


def test_eight_closes_at_once_all_land_once(project, home):
    projects = [project, Project(home / "code/blog")]
    children = []
    for n in range(8):
        draft = {
            "id": f"s{n}",
            "goal": f"Goal {n}",
            "next_steps": [f"Step {n}"],
            "dead_ends": [f"Idea {n}"],
        }
        path = project.write(home / f"{n}.json", json.dumps(draft))
        children.append(Child(projects[n % 2], "close", "--draft", path, "--yes"))

    assert [child.result().code for child in children] == [0] * 8
    for first, each in enumerate(projects):
        numbers = range(first, 8, 2)
        assert sorted(each.titles("session")) == [f"s{n}" for n in numbers]
        assert sorted(each.titles("dead-end")) == [f"Idea {n}" for n in numbers]
        assert sorted(each.json("status")["next_steps"]) == [f"Step {n}" for n in numbers]
        assert len(each.json("history")) == 4
    assert leftovers(project) == []


def test_one_session_closed_eight_times_at_once_is_recorded_once(project):
    project.transcript("s").prompt("Fix the rounding of totals").edit("cart.py").reply("Done.")
    children = [Child(project, "close", "--yes") for _ in range(8)]
    assert [child.result().code for child in children] == [0] * 8
    assert len(project.titles("session")) == 1


def read_until_asked(stream):
    text = b""
    while not text.endswith(b"[y/N] "):
        piece = os.read(stream.fileno(), 4096)
        assert piece, text
        text += piece
    return text.decode()


def test_an_edit_between_the_preview_and_the_yes_survives_it_and_the_undo(project):
    project.run("bury", "Polling", "--why", "Slow", "--yes")
    keyboard, terminal = pty.openpty()
    command = [*PROGRAM, "-C", project.root, "bury", "Floats", "--why", "They drift"]
    with subprocess.Popen(
        command, stdin=terminal, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        try:
            read_until_asked(process.stderr)
            edited = project.graveyard.read_text() + "\nA line of mine.\n"
            project.graveyard.write_text(edited)
            os.write(keyboard, b"y\n")
            assert "changed since the preview" in read_until_asked(process.stderr)
            os.write(keyboard, b"y\n")
            assert process.wait(30) == 0
        finally:
            process.kill()
            os.close(keyboard)
            os.close(terminal)

    assert project.graveyard.read_text().startswith(edited)
    assert "Floats" in project.titles("dead-end")
    assert project.run("undo", "--yes").code == 0
    assert project.graveyard.read_text() == edited


def test_an_edit_in_the_middle_of_the_write_survives(project):
    command = prepare_close(project)

    def edit():
        project.write(project.graveyard, "# Graveyard\n\nA line of mine.\n")

    meddle = at_operation(1, edit, replacing(project.working_memory))
    assert in_child(project, *command, prepare=meddle).code == 0
    assert "A line of mine." in project.graveyard.read_text()
    assert (project.titles("dead-end"), project.titles("session").count("rounding")) == (
        ["Floats"],
        1,
    )


def test_a_turn_captured_during_the_close_stays_in_the_buffer(project):
    command, buffer = prepare_close(project), project.store / "session-buffer.md"

    def capture():
        with buffer.open("a") as file:
            file.write(
                "\n## 2020-01-01 10:00:00 UTC\n- **project:** blog\n- **intent:** a later turn\n"
            )

    meddle = at_operation(
        1, capture, lambda _, arguments: "strata-tui/journal" in str(arguments[0])
    )
    assert in_child(project, *command, prepare=meddle).code == 0
    assert "a later turn" in buffer.read_text()
    assert "fix it" not in buffer.read_text()
