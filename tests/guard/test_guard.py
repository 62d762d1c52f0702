import pytest
from hook_support import bury, fire
from hypothesis import given, settings
from hypothesis import strategies as st
from support import files_under, made_up_token

from strata_tui.documents.shell import readings, split_commands
from strata_tui.errors import BadInputError
from strata_tui.guard.matching import set_off_by_command
from strata_tui.guard.triggers import propose_triggers, try_triggers
from strata_tui.model.item import Kind
from strata_tui.notes.add import propose_revival
from strata_tui.writing.writer import commit

NPM = [{"commands": [["npm", "install"]]}]


def reason(project, tool="Bash", **given):
    output = fire(project, "PreToolUse", tool_name=tool, tool_input=given)
    return output.get("hookSpecificOutput", {}).get("permissionDecisionReason", "")


@pytest.mark.parametrize(
    "line",
    [
        "npm install",
        "cd web && CI=1 npm install x",
        "sudo -u deploy env -i A=b time -p command nohup npm install &",
        "timeout -s KILL 30 nice -n 5 /usr/bin/npm   install",
        "ls; true || npm install | tee log",
        "ls\nnpm \\\n install",
        "(cd web; npm install)",
        "{ npm install; }",
        "if true; then npm install; fi",
        "for d in a b; do npm install; done",
        "case $x in a) npm install;; esac",
        "\"npm\" 'install'",
        "n\\pm install",
        'echo "$(npm install)"',
        "echo `npm install`",
        "diff <(npm install) x",
        "2>&1 >log npm install",
        "npm install>log",
        "bash -lc 'cd web && npm install'",
        "eval npm install",
        'A="b c" B=$(date) npm install',
        "bash <<'EOF'\ncd web\nnpm install\nEOF",
        "sudo sh -euo pipefail <<EOF\nnpm install\nEOF",
        "bash -s -- web <<EOF\nnpm install\nEOF",
        "env -S 'CI=1 npm install'",
        "cat <<EOF\nit's text\nEOF\nnpm install",
        "echo $((1 << 2)) ${#x} # it's fine\nnpm install",
        "echo $'a\\'b'; npm install",
        "sudo -Eu deploy npm install",
        "sudo -ulucy npm install",
        "env a.b=1 npm install",
        "bash -c -- 'npm install'",
        "setup() { npm install; }; setup",
        "cat <<EOF\nit's $(npm install)\nEOF",
        "x=$(case $y in (a|b) ls;; c) npm install;; esac)",
        "case $y in\n a) ls;;\nesac\nnpm install",
        "[[ -d a && -d b ]] && npm install",
        "grep '[[' log || npm install",
        "for ((i=0;;i++)); do npm install; done",
        "for ((i=(0);;i++)); do npm install; done",
    ],
)
def test_a_command_that_would_run_matches(line):
    assert set_off_by_command(NPM, line)


@pytest.mark.parametrize(
    "line",
    [
        "pnpm install",
        "npm installer",
        "npm test install",
        "npm; install",
        "echo npm install",
        "git commit -m 'stop using npm install'",
        'git commit -m "first; npm install\nnpm install"',
        "git commit -m \"$(cat <<'EOF'\nDon't (ever)\nnpm install\n`npm install`\nEOF\n)\"",
        "cat > x <<-EOF\n\tnpm install\n\tEOF",
        "ls # && npm install",
        "echo a \\; npm install",
        "echo '$(npm install)'",
        'echo "\\`npm install\\`"',
        "echo $(date) npm install",
        "command -v npm install",
        "steps=(npm install)",
        "cat <<< 'npm install'",
        "echo > npm install",
        "command -pv npm install",
        "sudo -l npm install",
        "bash ask.sh <<EOF\nnpm install\nEOF",
        "bash -n <<EOF\nnpm install\nEOF",
        "cat <<EOF\n  EOF\nnpm install\nEOF",
        "cat <<\\EOF\n$(npm install)\nEOF",
        "cat <<EOF\n\\$(npm install)\nEOF",
    ],
)
def test_a_mention_does_not(line):
    assert not set_off_by_command(NPM, line)


@pytest.mark.parametrize(
    "line",
    [
        "case $1 in\n  make) ls;;\n  test|make) ls;;\nesac",
        "make() { ls; }",
        "[[ -n $a && make == $b ]]",
        "echo $((make + 1))",
    ],
)
def test_a_word_in_the_shells_own_syntax_is_no_command(line):
    assert not set_off_by_command([{"commands": [["make"]]}], line)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from([*"'\"`$()<>|&;\\#\n =-", "<<", "a", "sudo ", "sh -c ", "eval "])))
def test_the_splitter_takes_any_line(pieces):
    for command in split_commands("".join(pieces)):
        assert readings(command)[0] == command


@pytest.mark.parametrize(
    "piece", ["$(", '"$(', "`", "sudo ", "<<a ", "a=b ", "eval ", "<<a\n$(", "(("]
)
def test_deep_nesting_hides_nothing_before_it(piece):
    assert set_off_by_command(NPM, "npm install; " + piece * 20_000)


def test_it_asks_with_the_reason_for_both_readers(project):
    bury(project, "npm install")

    output = fire(project, "PreToolUse", tool_name="Bash", tool_input={"command": "npm install x"})

    answer = output["hookSpecificOutput"]
    assert (answer["hookEventName"], answer["permissionDecision"]) == ("PreToolUse", "ask")
    for said in (answer["permissionDecisionReason"], answer["additionalContext"]):
        assert all(each in said for each in ("Using npm", "rewrites the lock file", "Use pnpm"))
    assert fire(project, "PreToolUse", tool_name="Bash", tool_input={"command": "ls"}) == {}


@pytest.mark.parametrize(
    ("trigger", "path", "added", "matches"),
    [
        ("src/legacy/**", "src/legacy/a/b.py", "x", True),
        ("src/legacy/", "src/legacy/b.py", "x", True),
        ("src/legacy/**", "src/legacy_two/b.py", "src/legacy/**", False),
        ("src/*.py", "src/a/b.py", "x", False),
        ("*.{lock,sum}", "web/yarn.lock", "x", True),
        ("**/code/**", "a.py", "x", False),
        ("Dockerfile", "api/Dockerfile", "x", True),
        ("app/[id]/page.tsx", "app/[id]/page.tsx", "x", True),
        ("from 'moment'", "a.ts", "import m from 'moment'", True),
        ("moment", "a.ts", "momentum", False),
        ("parseFloat(", "a.ts", "parseFloat(x)", True),
        ("from 'moment'", "notes.md", "never import from 'moment'", False),
        ("npm install", "a.ts", "// then npm install", False),
    ],
)
def test_edits_match_by_path_or_by_added_text(project, trigger, path, added, matches):
    bury(project, trigger)
    path = str(project.root / path)

    assert bool(reason(project, "Write", file_path=path, content=added)) == matches
    assert bool(reason(project, "Edit", file_path=path, old_string="", new_string=added)) == matches
    assert not reason(project, "Read", file_path=path)


def test_text_that_was_there_already_is_no_repeat(project):
    bury(project, "parseFloat(")
    path = str(project.write("a.ts", "parseFloat(a)"))

    assert not reason(
        project, "Edit", file_path=path, old_string="parseFloat(a", new_string="parseFloat(b"
    )
    assert not reason(project, "Write", file_path=path, content="parseFloat(b)")
    assert reason(project, "MultiEdit", file_path=path, edits=[{"new_string": "parseFloat(c)"}])


def test_a_pipeline_trigger_needs_all_its_commands(project):
    bury(project, "yes | rm")

    assert reason(project, command="yes please | sudo rm x")
    assert not reason(project, command="yes | head")


def test_the_list_follows_its_sources(project):
    assert not reason(project, command="npm install")
    bury(project, "npm install")
    assert reason(project, command="npm install")

    project.write(
        ".claude/rules/db.md", "# Never reset\n\nIt is shared.\n\n**Trigger:** `db reset`\n"
    )
    assert "Never reset — It is shared." in reason(project, command="db reset")

    loader = project.loader()
    commit(loader.workspace, propose_revival(loader, loader.load().of(Kind.DEAD_END)[0], "Fixed"))
    assert not reason(project, command="npm install")


def test_the_launch_folder_decides_after_a_cd(project, monkeypatch):
    bury(project, "npm install")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.worktree("side").root))
    call = {"tool_name": "Bash", "tool_input": {"command": "npm install"}}

    assert fire(project, "PreToolUse", cwd=str(project.home), **call)


def test_flagged_text_is_withheld_and_the_guard_still_asks(project):
    token = made_up_token()
    lines = f"**Why it failed:** used {token}\n**Trigger:** `deploy`\n**Trigger:** `login {token}`"
    project.write(project.graveyard, f"# Graveyard\n\n## Deploying by hand\n{lines}\n")

    assert "Why it failed: (withheld" in reason(project, command="deploy")
    assert not any(token.encode() in data for data in files_under(project.home / ".cache").values())


def test_triggers_are_added_and_tried(project):
    bury(project)
    loader = project.loader()
    (dead_end,) = loader.load().of(Kind.DEAD_END)

    commit(loader.workspace, propose_triggers(loader, dead_end, ["npm ci", "*.lock"]))

    assert project.titles("dead-end") == ["Using npm"]
    assert [t.trigger for t in try_triggers(loader, "sudo npm ci")] == ["npm ci"]
    assert "lock file" in try_triggers(loader, "web/yarn.lock")[0].message
    assert try_triggers(loader, "npm test") == []
    with pytest.raises(BadInputError, match="could never match"):
        propose_triggers(loader, dead_end, ["**"])


@pytest.mark.parametrize(
    ("result", "context_arrived", "is_told"),
    [
        ("The user doesn't want to proceed", False, True),
        ("The user doesn't want to", True, False),
        ("Installed", False, False),
    ],
)
def test_a_reason_lost_with_a_refusal_comes_once_with_the_next_prompt(
    project, result, context_arrived, is_told
):
    bury(project, "npm install")
    transcript = project.transcript("now").prompt("Add the package")
    where = {"transcript_path": str(transcript.path)}
    call = {"tool_name": "Bash", "tool_input": {"command": "npm install"}, "tool_use_id": "call-1"}
    fire(project, "PreToolUse", **call, **where)
    transcript.record("user", [{"type": "tool_result", "tool_use_id": "call-1", "content": result}])
    if context_arrived:
        transcript.raw(attachment={"type": "hook_additional_context", "toolUseID": "call-1"})

    assert ("Use pnpm" in str(fire(project, "UserPromptSubmit", **where))) == is_told
    assert fire(project, "UserPromptSubmit", **where) == {}


def test_each_trigger_quotes_its_own_rule(project):
    rules = "- Never force\n**Trigger:** `deploy --force`\n\n- Ask first\n**TRIGGER:** `deploy`\n"
    project.write("CLAUDE.md", rules)
    (match,) = try_triggers(project.loader(), "deploy")
    assert match.message.endswith("CLAUDE.md: Ask first")
