"""Claude Code's own memory, for this project and for all others."""

from strata_tui.systems.native.system import ClaudeCode

__all__ = ["ClaudeCode"]
