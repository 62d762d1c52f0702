"""Browse, audit and close the day on what Claude Code remembers."""
