"""Keeping secrets out of findings."""

from __future__ import annotations

from pathlib import Path

from msgspec.structs import replace

from strata_tui.audit.finding import Finding
from strata_tui.audit.subject import Subject
from strata_tui.host.files import text_or_nothing
from strata_tui.scan import scan
from strata_tui.scan.hit import REDACTED


class Masker:
    """Masks by value, because a line cut from its file may have lost what marks it as a secret."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._secrets: dict[Path, list[str]] = {}

    def __call__(self, finding: Finding) -> Finding:
        secrets = [s for path in (finding.path, *finding.related) for s in self._secrets_in(path)]
        if not secrets:
            return finding

        def masked(said: str) -> str:
            for secret in secrets:
                said = said.replace(secret, REDACTED)
            return said

        message = finding.message if finding.check == "secret" else masked(finding.message)
        return replace(finding, message=message, evidence=tuple(map(masked, finding.evidence)))

    def _secrets_in(self, path: Path) -> list[str]:
        facts = self._subject.facts.get(path)
        if facts and facts.is_flagged and path not in self._secrets:
            text = text_or_nothing(path)
            values = (text[hit.start : hit.end] for hit in scan(text) if hit.kind == "secret")
            lines = {line.strip() for value in values for line in value.split("\n")} - {""}
            self._secrets[path] = sorted(lines, key=len, reverse=True)
        return self._secrets.get(path, [])
