"""The entry point. It picks a front end before importing any, so each starts fast."""

from __future__ import annotations

import sys


def main() -> int:
    """Run `strata-tui`, and return its exit code."""
    from strata_tui.cli.main import run

    return run(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
