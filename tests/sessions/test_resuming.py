import pytest

from strata_tui.sessions.resuming import Resumption


@pytest.mark.parametrize(
    ("size", "command", "opened"),
    [
        ("50 24", "new-window", "window"),
        ("120 40", "new-window", "window"),
        ("200 12", "new-window", "window"),
        ("50 60", "new-window", "window"),
        ("", "new-window", "window"),
        ("160 45", "split-window -h", "pane"),
        ("80 41", "split-window -v", "pane"),
    ],
)
def test_tmux_splits_only_where_both_halves_have_room(project, monkeypatch, size, command, opened):
    programs = project.home.parent / "bin"
    script = f'#!/bin/sh\necho "$@" > "$HOME/asked"\necho {size}\n'
    project.write(programs / "tmux", script).chmod(0o755)
    project.write(programs / "claude", "#!/bin/sh\n").chmod(0o755)
    monkeypatch.setenv("TMUX", "made up")

    resumption = Resumption(["claude"], str(project.root))

    assert resumption.open_in_tmux(project.loader().workspace.places) == opened
    assert (project.home / "asked").read_text().startswith(f"{command} -- ")
