"""The Draft that needs no model: only what transcripts and git show."""
