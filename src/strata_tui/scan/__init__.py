"""Find secrets, sensitive terms, invisible characters and injected instructions in text."""

from strata_tui.scan.scanner import RULES, mask_secrets, redact, scan
from strata_tui.scan.spans import Hit

__all__ = ["RULES", "Hit", "mask_secrets", "redact", "scan"]
