"""A program written against a release keeps working in every later one. Additions are fine."""

import json
import os
import pty
import select
import shlex
import subprocess
import sys

import pytest
from recordings import RELEASES, SCRIPT, OldHome, filled, shape_of
from support import PROGRAM, Project

PATIENCE = 60
ALTERNATE_SCREEN = b"\x1b[?1049h"


@pytest.fixture
def project(home):
    return Project(home / "webshop", git=False)


def configure(project, text):
    project.write(project.home / ".config/strata-tui/config.toml", text)


def recorded_runs():
    for release in RELEASES:
        for run in json.loads((release / "surface.json").read_text(encoding="utf-8"))["runs"]:
            name = " ".join(run.get("arguments") or ["hook", run["event"]["event"]])
            yield pytest.param(release, run, id=f"{release.name} {run['in']} {name}")


@pytest.mark.parametrize(("recording", "run"), list(recorded_runs()))
def test_exit_codes_and_json_keys_and_types(home, monkeypatch, recording, run):
    monkeypatch.setenv("STRATA_TUI_DEBUG", "1")
    result = OldHome(recording, home).play(run)
    assert result.code == run["code"], result.err
    if "event" in run and run["event"]["event"] in ("PreToolUse", "PreCompact", "SessionEnd"):
        # For these, silence is an answer too.
        assert bool(result.out) == bool(run["json"])
    now = shape_of(result.json) if run["json"] else {}
    for path, names in run["json"].items():
        assert path in now
        # Which rows hold a null depends on the day, but what the others hold does not.
        if then := set(names.split()) - {"null"}:
            assert now[path] - {"null"} == then, path


def forms_of(argument):
    """Each way to give a flag or a place, with its fewest and its most values."""
    counts = {0: [0], 1: [1], "?": [0, 1], "*": [0, 2], "+": [1, 2]}[argument["values"]]
    for flag in argument["flags"] or [None]:
        for value in argument.get("choices", ["1"]):
            yield from ([flag] * bool(flag) + [value] * count for count in counts)


def command_lines(arguments):
    """Each form of each argument, with only what else the release required."""
    places = [a for a in arguments if not a["flags"]]
    required = [word for a in arguments if a.get("required") for word in next(forms_of(a))]
    fewest = [word for place in places for word in next(forms_of(place))]
    before = []
    for place in places:
        forms = list(forms_of(place))
        yield from ([*before, *form, *required] for form in forms)
        before += forms[-1]
    for flag in (a for a in arguments if a["flags"] and "--help" not in a["flags"]):
        yield from ([*fewest, *required, *form] for form in forms_of(flag))
        if flag["values"]:
            # A flag that no longer took a value would pass it on to a place.
            yield [*fewest, *required, "=".join(next(forms_of(flag)))]


def test_every_command_takes_its_flags_values_and_choices(project, surface):
    # The folder is looked for once the line has been accepted, and before anything is done.
    missing = project.root / "no-such-folder"
    refused = []
    for command, arguments in surface["commands"].items():
        for line in command_lines(arguments) if command else ():
            result = project.run(command, *line, "-C", missing)
            if result.code != 2 or str(missing) not in result.err or "--help" in result.err:
                refused.append((command, line, result.err))
    assert refused == []


def test_the_programs_own_flags(project, surface):
    for argument in surface["commands"][""]:
        for flag in argument["flags"]:
            line = [*PROGRAM, flag, *["."] * argument["values"], "history"]
            done = subprocess.run(line, cwd=project.root, capture_output=True)
            assert (done.returncode, bool(done.stdout)) == (0, True), flag


def test_help_and_completions_print_something(project, surface):
    for command in filter(None, surface["commands"]):
        for flag in ("-h", "--help"):
            with pytest.raises(SystemExit, match="0"):
                project.run(command, flag)
    (shells,) = (a["choices"] for a in surface["commands"]["completions"] if not a["flags"])
    for shell in shells:
        result = project.run("completions", shell)
        assert result.code == 0 and result.out.strip()


def test_the_names_of_systems_and_of_the_scans_rules(old, surface):
    projects = (old.webshop, old.cafe, old.till)
    assert set(surface["systems"]) <= {item["system"] for p in projects for item in p.json("list")}
    names = [*surface["scan_rules"], "secret", "sensitive", "invisible", "injection"]
    result = old.webshop.run(
        "remember", "Project Falcon", "--yes", *(f"--allow={n}" for n in names)
    )
    assert result.code == 0, result.err


def test_every_config_key(project, surface):
    given = surface["config"] | {"write_to": ["stratavarious", "memento", "memory-kit"]}
    configure(project, "\n".join(f"{key} = {json.dumps(value)}" for key, value in given.items()))
    keepers = [each["name"] for each in project.json("status")["systems"] if each["keeps_sessions"]]
    assert sorted(keepers) == sorted(given["write_to"])


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_the_app_starts_with_every_action_given_a_key(project, surface, theme):
    # Only the app checks these names, and it refuses before it takes the screen.
    keys = [f'{name} = "{keys}"' for name, keys in surface["actions"].items()]
    configure(project, "\n".join([f'theme = "{theme}"', "[keys]", *keys]))
    keyboard, terminal = pty.openpty()
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    with subprocess.Popen(PROGRAM, cwd=project.root, start_new_session=True, **streams) as app:
        try:
            shown = b""
            while ALTERNATE_SCREEN not in shown:
                assert b"config.toml" not in shown
                assert select.select([keyboard], [], [], PATIENCE)[0], shown
                shown += os.read(keyboard, 65536)
        finally:
            app.kill()
            os.close(keyboard)
            os.close(terminal)


def accepts(now, then):
    """Whether a schema still takes all that an earlier one took."""
    if "anyOf" in then:
        return all(accepts(now, each) for each in then["anyOf"])
    if "anyOf" in now:
        return any(accepts(each, then) for each in now["anyOf"])
    keys = now.get("properties", {})
    return (
        now["type"] == then["type"]
        and set(now.get("required", ())) <= set(then.get("required", ()))
        and ("enum" not in now or ("enum" in then and set(then["enum"]) <= set(now["enum"])))
        and ("items" not in then or accepts(now["items"], then["items"]))
        and all(k in keys and accepts(keys[k], v) for k, v in then.get("properties", {}).items())
    )


def examples_of(schema):
    """Values that between them use every key, form and choice."""
    if "anyOf" in schema:
        return [value for each in schema["anyOf"] for value in examples_of(each)]
    if schema["type"] == "array":
        return [examples_of(schema["items"])]
    if schema["type"] == "string":
        return schema.get("enum", ["Words"])
    values = {key: examples_of(inner) for key, inner in schema["properties"].items()}
    most = max(map(len, values.values()))
    return [{key: each[n % len(each)] for key, each in values.items()} for n in range(most)]


def test_the_draft_format(project, surface):
    then, now = surface["draft_schema"], project.json("draft", "--schema")
    assert accepts(now, then)
    for draft in examples_of(then):
        result = project.run("draft", "-", "--dry-run", stdin=json.dumps(draft))
        assert result.code == 0, result.err


def test_setup_installs_the_same_line_for_the_same_events_and_tools(project, surface):
    assert project.run("setup", "--yes").code == 0
    now = json.loads((project.claude / "settings.json").read_text())["hooks"]
    for event, (then,) in surface["hooks"].items():
        line = filled(then["hooks"][0]["command"], {"@PROGRAM@": shlex.quote(str(SCRIPT))})
        (group,) = (g for g in now[event] if g["hooks"][0]["command"] == line)
        tools = group.get("matcher", "")
        assert not tools or set(then.get("matcher", "").split("|")) <= set(tools.split("|"))


@pytest.mark.parametrize(
    "program", [[str(SCRIPT)], [sys.executable, "-P", "-m", "strata_tui"]], ids=["script", "module"]
)
def test_an_installed_hook_line_answers_and_never_fails(old, surface, program):
    (group,) = surface["hooks"]["SessionStart"]
    line = filled(group["hooks"][0]["command"], {"@PROGRAM@": shlex.join(program)})
    event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(old.webshop.root)})
    answered, confused = (
        subprocess.run(line, shell=True, input=given, text=True, capture_output=True)
        for given in (event, "no event")
    )
    assert (answered.returncode, confused.returncode, confused.stdout) == (0, 0, "")
    output = json.loads(answered.stdout)["hookSpecificOutput"]
    assert output["hookEventName"] == "SessionStart" and "Using npm" in output["additionalContext"]
