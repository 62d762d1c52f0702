"""The reader of Claude Code's transcripts."""
