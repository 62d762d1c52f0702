"""An open step stays open until someone finishes or drops it, and then it stays closed.

`STRATA_TUI_EXAMPLES=10` runs ten times as many examples, from a random seed.
"""

import os
import shutil
import subprocess
import tempfile
from copy import deepcopy
from datetime import UTC, datetime, timedelta, timezone
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from msgspec.structs import replace

from strata_tui.close import steps
from strata_tui.close.choices import Request, StepChoice
from strata_tui.demo.transcript import Transcript
from strata_tui.host.workspace import open_workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft import Draft, Entry, Part
from strata_tui.sessions.overview import read_overview
from strata_tui.writing.undo import propose_undo
from strata_tui.writing.writer import commit

SCALE = int(os.environ.get("STRATA_TUI_EXAMPLES", "1"))
NOON = datetime(2026, 3, 10, 12, tzinfo=UTC)
# Where each system's records are, and so what the person syncs.
SYNCED = {
    "stratavarious": ".claude/workspace/stratavarious",
    "memento": "shop/.claude",
    "memory-kit": "shop/context",
}
machines, picks = st.integers(0, 1), st.integers(0, 9)
MAIN, SIDE = "shop", "side"


class Computer:
    """A home with a project, a clock of its own, and what must and must not be open there."""

    def __init__(self, home, system, remote):
        self.home, self.now, self.synced = home, NOON, home / SYNCED[system]
        self.environ = {"HOME": str(home), "PATH": os.environ["PATH"]}
        self.write(".config/strata-tui/config.toml", f'write_to = ["{system}"]')
        self.write(".gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
        self.git(home, "init", "-qb", "main", MAIN)
        self.git(home / MAIN, "commit", "-qm", "Start", "--allow-empty")
        self.synced.mkdir(parents=True)
        self.store = "--git-dir", home / "sync.git", "--work-tree", self.synced
        self.git(home, "clone", "-q", "--bare", remote, "sync.git")
        self.write("sync.git/info/attributes", "* merge=union")
        self.open, self.ended, self.recorded = {MAIN: set()}, {MAIN: set()}, set()

    def write(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)

    def git(self, folder, *arguments):
        subprocess.run(["git", *arguments], cwd=folder, env=self.environ, check=True)

    def loader(self, place):
        workspace = open_workspace(self.home / place, self.environ)
        return MemoryLoader(replace(workspace, now=lambda: self.now))

    def shown(self, place):
        loader = self.loader(place)
        return {step.text for step in read_overview(loader, loader.load(), False).steps}

    def sync(self):
        self.synced.mkdir(exist_ok=True)
        for command in (
            "add -A",
            "commit -qm Memory --allow-empty",
            "pull -q --no-rebase --no-edit origin main",
            "push -q origin main",
        ):
            self.git(self.synced, *self.store, *command.split())


class TwoComputers(RuleBasedStateMachine):
    def __init__(self, system):
        super().__init__()
        self.root = Path(tempfile.mkdtemp(dir=Path.home()))
        for command in ("init -qb main", "-c user.name=a -c user.email=a@b commit -qm a --allow-empty",
                        "config receive.denyCurrentBranch ignore"):  # fmt: skip
            subprocess.run(["git", *command.split()], cwd=self.root, check=True)
        self.computers = [Computer(self.root / name, system, self.root) for name in "ab"]
        self.numbers, self.undoable, self.ended_anywhere = count(), [], set()
        self.has_synced = False

    def teardown(self):
        shutil.rmtree(self.root)

    @rule(machine=machines, days=st.sampled_from([-400, -1, 0, 1, 400]), zone=st.integers(-11, 14))
    def set_the_clock(self, machine, days, zone):
        moment = NOON + timedelta(days=days)
        self.computers[machine].now = moment.astimezone(timezone(timedelta(hours=zone)))

    @rule(
        machine=machines,
        in_worktree=st.booleans(),
        # With no session only the steps change. An old one makes the close late.
        session_days=st.sampled_from([None, 0, 0, -3, -30, 365]),
        added=st.integers(0, 2),
        endings=st.lists(st.tuples(picks, st.sampled_from(StepChoice)), max_size=2),
        again=st.none() | picks,
    )
    def close(self, machine, in_worktree, session_days, added, endings, again):
        computer, number = self.computers[machine], next(self.numbers)
        place = SIDE if in_worktree else MAIN
        if place not in computer.open:
            computer.git(computer.home / MAIN, "worktree", "add", "-q", "--detach", f"../{SIDE}")
            computer.open[place], computer.ended[place] = set(), set()
        before = deepcopy((computer.open, computer.ended, computer.recorded, self.ended_anywhere))
        new = [f"Step {number}.{n}" for n in range(added)]
        if again is not None and (ended := sorted(computer.ended[place] - computer.shown(place))):
            new.append(ended[again % len(ended)])
        draft = Draft()
        if session_days is not None:
            start = computer.now + timedelta(days=session_days, hours=-1)
            talk = Transcript(computer.home / ".claude", computer.home / place, f"s{number}", start)
            talk.prompt("Do the work").reply("Done.")
            draft = Draft("work", [talk.id], [Entry(Part.GOAL, f"Goal {number}")])
        close = steps.begin(computer.loader(place), Request(draft, next_steps=new))
        for pick, choice in endings if close.carried else ():
            close.carried[pick % len(close.carried)].choice = choice
        ended = {each.entry.text for each in close.carried if each.choice is not StepChoice.KEEP}
        if commit(close.loader.workspace, steps.review(close).proposal).id:
            self.undoable.append((computer, place, before))
        computer.open[place] = computer.open[place] - ended | set(new)
        computer.ended[place] = (computer.ended[place] | ended) - set(new)
        self.ended_anywhere |= ended
        if place == MAIN and session_days is not None:
            computer.recorded |= set(new)

    @precondition(lambda self: self.undoable)
    @rule()
    def undo(self):
        computer, place, before = self.undoable.pop()
        workspace = computer.loader(place).workspace
        commit(workspace, propose_undo(workspace))
        opened, ended, computer.recorded, self.ended_anywhere = before
        for name in computer.open:
            computer.open[name], computer.ended[name] = (
                opened.get(name, set()),
                ended.get(name, set()),
            )

    @rule(machine=machines)
    def remove_the_worktree(self, machine):
        computer = self.computers[machine]
        if SIDE in computer.open:
            computer.git(computer.home / MAIN, "worktree", "remove", "--force", f"../{SIDE}")
            steps_left = computer.open.pop(SIDE)
            computer.open[MAIN] |= steps_left
            computer.ended[MAIN] = (computer.ended[MAIN] | computer.ended.pop(SIDE)) - steps_left
            self.undoable.clear()

    @rule()
    def sync(self):
        for computer in (*self.computers, self.computers[0]):
            computer.sync()
        for computer, other in (self.computers, self.computers[::-1]):
            computer.open[MAIN] = (computer.open[MAIN] | other.recorded) - self.ended_anywhere
            computer.open.get(SIDE, set()).difference_update(self.ended_anywhere)
        self.undoable.clear()
        self.has_synced = True

    @invariant()
    def open_steps_are_shown(self):
        for computer in self.computers:
            for place, wanted in computer.open.items():
                shown = computer.shown(place)
                assert wanted <= shown
                # Where two machines disagree, the step stays.
                assert self.has_synced or not shown & computer.ended[place]


@pytest.mark.parametrize("system", SYNCED)
def test_over_closes_late_closes_clocks_worktrees_a_second_machine_and_undo(system):
    run_state_machine_as_test(
        lambda: TwoComputers(system),
        settings=settings(
            settings.default,
            max_examples=12 * SCALE,
            derandomize=SCALE == 1,
            stateful_step_count=16,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
