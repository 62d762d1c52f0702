"""Memento: a chronicle for each session, and `latest.md` for what still holds."""

from strata_tui.systems.memento.system import Memento

__all__ = ["Memento"]
