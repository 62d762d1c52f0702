"""What Claude Code calls the tools that act, in its hooks as in its transcripts."""

SHELL_TOOL = "Bash"
EDIT_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
# The key that marks an event as a sample of `doctor`'s. No client sends it.
PROBE = "strata_tui_probe"
