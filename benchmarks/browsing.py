"""The session browser on one huge session, while it is read and indexed for the first time."""

import time

from benchmarks.jobs import slowest_twentieth
from benchmarks.machines import STRATA
from benchmarks.processes import Terminal

_TURNS = 4_000


def browsing(bench):
    machine = bench.scratch()
    size = f"{machine.session('large', _TURNS).path.stat().st_size / 1e6:.0f} MB"
    with Terminal([STRATA], machine) as app:
        app.rest()
        began = time.perf_counter()
        app.press("t", 0)
        app.wait_for("Step 0 now streams")
        yield f"Browser shows a session of {size}", f"{time.perf_counter() - began:.2f} s", "", ""
        app.press("\r", 0.05)
        keys = [app.press("j", 0.05) for _ in range(40)]
        yield "Key in it while it is read, 95th percentile", slowest_twentieth(keys), "", ""
        app.wait_for(f"/{_TURNS}")
        app.rest()
        keys = [app.press(key, 0.1) for key in "G[[kkkgj]]" * 6]
        held = f"{slowest_twentieth(keys)}, {app.megabytes():.0f} MB"
        yield "Key in it afterwards, 95th percentile", held, "", ""
