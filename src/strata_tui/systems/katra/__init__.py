"""katra: a development log beside the code, with a ledger of Claude's notes."""

from strata_tui.systems.katra.system import Katra

__all__ = ["Katra"]
