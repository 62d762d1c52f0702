"""Each job yields rows of the table: ours, its floor and its peer, taken in turns."""

import json
import statistics
import sys
from dataclasses import dataclass
from functools import partial
from itertools import count

from benchmarks.machines import NEXT_STEP, STRATA
from benchmarks.processes import Terminal, first_screen, run

_EMPTY_APP = (
    "from textual.app import App\nfrom textual.widgets import Static\n"
    "class Empty(App):\n    def compose(self):\n        yield Static('Ready')\nEmpty().run()"
)
_READ_NOTES = (
    "import sys, pathlib\nfor path in pathlib.Path(sys.argv[1]).rglob('*.md'):\n"
    "    sys.argv[2] in path.read_text()"
)
_LOAD_LINES = "import sys, json\nfor line in open(sys.argv[1], 'rb'):\n    json.loads(line)"
_TURNS_IN_A_MEGABYTE = 40


@dataclass
class Bench:
    """`scratch` makes a new Machine, and `peer` gives a peer's program."""

    scratch: object
    peer: object
    rounds: int
    # The command line's options, which name any real inputs.
    inputs: object

    def compare(self, job, ours, floor, peer_name="", peer=None, rounds=None):
        """Medians of alternating runs, after one run of each to warm the disk cache."""
        measures = [measure for measure in (ours, floor, peer) if measure]
        for measure in measures if rounds is None else ():
            measure()
        runs = [[measure() for measure in measures] for _ in range(rounds or self.rounds)]
        own, base, *other = (
            statistics.median(c.seconds for c in costs) for costs in zip(*runs, strict=True)
        )
        memory = max(costs[0].megabytes for costs in runs)
        result = f"{own * 1000:,.0f} ms, {own / base:.1f}×" + f", {memory:.0f} MB" * bool(memory)
        return (
            job,
            result,
            f"{base * 1000:,.0f} ms",
            f"{peer_name} {other[0] / base:.1f}×" if other else "",
        )


def cold(machine, measure):
    def measure_cold():
        machine.forget_cache()
        return measure()

    return measure_cold


def opening(bench, machine):
    machine = bench.scratch().with_vault(machine.notes).close().with_history(1_000).indexed()
    ours = partial(first_screen, [STRATA], machine, NEXT_STEP)
    floor = partial(first_screen, [sys.executable, "-c", _EMPTY_APP], machine, "Ready")
    peer = partial(first_screen, [bench.peer("frogmouth"), "STRATA.md"], machine, "Tidy up")
    yield bench.compare("First screen, 1,000 sessions indexed", ours, floor, "frogmouth", peer)
    yield bench.compare("First screen, cold cache", cold(machine, ours), floor)
    findings = partial(first_screen, [STRATA], machine, "lines of 200")
    if machine.notes > 1_000:
        yield bench.compare("First findings on screen, cold cache", cold(machine, findings), floor)


def reading(bench, machine):
    twin = bench.scratch().with_notes_of(machine)
    loop = partial(run, [sys.executable, "-c", _READ_NOTES, machine.vault, machine.query], machine)
    logbook = [bench.peer("claude-logbook"), "--memory"]
    search = partial(run, [STRATA, "search", "--all", machine.query], machine)
    audit = partial(run, [STRATA, "audit", "--all"], machine)
    secrets = [
        bench.peer("detect-secrets"),
        "-C",
        machine.vault,
        "scan",
        "--all-files",
        "--no-verify",
    ]
    yield bench.compare(
        "`audit`, cold",
        cold(machine, audit),
        loop,
        "detect-secrets",
        partial(run, secrets, machine),
        rounds=1,
    )
    yield bench.compare(
        "`audit`, warm", audit, loop, "claude-logbook", partial(run, [*logbook, "--check"], twin)
    )
    yield bench.compare(
        "`search`, warm",
        search,
        loop,
        "claude-logbook",
        partial(run, [*logbook, machine.query], twin),
    )


def hooks(bench, machine):
    """The vault's notes are of many projects. Here all of them are this one's, for recall."""
    machine = bench.scratch().with_notes_of(machine).close()
    run([STRATA, "recall", machine.request], machine)
    floor = partial(run, [sys.executable, "-c", "import json"], machine)
    sessions = count()
    events = {
        "Guard hook": {
            "hook_event_name": "PreToolUse",
            "tool_name": "Bash",
            "tool_input": {"command": "cd web && pytest -q"},
        },
        "Guard hook, at an edit": {
            "hook_event_name": "PreToolUse",
            "tool_name": "Edit",
            "tool_input": {"file_path": str(machine.project / "web/unknown.py")},
        },
        "Recall at a prompt": {"hook_event_name": "UserPromptSubmit", "prompt": machine.request},
        "Recall at a prompt, silent": {
            "hook_event_name": "UserPromptSubmit",
            "prompt": "Could you make the footer a little less gloomy on phones, and then commit?",
        },
        "Recall at a failure": {
            "hook_event_name": "PostToolUseFailure",
            "error": "Exit code 1\n" + "collecting tests\n" * 200 + f"error: {machine.request}",
        },
        "Recall at a file": {
            "hook_event_name": "PreToolUse",
            "tool_name": "Read",
            "tool_input": {"file_path": str(machine.project / "billing/totals.py")},
        },
        "Recall at a subagent's start": {"hook_event_name": "SubagentStart", "agent_id": "a"},
        "SessionStart hook": {"hook_event_name": "SessionStart", "source": "startup"},
    }
    for job, event in events.items():

        def ours(event=event):
            """In a new session each time, or recall would have told all already."""
            common = {"session_id": f"s{next(sessions)}", "cwd": str(machine.project)}
            return run([STRATA, "hook"], machine, json.dumps(common | event))

        ours()
        yield bench.compare(job, ours, floor, rounds=bench.rounds * 5)

    def after_a_change():
        handoff, step = machine.project / "STRATA.md", f"- Step {next(sessions)}\n- {NEXT_STEP}"
        handoff.write_text(handoff.read_text().replace(f"- {NEXT_STEP}", step))
        return ours()

    yield bench.compare("SessionStart hook, after an outside edit", after_a_change, floor)


def slowest_twentieth(seconds):
    return f"{statistics.quantiles(seconds, n=20)[-1] * 1000:.0f} ms"


def living(bench, machine):
    transcript = machine.session("growing", 40)
    with Terminal([STRATA], machine) as app:
        app.wait_for(NEXT_STEP)
        app.rest()
        for key in "2l":
            app.press(key)
        yield (
            "Key to repaint, 95th percentile",
            slowest_twentieth([app.press(key, 0.1) for key in ("j" * 25 + "k" * 25) * 2]),
            "",
            "",
        )
        app.press("/")
        app.rest()
        typed = f"{machine.query} cache timeout" + "\x7f" * (len(machine.query) + 14)
        yield (
            "Search keystroke, 95th percentile",
            slowest_twentieth([app.press(key, 0.15) for key in typed * 2]),
            "",
            "",
        )
        app.press("\x1b")
        app.rest()
        used, seconds = app.processor_seconds(), 45
        for _ in range(seconds):
            transcript.run("pytest -q", "12 passed")
            app.drain(1)
        share = (app.processor_seconds() - used) / seconds
        yield (
            "Idle while a transcript grows",
            f"{share:.1%} of a core, {app.megabytes():.0f} MB",
            "",
            "",
        )


def reloading(bench):
    machine = bench.scratch().with_vault(100).close()
    with Terminal([STRATA], machine) as app:
        app.wait_for(NEXT_STEP)
        app.rest()
        text, sizes = (machine.project / "STRATA.md").read_text(), {}
        for number in range(1, 3101):
            (machine.project / "STRATA.md").write_text(text.replace(NEXT_STEP, f"Round {number}."))
            app.wait_for(f"Round {number}.")
            sizes[number] = app.megabytes()
    held = ", ".join(f"{sizes[number]:.1f}" for number in range(100, 3101, 1000))
    yield "Memory at every 1,000th reload, at 100 notes", f"{held} MB", "", ""


def drafting(bench):
    for megabytes in (10, 100):
        machine = bench.scratch()
        path = machine.session("large", megabytes * _TURNS_IN_A_MEGABYTE).path
        ours = cold(machine, partial(run, [STRATA, "close", "--dry-run", "--json"], machine))
        floor = partial(run, [sys.executable, "-c", _LOAD_LINES, path], machine)
        peer = partial(run, [bench.peer("claude-logbook"), "--no-cache"], machine)
        yield bench.compare(
            f"Draft from {path.stat().st_size / 1e6:.0f} MB", ours, floor, "claude-logbook", peer
        )


def many_sessions(bench):
    machines = {size: bench.scratch().close().with_history(size) for size in (10, 100, 1000)}
    few = machines.pop(10)
    for size, machine in machines.items():
        ours, floor = (partial(first_screen, [STRATA], m, NEXT_STEP) for m in (machine, few))
        yield bench.compare(
            f"First screen, {size:,} transcripts against 10", cold(machine, ours), floor
        )
        ours, floor = (partial(run, [STRATA, "status"], m) for m in (machine, few))
        yield bench.compare(f"`status`, {size:,} transcripts against 10", ours, floor)


FOR_EACH_VAULT = (opening, reading, hooks, living)
ONCE = (drafting, many_sessions, reloading)
