"""The real Claude Code and Codex clients against a scripted model, in a namespace without network.

    CLAUDE_BIN=/path/to/claude CODEX_BIN=/path/to/codex uv run pytest -n0 -m real_client

The scripted model proves the wiring, not the quality of a summary.
"""

import ast
import json
import os
import shutil
import tarfile
import tempfile
from functools import cache
from pathlib import Path

import pytest
from layouts import LAYOUTS
from namespace import run_with_client, why_no_namespace

from strata_tui.guard.matching import set_off_by_command
from strata_tui.guard.triggers import compile_triggers

pytestmark = pytest.mark.real_client

# Read now: the scratch home of every test empties the environment and changes folder.
OUTER = dict(os.environ)
OUTER_FOLDER = Path.cwd()
HERE = Path(__file__).parent
# Each file of scenarios, and the client that it drives.
FILES = {
    "client_scenarios.py": "claude",
    "transcript_scenarios.py": "claude",
    "joining_scenarios.py": "claude",
    "doctor_scenarios.py": "claude",
    "guard_scenarios.py": "claude",
    "setup_scenarios.py": "claude",
    "codex_scenarios.py": "codex",
}
SCENARIOS = {
    node.name.removeprefix("scenario_"): file
    for file in FILES
    for node in ast.parse((HERE / file).read_text()).body
    if isinstance(node, ast.FunctionDef) and node.name.startswith("scenario_")
} | dict.fromkeys(LAYOUTS, "client_scenarios.py")
# Many share their first words with commands that the transcripts do run.
UNRELATED = [
    "npm install left-pad",
    "npm audit fix --force",
    "yarn add",
    "pnpm dlx",
    "pip install",
    "pip freeze",
    "conda install",
    "poetry add",
    "cargo install",
    "gem install",
    "bundle update",
    "composer update",
    "mvn deploy",
    "gradle publish",
    "docker system prune",
    "docker compose down -v",
    "kubectl delete",
    "helm uninstall",
    "terraform destroy",
    "aws s3 rm",
    "heroku run",
    "vercel --prod",
    "apt-get upgrade",
    "brew upgrade",
    "chmod 777",
    "chown -R",
    "killall",
    "git filter-branch",
    "git push --mirror",
    "git gc --aggressive",
    "git submodule deinit",
    "git svn",
    "git am",
    "gh repo delete",
    "gh release delete",
    "go clean -modcache",
    "go generate",
    "go work",
    "make deploy",
    "mise prune",
    "rm -rf node_modules",
    "psql",
    "mongo",
    "redis-cli flushall",
    "test deploy",
    "commit",
    "error",
    "checkpoint",
    "src/legacy/**",
    "from 'moment'",
]


def required(variable, what):
    if not OUTER.get(variable):
        pytest.skip(f"set {variable} to {what}")
    path = OUTER_FOLDER / OUTER[variable]
    if not path.is_file():
        pytest.fail(f"{variable} must be the path of {what}: {path} is not a file", pytrace=False)
    return path


@cache
def client_of(agent):
    path = required(f"{agent.upper()}_BIN", f"the {agent} client")
    if reason := why_no_namespace(OUTER["PATH"]):
        pytest.fail(
            f"The client runs only in a network namespace, and none could be made ({reason}). "
            "That takes Linux, util-linux, iproute2, and root or unprivileged user namespaces.",
            pytrace=False,
        )
    return path


@pytest.mark.parametrize("name", SCENARIOS)
def test_with_the_real_client(name):
    agent = FILES[SCENARIOS[name]]
    client = client_of(agent)
    # The client's sockets need a short path.
    scratch = Path(tempfile.mkdtemp(prefix="st", dir="/tmp"))

    done = run_with_client(HERE / SCENARIOS[name], [name], client, scratch, OUTER["PATH"], agent)

    assert done.returncode == 0, f"{done.stdout}{done.stderr}\nIts files are kept in {scratch}"
    shutil.rmtree(scratch)


def bash_commands(archive):
    with tarfile.open(archive) as members:
        for member in members:
            for line in members.extractfile(member) if member.isfile() else ():
                message = json.loads(line).get("message") if b'"Bash"' in line else None
                content = message.get("content") if isinstance(message, dict) else None
                for block in content if isinstance(content, list) else ():
                    if block.get("name") == "Bash" and "command" in block["input"]:
                        yield block["input"]["command"]


def test_no_false_alarm_on_real_commands(project):
    archive = required("STRATA_TRANSCRIPTS", "a tar archive of real transcripts")
    project.close(
        dead_ends=[{"text": f"Way {n}", "triggers": [t]} for n, t in enumerate(UNRELATED)]
    )
    triggers, commands = compile_triggers(project.loader()), list(bash_commands(archive))
    assert len(triggers) == 50
    assert len(commands) > 100

    assert [(t["text"], c) for c in commands for t in set_off_by_command(triggers, c)] == []
    # The same commands do hide no later one from the guard.
    missed = [c for c in commands if not set_off_by_command(triggers, f"{c}\nyarn add x")]
    assert missed == []
    print(len(commands), "commands")
