"""What Claude Code calls the tools that act, in its hooks as in its transcripts."""

SHELL_TOOL = "Bash"
EDIT_TOOLS = ("Edit", "Write", "MultiEdit", "NotebookEdit")
