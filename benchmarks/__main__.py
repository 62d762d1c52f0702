"""Measure whole processes beside their floors and peers, and print Markdown tables. Linux only."""

import argparse
import compileall
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

import strata_tui
from benchmarks.jobs import FOR_EACH_VAULT, ONCE, Bench
from benchmarks.machines import Machine, install_peer


def print_table(title, jobs, *arguments):
    if jobs:
        print(f"\n| {title} | strata-tui | Floor | Peer |\n|---|---|---|---|")
    for job in jobs:
        for row in job(*arguments):
            print(f"| {' | '.join(row)} |", flush=True)


def main():
    names = [job.__name__ for job in (*FOR_EACH_VAULT, *ONCE)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--notes", type=int, nargs="+", default=[100, 1_000, 10_000])
    parser.add_argument("--jobs", nargs="+", choices=names, default=names)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--peers", type=Path, default=Path(__file__).with_name(".peers"))
    options = parser.parse_args()
    compileall.compile_dir(Path(strata_tui.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory(prefix="strata-bench-") as folder:
        homes = (Path(folder).resolve() / str(number) for number in count())
        peer = partial(install_peer, options.peers.resolve())
        bench = Bench(lambda: Machine(next(homes)), peer, options.rounds)
        jobs = [job for job in FOR_EACH_VAULT if job.__name__ in options.jobs]
        for notes in options.notes if jobs else ():
            machine = bench.scratch().with_vault(notes).close()
            print_table(f"{notes:,} notes", jobs, bench, machine)
        print_table("Job", [job for job in ONCE if job.__name__ in options.jobs], bench)


main()
