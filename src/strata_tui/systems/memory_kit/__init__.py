"""Claude Memory Kit: dated lines, handoffs, concepts and client folders, all in the project."""

from strata_tui.systems.memory_kit.system import MemoryKit

__all__ = ["MemoryKit"]
