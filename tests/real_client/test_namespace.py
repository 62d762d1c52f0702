import socket

import pytest
from scratch_project import ScratchProject


@pytest.mark.parametrize(
    ("interfaces", "started_by_the_harness"), [(["lo", "eth0"], True), (["lo"], False)]
)
def test_no_client_starts_outside_the_namespace(
    interfaces, started_by_the_harness, tmp_path, monkeypatch
):
    stand_in = tmp_path / "stand-in"
    stand_in.write_text('#!/bin/sh\n: > "$0.ran"\n')
    stand_in.chmod(0o755)
    monkeypatch.setenv("CLIENT_BIN", str(stand_in))
    # The suite itself may be running without a network.
    monkeypatch.setattr(socket, "if_nameindex", lambda: list(enumerate(interfaces, 1)))
    if started_by_the_harness:
        (tmp_path / "scratch").mkdir()
        monkeypatch.setenv("SCENARIO_SCRATCH", str(tmp_path / "scratch"))

    with pytest.raises(SystemExit, match="Refusing to start the client"), ScratchProject() as p:
        p.ask()

    assert not (tmp_path / "stand-in.ran").exists()
