"""The link to Claude Code: setup, capture, triggers and the health of the hooks."""
