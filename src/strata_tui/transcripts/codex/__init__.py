"""Codex's transcripts, which it calls rollouts."""
