"""The guards, the gate, the reminder and ArcKit's log, as the real client runs them."""

import shutil
import tempfile
from pathlib import Path

import guard_scenarios
import pytest
from namespace import run_with_client
from test_real_client import OUTER, client  # noqa: F401

pytestmark = pytest.mark.real_client


@pytest.mark.parametrize("name", [n for n in vars(guard_scenarios) if n.startswith("scenario_")])
def test_an_optional_behaviour(name, client):  # noqa: F811
    script, scratch = Path(guard_scenarios.__file__), Path(tempfile.mkdtemp("", "st", "/tmp"))

    done = run_with_client(script, [name], client, scratch, OUTER["PATH"])

    assert done.returncode == 0, f"{scratch} is kept\n{done.stdout}{done.stderr}"
    shutil.rmtree(scratch)
