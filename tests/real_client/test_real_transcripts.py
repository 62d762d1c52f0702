"""What the real client writes, read back by the program."""

import ast
import shutil
import tempfile
from pathlib import Path

import pytest
from namespace import run_with_client
from test_real_client import OUTER, client  # noqa: F401

pytestmark = pytest.mark.real_client

SCENARIOS = Path(__file__).with_name("transcript_scenarios.py")
NAMES = [
    node.name.removeprefix("scenario_")
    for node in ast.parse(SCENARIOS.read_text()).body
    if isinstance(node, ast.FunctionDef) and node.name.startswith("scenario_")
]


@pytest.mark.parametrize("name", NAMES)
def test_a_real_transcript(name, client):  # noqa: F811
    # The client's sockets need a short path.
    scratch = Path(tempfile.mkdtemp(prefix="st", dir="/tmp"))

    done = run_with_client(SCENARIOS, [name], client, scratch, OUTER["PATH"])

    assert done.returncode == 0, f"{done.stdout}{done.stderr}\nIts files are kept in {scratch}"
    shutil.rmtree(scratch)
