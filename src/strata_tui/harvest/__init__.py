"""Drawing lasting knowledge from old sessions, without touching the handoff."""
