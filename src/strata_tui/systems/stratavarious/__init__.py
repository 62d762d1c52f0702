"""StrataVarious: working memory, a vault shared by all projects, and `STRATA.md`."""

from strata_tui.systems.stratavarious.system import StrataVarious

__all__ = ["StrataVarious"]
