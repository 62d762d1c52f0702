"""Memento: a chronicle for each session, and `latest.md` for what still holds."""
