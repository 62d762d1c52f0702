"""Claude Code's own memory, for this project and for all others."""
