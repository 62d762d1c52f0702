"""Find secrets, sensitive terms, invisible characters and injected instructions in text."""

from strata_tui.scan.hit import Hit
from strata_tui.scan.redaction import mask_secrets, redact
from strata_tui.scan.scanner import RULES, scan

__all__ = ["RULES", "Hit", "mask_secrets", "redact", "scan"]
