"""The outcome of one check."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct


class Diagnosis(Struct, frozen=True):
    """What is `unchecked` should work and could not be proved. `info` is never a fault."""

    check: str
    state: Literal["passed", "failed", "unchecked", "info"]
    finding: str
    remedy: str = ""
    # Whole lists for JSON, and a few lines on them for the person.
    lists: dict[str, list[str]] = {}
    rows: list[str] = []

    @property
    def ok(self) -> bool:
        return self.state in ("passed", "info")

    @property
    def message(self) -> str:
        opening = "not checked: " * (self.state == "unchecked")
        return opening + "; ".join(filter(None, (self.finding, self.remedy)))

    def as_json(self) -> dict[str, object]:
        said = {"check": self.check, "ok": self.ok, "message": self.message}
        return {**said, "state": self.state, **self.lists}
