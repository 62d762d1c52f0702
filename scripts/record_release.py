"""Record what a release stores and answers, for the tests in `tests/releases/`.

    uv run --project CHECKOUT python scripts/record_release.py

It lives through some days with the checkout's program, in a scratch home, and writes
`tests/releases/COMMIT/`. A release that adds a store or a command adds it to the story here first.
"""

import argparse
import asyncio
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

import msgspec

import strata_tui

# The checkout's own test helpers fit its modules.
sys.path.extend(
    str(Path(strata_tui.__file__).parents[2] / f) for f in ("", "tests/systems", "tests")
)
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/releases"))

import stores
from recordings import SCRIPT, OldHome, git, hook, padded, placeholders, shape_of
from support import Project

from scripts.driving import press, settle
from strata_tui.cli.parser import build_parser
from strata_tui.host.config import Config
from strata_tui.scan import RULES
from strata_tui.systems.registry import KNOWN
from strata_tui.ui.actions import ACTIONS
from strata_tui.ui.app import StrataApp

CHECKOUT = Path(strata_tui.__file__).parents[2]
GIT = shutil.which("git")
SETTINGS = '{\r\n\t"model": "opus",\r\n\t"hooks": { "SessionEnd": [ ] }\r\n}'
REPEATED = [
    "Integration tests need the Redis container running",
    "Migrations lock the orders table for minutes",
    "Commit messages stay under sixty characters",
    "Screenshots belong beside their manual page",
    "Mocking the payment gateway hides timeouts",
    "Releases start from a signed changelog tag",
    "The printer driver ignores custom margins",
]
TWINS = [
    "# Pools\n\nEach worker holds ten connections, and the database allows 200.\n",
    "# Locks\n\nStock is reserved in the order of the ids, or carts deadlock.\n",
]
PLAN = "# {}\n\n## Context\nSupport does it by hand.\n\n## Approach\n{}\n"
KILLED_BEFORE_ITS_LAST_STEP = """
import os, runpy, sys
def kill(event, given):
    if event == "os.rename" and os.path.basename(given[0]) == "journal":
        os.kill(os.getpid(), 9)
sys.addaudithook(kill)
runpy.run_module("strata_tui", run_name="__main__")
"""


def april(day):
    return datetime(2025, 4, day, 9, tzinfo=UTC)


def enter(home):
    """From here on, no program finds the real home or a real client."""
    programs = home.with_name("bin")
    home.mkdir(parents=True)
    programs.mkdir()
    (programs / "git").symlink_to(GIT)
    os.environ.clear()
    os.environ.update(HOME=str(home), PATH=str(programs), TZ="UTC", GIT_CONFIG_NOSYSTEM="1")
    os.environ.update(
        CLAUDE_CONFIG_DIR=str(home / ".claude"),
        STRATA_TUI_MANAGED_DIR=str(home.with_name("managed")),
        XDG_CACHE_HOME=str(home / ".cache"),
        XDG_CONFIG_HOME=str(home / ".config"),
        XDG_STATE_HOME=str(home / ".local/state"),
        STRATA_TUI_DEBUG="1",
    )
    time.tzset()
    return home


def done(project, *arguments, stdin=""):
    result = project.run(*arguments, stdin=stdin)
    assert result.code == 0, result.err
    return result


def in_app(project, *keys):
    async def drive():
        async with StrataApp(project.loader()).run_test(size=(140, 50)) as pilot:
            await settle(pilot, lambda: pilot.app.home.view.findings is not None)
            await press(pilot, *keys)

    asyncio.run(drive())


def killed(project, *arguments):
    command = [sys.executable, "-c", KILLED_BEFORE_ITS_LAST_STEP, "-C", project.root, *arguments]
    assert subprocess.run([*command, "--yes"]).returncode == -9


def pad(transcript):
    lines = (line.rstrip() for line in transcript.path.read_text().splitlines())
    transcript.path.write_text(padded("\n".join(lines)))
    os.utime(transcript.path, (transcript.now.timestamp(),) * 2)
    return transcript


def session(project, name, day, request):
    return pad(project.transcript(name, april(day)).prompt(request).reply("That works now."))


def every_kind_of_event(project):
    question = "Where do refunds go?"
    option = {"label": "Back to the original card", "description": "Banks require it"}
    said = project.transcript("captured", april(12)).prompt("Add refunds to the cart")
    said.prompt("<command-name>/review</command-name><command-args>the voucher code</command-args>")
    said.prompt("Implement the following plan:\n" + PLAN.format("Refunds", "Use negative lines."))
    said.call("ExitPlanMode", {"plan": PLAN.format("Credit notes", "Number them per year.")})
    said.call(
        "AskUserQuestion",
        {"questions": [{"question": question, "options": [option]}]},
        toolUseResult={"answers": {question: option["label"]}},
    )
    said.run("pytest tests/test_cart.py", "FAILED test_refund - KeyError: 'currency'", 1)
    said.edit("cart.py").run("pytest tests/test_cart.py", "4 passed")
    said.call("Write", {"file_path": f"{project.root}/refunds.py"}, "File created successfully")
    said.refuse("git push --force", "Never rewrite the shared branch")
    queued = {"type": "queued_command", "prompt": "Keep the receipts in French"}
    said.raw(type="attachment", attachment=queued, timestamp=said.now.isoformat())
    said.tasks(completed=["Model the refund"], pending=["Email the customer"])
    for number, subject in enumerate(["Print credit notes", "Export refunds"], 1):
        said.call("TaskCreate", {"subject": subject}, toolUseResult={"task": {"id": str(number)}})
    said.call("TaskUpdate", {"taskId": "1", "status": "completed"})
    said.raw(type="pr-link", prNumber=7, prUrl="https://example.com/webshop/pull/7")
    said.record("user", "## Pending Tasks\n- Translate the refund page", isCompactSummary=True)
    return said.reply("Refunds now go back to the card, with a credit note.")


class Story:
    """Three projects and a worktree in one home. It keeps what each change replaced."""

    def __init__(self, home):
        self.home, self.changes, self.answers, self.digests = home, [], {}, {}
        self.webshop, self.cafe = Project(home / "code/webshop"), Project(home / "code/cafe")
        self.till = Project(home / "code/till", git=False)
        self.side = self.webshop.worktree("side")
        for project in (self.webshop, self.cafe):
            project.write(".git/info/exclude", "# Mine\n")
        self.till.write(
            home / ".config/strata-tui/config.toml", 'sensitive_terms = ["Project Falcon"]\n'
        )
        for day in (1, 2, 3):
            lines = "".join(f"- {line}\n" for line in REPEATED)
            self.till.write(self.till.vault / f"journal/2025-03-0{day}.md", lines)
        self.in_the_cafe()
        self.at_the_till()
        self.closing_the_webshop()
        self.reviewing_the_webshop()
        self.connecting_the_webshop()
        self.leaving_things_unfinished()

    def files(self):
        """All but git's own, of which only the list of private files is ours to write."""
        found = (path for path in sorted(self.home.rglob("*")) if path.is_file())
        return [p for p in found if ".git" not in p.parts or p.name == "exclude"]

    def change(self, project, *arguments, keys=(), **draft):
        def memory():
            # An undo leaves katra's empty lock file, which katra may be holding.
            own = (p for p in self.files() if not {".local", ".cache", ".lock"} & set(p.parts))
            return {p: (p.read_bytes().decode(), p.stat().st_mtime_ns) for p in own}

        before, known = memory(), len(project.json("history"))
        if keys:
            in_app(project, *keys)
        else:
            project.run(*arguments, "--yes", stdin=json.dumps(draft))
        after, history = memory(), project.json("history")
        assert len(history) == known + 1, (arguments, keys)
        replaced = {p: before.get(p) for p in before | after if before.get(p) != after.get(p)}
        self.changes.append((project.root.name, history[0]["id"], replaced))

    def in_the_cafe(self):
        cafe = self.cafe
        stores.memento(cafe)
        stores.arckit(cafe, entries=1)
        cafe.write("HANDOFF.md", "# Handoff\n\n## Next steps\n- Order more cups\n")
        # Dated past the marker, so only our state knows that it was logged.
        soon = datetime.now(UTC) + timedelta(minutes=1)
        cafe.commit("docs: list the suppliers", {"suppliers.md": "Beans\n"}, soon)
        session(cafe, "menu", 8, "Print the spring menu")
        self.change(cafe, keys=["c", '"Laminate it"', *self.promoting("5"), "ctrl+n", "y"])
        self.change(cafe, "close", "--draft", "-", **stores.DRAFT)
        self.change(cafe, "setup", "--project")

    def at_the_till(self):
        till = self.till
        till.write(".claude/memory/MEMORY.md", stores.HOT_CACHE)
        till.write("knowledge/index.md", "# Knowledge\n\n## Index\n")
        stores.katra(till)
        till.write(till.auto_memory / "drawer.md", stores.claude_note("drawer"))
        session(till, "scanner", 8, "Connect the barcode scanner")
        self.change(till, keys=["c", '"Label it all"', *self.promoting("23"), "ctrl+n", "y"])
        self.change(till, "remember", "The drawer sticks in winter")
        self.change(till, "inbox", "ignore", "drawer.md", "--reason", "Known")

    def promoting(self, choices):
        """The keys from Intentions to Security, with a choice for each of the first patterns."""
        unfold = ["G", "enter", "g"]
        chosen = [key for choice in choices for key in ("space", choice, "j")]
        return ["ctrl+n", "ctrl+n", *unfold, *chosen, "ctrl+n"]

    def closing_the_webshop(self):
        shop = self.webshop
        killed(shop, "bury", "Carrier pigeons", "--why", "They got lost")
        shop.write(shop.graveyard, "# Graveyard\n")
        assert "Both versions are in" in done(shop, "history").err
        session(shop, "ancient", 1, "Sketch the first catalogue")
        session(shop, "rounding", 8, "Fix the rounding of totals")
        self.change(shop, "close", "--draft", "-", **stores.DRAFT, sessions=["rounding"])
        session(shop, "skipped", 9, "Try a darker logo")
        session(shop, "shipping", 10, "Charge shipping by weight")
        typed = ["c", '"Weigh the parcels\nAsk about Project Falcon"']
        skip = ["tab", "G", "k", "s"]
        self.change(shop, keys=[*typed, *skip, *self.promoting("2345678"), "o", "ctrl+n", "y"])
        session(shop, "coupons", 11, "Expire old coupons")
        self.change(shop, "close")
        session(shop, "late", 5, "Rename the billing module")
        self.change(shop, "close", "--session", "late", "--next", "Tell the accountant")
        self.change(shop, "remember", "Staging resets on Mondays")
        why = ["--why", "It rewrites the lock file", "--instead", "Use pnpm"]
        more = ["--context", "Installing", "--retry-when", "npm 12", "--trigger", "npm install"]
        self.change(shop, "bury", "Using npm", *why, *more)
        done(shop, "remember", "The moon is cheese", "--yes")
        done(shop, "undo", "--yes")

    def reviewing_the_webshop(self):
        shop = self.webshop
        names = ("deleted", "ignored", "resolved", "changed")

        def note(name, body):
            shop.write(shop.auto_memory / f"{name}.md", stores.claude_note(name, body=body))

        for name in names:
            note(name, f"The first text of {name}.")
        rows = [f"- [{name}]({name}.md) — One line\n" for name in names]
        shop.write(shop.auto_memory / "MEMORY.md", "".join(rows))
        self.change(shop, "inbox", "ignore", "ignored.md", "--reason", "Trivia")
        self.change(shop, "inbox", "resolve", "resolved.md", "changed.md")
        note("ignored", "A second text.")
        note("changed", "A second text.")
        (shop.auto_memory / "deleted.md").unlink()
        shop.write(shop.auto_memory / "MEMORY.md", "".join(rows[1:]))
        done(shop, "inbox")

        rule = "- Run the whole suite of tests before every push to the shared branch\n"
        shop.write("CLAUDE.md", f"@missing.md\n\n{rule}")
        shop.write("CLAUDE.local.md", f"@absent.md\n\n{rule}")
        (finding,) = (f for f in shop.json("audit") if "missing.md" in f["message"])
        done(shop, "audit", "--dismiss", finding["id"])
        said = "\0".join([finding["check"], finding["path"], finding["message"], "0"])
        assert hashlib.sha256(said.encode()).hexdigest().startswith(finding["id"])
        self.digests["@DISMISSED@"] = [len(finding["id"]), said]

        for name, line in zip(("pools", "locks"), TWINS, strict=True):
            for path in (f"{name}.md", f"{name}-again.md"):
                shop.write(shop.vault / path, stores.VAULT_NOTE.split("# Rates")[0] + line)
        twins = shop.json("audit", "--check", "duplicate")
        self.change(shop, "audit", "--apply", next(f["id"] for f in twins if "pools" in f["path"]))

        said = [session(shop, f"said{d}", d, "No, never use tabs in templates") for d in (2, 3, 4)]
        done(shop, "patterns")
        for transcript in said:
            transcript.path.unlink()

    def connecting_the_webshop(self):
        shop = self.webshop
        shop.write(shop.claude / "settings.json", SETTINGS)
        self.answers["settings"] = SETTINGS
        self.change(shop, "setup")
        captured = every_kind_of_event(shop)
        for event in ("PreCompact", "SessionEnd"):
            hook(shop, event, session_id=captured.id, transcript_path=str(captured.path))
        captured.path.unlink()
        said = session(shop, "open", 14, "Speed up the search page")
        about = {"session_id": said.id, "transcript_path": str(said.path)}
        hook(shop, "UserPromptSubmit", **about)
        call = {"tool_name": "Bash", "tool_input": {"command": "npm install"}}
        hook(shop, "PreToolUse", **about, **call, tool_use_id="tool-open-2")
        pad(said.refuse("npm install", "").edit("search.py"))
        shop.run("hook", stdin="no event")

    def leaving_things_unfinished(self):
        shop = self.webshop
        typed = ["c", '"Half a thought"', "tab", "space"]
        in_app(shop, *typed, "ctrl+n", "e", '" for phones"', "ctrl+n", "G", "space", "q")
        session(self.side, "support", 13, "Write to support")
        draft = stores.DRAFT | {"id": "support", "goal": "Tell support", "sessions": ["support"]}
        done(self.side, "draft", "-", stdin=json.dumps(draft))
        self.answers["waiting"] = self.side.json("close", "--dry-run")["draft"]
        self.answers["captured"] = shop.json("close", "--session", "captured", "--dry-run")["draft"]
        done(shop, "pause")
        self.answers["in_a_past_pause"] = datetime.now(UTC).isoformat()
        done(shop, "resume")
        done(shop, "pause")
        # An answer is stored only once its sources have been still for a moment.
        time.sleep(0.1)
        hook(shop, "SessionStart")
        done(shop, "search", "refunds")
        self.answers["hooks"] = shop.json("status")["hooks"]
        for project in (shop, self.cafe, self.till):
            keys = ("kind", "system", "title", "date", "category", "tags", "retired")
            self.answers[project.root.name] = {
                "items": [[item[key] for key in keys] for item in project.json("list")],
                "history": project.json("history"),
                "next_steps": project.json("status")["next_steps"],
            }
        self.answers["graveyard"] = shop.graveyard.read_text()
        killed(shop, "bury", "Polling", "--why", "It is slow")

    def as_json(self):
        """Each text is kept once, as the history repeats most of them."""
        texts, files, databases = {}, {}, []
        answers = placeholders(self.home, {})["@ANSWERS@"]

        def kept(text):
            return texts.setdefault(text, f"t{len(texts)}")

        for path in self.files():
            name, status = str(path.relative_to(self.home)), path.stat()
            if path.suffix == ".sqlite":
                databases.append(name)
            # One folder's answers stand for all: they are long and alike.
            elif not name.startswith(".cache/strata-tui/hooks/") or answers in name:
                text = path.read_bytes().decode()
                text = re.sub(" +\n", "\n", text) if path.suffix == ".jsonl" else text
                files[name] = [kept(text), f"{status.st_mode & 0o777:o}", status.st_mtime_ns]
        changes = [
            {
                "in": project,
                "id": key,
                "before": {str(p): old and [kept(old[0]), old[1]] for p, old in replaced.items()},
            }
            for project, key, replaced in self.changes
        ]
        value = {
            "git": {p.root.name: p.git("fast-export", "--all") for p in (self.webshop, self.cafe)},
            "files": files,
            "databases": databases,
            "changes": changes,
            "answers": self.answers,
            "texts": {key: text for text, key in texts.items()},
        }
        text, number = json.dumps(value), count(1)
        for path in sorted(self.home.rglob("*")):
            for length in (20, 12):
                if hashlib.sha256(bytes(path)).hexdigest()[:length] in text:
                    self.digests[f"@KEY{next(number)}@"] = [length, str(path)]
                    break
        return self.anywhere({"digests": self.digests, **value})

    def anywhere(self, value):
        """The same, with placeholders for all that belongs to this machine."""
        # Only the stamps in the hooks' answers name the checkout and the folders above the home.
        values = placeholders(self.home, self.digests) | {"@CHECKOUT@": str(CHECKOUT)}
        text = json.dumps(value)
        for name, actual in values.items():
            text = text.replace(actual, name)
        for above in self.home.parents[1:-1]:
            text = text.replace(f'"{above}/', '"@FAR_ABOVE_HOME@/')
        return json.loads(text)


def runs():
    """Command lines and events, each for a fresh copy of the recorded home."""
    draft = json.dumps(stores.DRAFT | {"id": "again", "sessions": ["open"]})
    note = {"title": "Cents", "tags": ["money"], "supersedes": "Float totals drift"}
    dead_end = {"text": "Floats", "why": "Drift", "triggers": ["float("]}
    blocked = json.dumps({"goal": "Project Falcon", "notes": [note], "dead_ends": [dead_end]})
    lines = {
        "audit": "",
        "audit --check secret": "",
        "audit --dismissed": "",
        "audit --undismiss @DISMISSED@": "",
        "audit --fix --dry-run": "",
        "bury Faxes --why Slow --yes": "",
        "bury 'Project Falcon' --why Slow --yes": "",
        "close --draft - --yes": draft,
        "close --draft - --dry-run": blocked,
        "close --session open --distill --dry-run": "",
        "context": "",
        "context --brief": "",
        "draft -": json.dumps({"goal": "Project Falcon", "sessions": ["open"]}),
        "draft --dry-run -": "no Draft",
        "history": "",
        "history --purge --yes": "",
        "inbox --diff --reviewed": "",
        "inbox restore deleted.md --yes": "",
        "list --all": "",
        "patterns": "",
        "pause": "",
        "remember 'Tea is free' --yes": "",
        "remember 'Project Falcon' --yes": "",
        "remember 'No terminal to ask on'": "",
        "remember 'Tea is free' --yes --read-only": "",
        "resume": "",
        "scan -": "Project Falcon",
        "search totals": "",
        "setup --remove --yes": "",
        "status": "",
        "undo 999 --yes": "",
    }
    for line, stdin in lines.items():
        yield {"in": "webshop", "arguments": shlex.split(line)} | (
            {"stdin": stdin} if stdin else {}
        )
    troubled = {
        ".strataignore": "disable\n",
        ".claude/settings.json": '{"disableAllHooks": true}',
        "@HOME@/.claude/projects/@DASHED_HOME@-code-webshop/memory/MEMORY.md": "-\n" * 201,
    }
    for command in ("status", "context", "resume"):
        yield {"in": "side", "files": troubled, "arguments": [command]}
    strict = {"@HOME@/.config/strata-tui/config.toml": 'sensitive_terms = ["Claude", "first"]'}
    strict |= {"@HOME@/.claude/skills/strata/SKILL.md": "Installed by `strata-tui setup`"}
    for line in ("setup --yes", "inbox restore deleted.md --yes"):
        yield {"in": "webshop", "files": strict, "arguments": line.split()}
    yield {"in": "cafe", "arguments": ["undo", "--yes"]}
    yield {"in": "side", "event": {"event": "SessionStart"}}
    transcript = "@HOME@/.claude/projects/@DASHED_HOME@-code-webshop/open.jsonl"
    about = {"session_id": "open", "transcript_path": transcript}
    for event in (
        {"event": "SessionStart"},
        {"event": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "npm install"}},
        {"event": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}},
        *({"event": name, **about} for name in ("UserPromptSubmit", "PreCompact", "SessionEnd")),
        {"event": "NoSuchEvent"},
    ):
        yield {"in": "webshop", "event": event}


def arguments_of(parser):
    """For each flag and place: its spellings, its number of values, and its choices."""
    return [
        {
            "flags": action.option_strings,
            "values": 1 if action.nargs is None else action.nargs,
            **({"choices": list(action.choices)} if action.choices else {}),
            **({"required": True} if action.required and action.option_strings else {}),
        }
        for action in parser._actions
        if not isinstance(action, argparse._SubParsersAction)
    ]


def surface(release, scratch):
    played = []
    for number, run in enumerate(runs()):
        result = OldHome(release, enter(scratch / str(number) / "home")).play(run)
        shape = shape_of(result.json) if result.out else {}
        types = {path: " ".join(sorted(names)) for path, names in shape.items()}
        played.append({**run, "code": result.code, "json": types})
    project = Project(enter(scratch / "new/home") / "project", git=False)
    done(project, "setup", "--yes")
    settings = (project.claude / "settings.json").read_text().replace(str(SCRIPT), "@PROGRAM@")
    parser = build_parser()
    (commands,) = (a.choices for a in parser._actions if isinstance(a, argparse._SubParsersAction))
    return {
        "commands": {name: arguments_of(own) for name, own in {"": parser, **commands}.items()},
        "config": msgspec.to_builtins(Config()),
        "actions": {name: action.keys for name, action in ACTIONS.items()},
        "systems": [system.name for system in KNOWN],
        "scan_rules": sorted(RULES),
        "draft_schema": project.json("draft", "--schema"),
        "hooks": json.loads(settings)["hooks"],
        "runs": played,
    }


def save(path, value):
    """One line for each file, text or run."""

    def lines(value, depth):
        if depth == 2 or not value or not isinstance(value, dict | list):
            return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        if isinstance(value, list):
            return "[\n" + ",\n".join(lines(each, depth + 1) for each in value) + "\n]"
        rows = (f"{json.dumps(key)}: {lines(each, depth + 1)}" for key, each in value.items())
        return "{\n" + ",\n".join(rows) + "\n}"

    path.parent.mkdir(exist_ok=True)
    path.write_text(lines(value, 0) + "\n", encoding="utf-8")


def main():
    if git(CHECKOUT, "status", "--porcelain", "src"):
        sys.exit(f"{CHECKOUT} has changes in src/, so it is no release")
    commit = git(CHECKOUT, "rev-parse", "--short=7", "HEAD").strip()
    release = Path(__file__).resolve().parents[1] / "tests/releases" / commit
    if release.exists():
        sys.exit(f"{release} exists, and a recording is never replaced")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        save(release / "home.json", Story(enter(scratch / "home")).as_json())
        save(release / "surface.json", surface(release, scratch))
    print(release)


if __name__ == "__main__":
    main()
