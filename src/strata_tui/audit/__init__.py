"""Checks of memory across all systems, and their fixes."""
