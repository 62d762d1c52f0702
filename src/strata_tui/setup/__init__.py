"""Installing the hooks and the skill in Claude Code, and their health."""
