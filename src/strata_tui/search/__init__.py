"""Ranked search over memory."""
