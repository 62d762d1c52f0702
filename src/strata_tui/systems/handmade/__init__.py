"""Handoffs and logs of dead ends that people keep without any plugin."""

from strata_tui.systems.handmade.system import Handmade

__all__ = ["Handmade"]
