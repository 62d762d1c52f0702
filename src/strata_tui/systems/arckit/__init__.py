"""ArcKit's session memory: a log of commits, classified by the artifacts that they touch."""

from strata_tui.systems.arckit.system import ArcKit

__all__ = ["ArcKit"]
