"""What Claude Code calls the tools that act, in its hooks as in its transcripts."""

SHELL_TOOL, READ_TOOL, EDIT_TOOL = "Bash", "Read", "Edit"
EDIT_TOOLS = (EDIT_TOOL, "Write", "MultiEdit", "NotebookEdit")
# The key that marks an event as a sample of `doctor`'s. No client sends it.
PROBE = "strata_tui_probe"
