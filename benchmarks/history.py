"""Searching sessions, beside fast-resume: how fast, and how often the right one is found."""

import json
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from functools import partial

from benchmarks.jobs import cold, slowest_twentieth
from benchmarks.machines import STRATA
from benchmarks.processes import Terminal, run
from strata_tui.demo.transcript import Transcript
from strata_tui.host.workspace import open_workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.search.searcher import Searcher

FAST_RESUME = ("fast-resume==2.14.0", "fr")
_LOAD_ALL = (
    "import sys, json, glob\nfor name in glob.glob(sys.argv[1] + '/*.jsonl'):\n"
    "    for line in open(name, 'rb'):\n"
    "        try: json.loads(line)\n        except ValueError: pass"
)
_QUERIES = {
    "keywords": "importer large files commit",
    "a question": "Why did the tests fail after we changed how the files are read?",
    "a typo": "importer large fiels",
}
_FIRST = 5


def searching(bench):
    peer = bench.peer(*FAST_RESUME)
    for megabytes in bench.inputs.megabytes:
        machine = bench.scratch().with_sessions(bench.inputs.transcripts, megabytes)
        size, rounds = f"{megabytes:,} MB", 1 if megabytes > 1000 else min(bench.rounds, 3)

        def first_index(machine=machine):
            shutil.rmtree(machine.home / ".local", ignore_errors=True)
            return cold(machine, partial(run, [STRATA, "index"], machine))()

        loop = partial(run, [sys.executable, "-c", _LOAD_ALL, machine.transcripts], machine)
        rebuild = partial(run, [peer, "--rebuild", "--list", "--limit", "1"], machine)
        yield bench.compare(
            f"First `index`, {size}", first_index, loop, "fast-resume", rebuild, rounds
        )
        floor = partial(run, [sys.executable, "-c", "import json, sqlite3"], machine)
        for name, query in _QUERIES.items():
            ours = partial(run, [STRATA, "search", "--json", query], machine)
            theirs = partial(run, [peer, "--json", "--limit", "10", query], machine)
            ours()
            job = f"`search`, {name}, {size}"
            yield bench.compare(job, ours, floor, "fast-resume", theirs, bench.rounds * 3)
        growing = machine.session("growing", 40)

        def after_a_turn(search, growing=growing):
            growing.prompt("Go on").reply("The importer is done.")
            return search()

        job, grown = f"`search` after a session grew, {size}", partial(after_a_turn, theirs)
        yield bench.compare(job, partial(after_a_turn, ours), floor, "fast-resume", grown)
        yield f"Search keystroke, 95th percentile, {size}", _keystrokes(machine), "", ""
        shutil.rmtree(machine.home)


def _keystrokes(machine):
    with Terminal([STRATA], machine) as app:
        app.rest()
        app.press("/")
        app.rest()
        typed = "".join(query + "\x7f" * len(query) for query in _QUERIES.values())
        return slowest_twentieth([app.press(key, 0.15) for key in typed])


def finding(bench):
    """Each file of questions is named after the session that answers them."""
    inputs = bench.inputs
    if inputs.transcripts and inputs.questions:
        machine = bench.scratch().with_sessions(inputs.transcripts)
        asked = [
            (f"{folder.name}, {each['style']}", each["q"], {path.stem})
            for folder in inputs.questions
            for path in sorted(folder.glob("*.json"))
            for each in json.loads(path.read_text())["questions"]
        ]
        yield from _rows(_answers(bench, machine, asked))
    if inputs.locomo:
        talks = json.loads(inputs.locomo.read_text())
        yield from _rows(
            row for talk in talks for row in _answers(bench, *_as_sessions(bench, talk))
        )


def _answers(bench, machine, asked):
    """For each question, its group and whether each way of searching found the session."""
    ways = {
        "words": _ours(machine),
        "fast-resume": partial(_theirs, bench.peer(*FAST_RESUME), machine),
    }
    if bench.inputs.model:
        run([STRATA, "index", "--model", bench.inputs.model], machine)
        ways["meaning"] = _ours(machine)
    for group, question, right in asked:
        yield group, {name: not right.isdisjoint(way(question)) for name, way in ways.items()}


def _ours(machine):
    searcher = Searcher(MemoryLoader(open_workspace(machine.project, machine.environ)))
    searcher.refresh()
    searcher.refresh_meaning()
    return lambda question: [hit.session for hit in searcher.search(question, limit=_FIRST)]


def _theirs(peer, machine, question):
    command = [peer, "--json", "--limit", str(_FIRST), "--", question]
    done = subprocess.run(
        command, cwd=machine.project, env=machine.environ, capture_output=True, check=True
    )
    return [each["id"] for each in json.loads(done.stdout)["sessions"]]


def _rows(answers):
    groups = defaultdict(list)
    for group, found in answers:
        groups[group].append(found)
    for group, results in groups.items():
        shares = {way: f"{sum(r[way] for r in results) / len(results):.1%}" for way in results[0]}
        ours = shares["words"] + f"; {shares.get('meaning')} with meaning" * ("meaning" in shares)
        job = f"Right session in the first five: {group} ({len(results):,})"
        yield job, ours, "", f"fast-resume {shares['fast-resume']}"


def _as_sessions(bench, talk):
    """One of LoCoMo's conversations. Its fifth category of questions has no answer."""
    machine, said = bench.scratch(), talk["conversation"]
    for key in filter(re.compile(r"session_\d+").fullmatch, said):
        number = key.removeprefix("session_")
        start = datetime(2023, 1, 1, tzinfo=UTC) + timedelta(days=int(number))
        transcript = Transcript(machine.claude, machine.project, f"D{number}", start)
        for turn in said[key]:
            say = transcript.prompt if turn["speaker"] == said["speaker_a"] else transcript.reply
            say(f"{turn['speaker']}: {turn['text']}")
    asked = [
        ("LoCoMo", each["question"], set(re.findall(r"(D\d+):", " ".join(each["evidence"]))))
        for each in talk["qa"]
        if each["category"] != 5 and each["evidence"]
    ]
    return machine, asked
