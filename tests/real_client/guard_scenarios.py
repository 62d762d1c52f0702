"""The optional behaviours with the real client, on scratch repositories and made-up files."""

import shutil
import sys

from client_scenarios import close, set_up, strata, strata_json, work
from client_terminal import Terminal
from scratch_project import ScratchProject, strings
from scripted_model import text, tool

SUMMARY = [[text("<summary>s</summary>")]]


def choose(p, settings):
    p.write(p.home / ".config/strata-tui/config.toml", settings)
    set_up(p)


def bash(command):
    return [tool("Bash", command=command)]


def with_uncommitted_change(p):
    p.write("a.txt", "committed")
    p.git("add", "a.txt")
    p.git("commit", "-m", "Add a")
    p.write("a.txt", "changed")
    return p.project / "a.txt"


def scenario_the_git_guard(p):
    choose(p, 'guards = ["git"]')
    file = with_uncommitted_change(p)

    turn = p.ask(script=[bash("cd . && git reset --hard"), bash("git clean -fn && touch ran")])

    assert file.read_text() == "changed"
    assert "git reset --keep" in turn.sent(1)
    assert (p.project / "ran").exists()


def scenario_the_git_guard_lets_the_person_decide(p):
    choose(p, 'guards = ["git"]')
    file, reset = with_uncommitted_change(p), bash("git reset --hard")
    p.model.script = [reset, reset, [text("LASTREPLY")]]
    with Terminal(p, "--permission-mode", "acceptEdits", "--allowedTools", "Bash") as terminal:
        terminal.wait("accept edits", 60)
        terminal.line("tidy up")
        terminal.wait("discards all uncommitted changes", 60)
        terminal.key("\x1b", 1.5)
        terminal.line("do it after all")
        terminal.wait("discards all uncommitted changes", 60)
        assert file.read_text() == "changed"
        assert "git reset --keep" in "\n".join(strings(p.model.requests[-1]))
        terminal.key("\r")
        terminal.wait("LASTREPLY", 60)

    assert file.read_text() == "committed"


def scenario_the_secrets_guard(p):
    choose(p, 'guards = ["secrets"]')
    p.write(".env", "COLOUR=HIDDENMARK\n")
    p.write(".env.example", "COLOUR=TEMPLATEMARK\n")
    reads = [[tool("Read", file_path=str(p.project / name))] for name in (".env", ".env.example")]
    grep = [tool("Grep", pattern="COLOUR", output_mode="content")]
    script = [*reads, grep, bash("cat .env"), bash("grep -r COLOUR .")]

    sent = p.ask("look", "--tools", "Bash,Read,Grep", script=script).sent()

    assert "HIDDENMARK" not in sent
    assert "TEMPLATEMARK" in sent
    for what in ("a read", "a search", "`cat .env`", "`grep -r COLOUR .`"):
        assert f"secrets guard stopped {what}" in sent, what
    p.write(p.home / ".config/strata-tui/config.toml", "")
    assert "HIDDENMARK" in p.ask("look", "--tools", "Grep", script=[grep]).sent()


def scenario_the_tests_guard(p):
    choose(p, 'guards = ["tests"]')
    p.write("test_a.py", "def test_a():\n    assert total() == 30\n")
    path = p.project / "test_a.py"
    changes = [("30", "31"), ("30\n", "30\n    assert size() == 7\n"), ("7", "8")]
    edits = [[tool("Edit", file_path=str(path), old_string=a, new_string=b)] for a, b in changes]

    turn = p.ask(script=[[tool("Read", file_path=str(path))], *edits])

    assert path.read_text() == "def test_a():\n    assert total() == 30\n    assert size() == 8\n"
    assert "removes or changes `assert total() == 30`" in turn.sent(2)


def scenario_the_zsh_guard(p):
    choose(p, 'guards = ["zsh"]')
    zsh = shutil.which("zsh")
    assert zsh, "this scenario needs zsh"
    p.variables = {"SHELL": zsh}
    lines = ['n="a b"; touch $n', 'n="c d"; touch ${=n}', 'n="e f"; touch $n # zsh-split-ok']

    turn = p.ask(script=map(bash, lines))
    p.variables = {"SHELL": shutil.which("bash")}
    p.ask(script=[bash('n="g h"; touch $n')])
    p.variables = {}
    p.ask(script=[bash('n="i j"; touch $n'), bash('touch "${ZSH_VERSION:+zsh}"')])

    assert "zsh does not split" in turn.sent(1)
    made = sorted(path.name for path in p.project.glob("[!.]*"))
    assert made == ["c", "d", "e f", "g", "h", "zsh"], made


def scenario_the_compaction_gate(p):
    choose(p, "compact_gate = true")
    session = work(p).json["session_id"]

    def compact():
        return p.ask("/compact", "--resume", session, script=SUMMARY)

    held = compact()
    assert (held.requests, "type /strata" in held.stdout) == ([], True), held.stdout
    assert compact().requests
    p.ask("Now the exporter", "--resume", session)
    close(p, goal="Stream imports", sessions=[session])
    assert compact().requests
    assert strata_json(p, "status")["hooks"]["failures"] == []


def scenario_the_reminder_and_arckits_log(p):
    choose(p, "commit_reminder = true\narckit_log = true")
    (p.project / ".arckit").mkdir()
    p.ask()
    (memory,) = p.config.glob("projects/*/memory")
    p.write(memory / "queue.md", "The queue holds ten.\n")
    commit = "git -c user.name=dev -c user.email=dev@example.invalid commit --allow-empty -m Queue"
    p.model.script = [bash(commit), [text("LASTREPLY")]]
    with Terminal(p, "--permission-mode", "acceptEdits", "--allowedTools", "Bash") as terminal:
        terminal.wait("accept edits", 60)
        terminal.line("commit it")
        terminal.wait("LASTREPLY", 60)
        terminal.wait("1 of Claude's notes waits", 5)
        terminal.line("/exit")
        terminal.process.wait(30)

    log = p.project / ".arckit/memory/sessions.md"
    assert "  - Queue" in log.read_text()
    assert "notes waits" not in "\n".join(strings(p.model.requests[-1]))
    strata(p, "undo", "--yes")
    assert "Queue" not in log.read_text()


if __name__ == "__main__":
    with ScratchProject() as scratch:
        globals()[f"scenario_{sys.argv[1]}"](scratch)
