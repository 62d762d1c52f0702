"""Claude as the Draft's author: `prepare` what is sent, `distill` it, then `merge` the result."""

from strata_tui.claude.client import CancelledError, ClientError
from strata_tui.ritual.distill.answer import Distilled, doubt_of, is_judged
from strata_tui.ritual.distill.merging import merge
from strata_tui.ritual.distill.request import Request, prepare
from strata_tui.ritual.distill.running import distill
from strata_tui.ritual.distill.skills import SkillPatch, propose_skill_patch

__all__ = [
    "CancelledError",
    "ClientError",
    "Distilled",
    "Request",
    "SkillPatch",
    "distill",
    "doubt_of",
    "is_judged",
    "merge",
    "prepare",
    "propose_skill_patch",
]
