"""Measure whole processes beside their floors and peers, and print Markdown tables. Linux only."""

import argparse
import compileall
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

import strata_tui
from benchmarks.browsing import browsing
from benchmarks.history import finding, searching
from benchmarks.jobs import FOR_EACH_VAULT, ONCE, Bench
from benchmarks.machines import Machine, install_peer
from benchmarks.recalling import recalling
from benchmarks.serving import serving


def print_table(title, jobs, *arguments):
    if jobs:
        print(f"\n| {title} | strata-tui | Floor | Peer |\n|---|---|---|---|")
    for job in jobs:
        for row in job(*arguments):
            print(f"| {' | '.join(row)} |", flush=True)


def main():
    once = (*ONCE, searching, finding, browsing, recalling)
    for_each_vault = (*FOR_EACH_VAULT, serving)
    names = [job.__name__ for job in (*for_each_vault, *once)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--notes", type=int, nargs="+", default=[100, 1_000, 10_000])
    parser.add_argument("--jobs", nargs="+", choices=names, default=names)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--peers", type=Path, default=Path(__file__).with_name(".peers"))
    parser.add_argument("--megabytes", type=int, nargs="+", default=[300, 3_000])
    for name, what in {
        "transcripts": "a folder of real transcripts, in place of made-up ones",
        "cues": "a JSON file with a title and cues for each labelled item",
        "locomo": "LoCoMo's locomo10.json",
        "model": "the folder of a model, to search by meaning too",
    }.items():
        parser.add_argument(f"--{name}", type=lambda path: Path(path).resolve(), help=what)
    parser.add_argument("--questions", type=Path, nargs="+", help="folders of labelled sessions")
    parser.add_argument("--strangers", type=Path, nargs="+", help="folders of other transcripts")
    options = parser.parse_args()
    compileall.compile_dir(Path(strata_tui.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory(prefix="strata-bench-") as folder:
        homes = (Path(folder).resolve() / str(number) for number in count())
        peer = partial(install_peer, options.peers.resolve())
        bench = Bench(lambda: Machine(next(homes)), peer, options.rounds, options)
        jobs = [job for job in for_each_vault if job.__name__ in options.jobs]
        for notes in options.notes if jobs else ():
            machine = bench.scratch().with_vault(notes).close()
            print_table(f"{notes:,} notes", jobs, bench, machine)
        print_table("Job", [job for job in once if job.__name__ in options.jobs], bench)


main()
