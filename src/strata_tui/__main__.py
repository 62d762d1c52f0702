"""The entry point. It picks a front end before importing any, so each starts fast."""

import sys


def main() -> int:
    """Run `strata-tui`, and return its exit code."""
    arguments = sys.argv[1:]
    # Exit code 2 from a hook blocks the person's prompt, so no argument parser may see these.
    if _command_in(arguments) == "hook" and "--help" not in arguments and "-h" not in arguments:
        from strata_tui.hooks.main import run_hook

        return run_hook(read_only="--read-only" in arguments)
    import gc

    # Start-up and reading a vault make many objects and almost no garbage.
    gc.set_threshold(1_000_000)
    from strata_tui.cli.main import run

    code = run(arguments)
    # Or the interpreter would walk over all of them once more as it exits.
    gc.freeze()
    return code


def _command_in(arguments: list[str]) -> str:
    for before, word in zip(["", *arguments], arguments, strict=False):
        if before != "-C" and not word.startswith("-"):
            return word
    return ""


if __name__ == "__main__":
    sys.exit(main())
