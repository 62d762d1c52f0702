"""`.state/memory-ledger.json`: one row for each content that a note of Claude's has had."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Mapping, Sequence
from datetime import UTC
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct

from strata_tui.documents.regex import regex
from strata_tui.documents.text import with_line
from strata_tui.errors import UnreadableError
from strata_tui.host.files import read_document
from strata_tui.host.workspace import Workspace
from strata_tui.model.plan import ForeignLock
from strata_tui.systems.katra.store import CONFIG, KatraSettings
from strata_tui.systems.ledger import LedgerEntry, ReviewState, Verdict
from strata_tui.writing.edits import Edits

_Row = dict[str, Any]
_VERSION = 1
_PREFIX_BYTES = 512
_KEYS = ("id", "path", "size", "sha256", "prefixSha256", "change", "state", "reason", "type")
_STATES = {
    "imported": ReviewState.RESOLVED,
    "ignored": ReviewState.IGNORED,
    "quarantined": ReviewState.QUARANTINED,
    "pending": ReviewState.PENDING,
}
_WORDS = {state: word for word, state in _STATES.items()}
# katra does not scan a row again, so a row of ours must say what its own scan would have.
_SECRETS = {
    "private key block": r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY",
    "AWS access key id": r"AKIA[0-9A-Z]{16}",
    "bearer token": r"(?i)bearer\s{1,9}[\w.~+/=-]{20}",
    "GitHub token": r"ghp_[A-Za-z0-9]{20}",
    "Slack token": r"xox[baprs]-[A-Za-z0-9-]{10}",
    "API secret key": r"sk-[A-Za-z0-9]{20}",
    "secret-looking KEY=VALUE": r"(?i)(?:secret|token|passw(?:or)?d|(?:api|private|access)[_-]?key)"
    r"\w{0,40}[ \t]{0,9}[:=][ \t]{0,9}\S{8}",
}
_ESCAPED_BY_GO = regex("[<>&\u2028\u2029\ud800-\udfff]")


class _NewerLedgerError(UnreadableError):
    """A later katra wrote it."""


class Ledger(Struct, frozen=True):
    """A store's ledger, under that store's settings."""

    workspace: Workspace
    store: Path
    settings: KatraSettings

    @property
    def path(self) -> Path:
        return self.store / ".state" / "memory-ledger.json"

    @property
    def is_off(self) -> str:
        config = self.workspace.label(self.store / CONFIG)
        return "" if self.settings.enabled else f"{config} sets memory.enabled to false"

    def follows(self, note_type: str) -> bool:
        return note_type in self.settings.types

    def objection(self, text: str) -> str:
        for label, pattern in _SECRETS.items():
            if re.search(pattern, text):
                return f"possible secret: {label}"
        terms = (term for term in self.settings.sensitive_terms if term.lower() in text.lower())
        return next((f"sensitive term: {term}" for term in terms), "")

    def verdicts(self) -> Mapping[str, Sequence[Verdict]]:
        document = read_document(self.path)
        found: dict[str, list[Verdict]] = {}
        for row in self._parse(document.text if document else "")["generations"]:
            verdict = Verdict(row["sha256"], row["size"], _state(row), str(row.get("reason", "")))
            found.setdefault(row["path"], []).append(verdict)
        return found

    def record(self, edits: Edits, versions: Sequence[LedgerEntry]) -> None:
        with edits.group("katra's ledger", optional=True, best_effort=True):
            text = edits.read(self.path)
            if self._updated(versions, text) == text:
                return
            if self._is_damaged(text):
                data = edits.read_bytes(self.path) or b""
                backup = self.path.with_suffix(f".damaged-{_sha256(data)[:8]}.json")
                edits.restore(backup, data)
                edits.notice(f"{self.path} is damaged; it is kept as {backup.name} and begun anew")
            lock = ForeignLock("flock", str(self.path.with_name(".lock")))
            edits.edit_under_lock(
                self.path, lock, partial(self._updated, versions), names_terms=True
            )
            self._hide_state(edits)

    def _hide_state(self, edits: Edits) -> None:
        path = self.store / ".gitignore"
        text = edits.read(path)
        if ".state" not in (line.strip().strip("/") for line in text.split("\n")):
            edits.write(path, with_line(text, ".state/"))

    def _is_damaged(self, text: str) -> bool:
        try:
            self._parse(text)
        except _NewerLedgerError:
            raise
        except UnreadableError:
            return True
        return False

    def _parse(self, text: str) -> dict[str, Any]:
        try:
            ledger: dict[str, Any] = json.loads(text) if text.strip() else {"version": _VERSION}
            if ledger.get("version", _VERSION) > _VERSION:
                raise _NewerLedgerError(self.path, f"it has format {ledger['version']}, not 1")
            rows = ledger["generations"] = ledger.get("generations") or []
            for number, row in enumerate(rows, 1):
                for key, wanted in (("path", str), ("sha256", str), ("size", int)):
                    if type(row.get(key)) is not wanted:
                        raise ValueError(f"row {number} has no usable {key}")
        except ValueError as error:
            raise UnreadableError(self.path, f"it is damaged: {error}") from error
        except (TypeError, AttributeError, RecursionError) as error:
            raise UnreadableError(self.path, "it is damaged: this JSON is not a ledger") from error
        return ledger

    def _updated(self, versions: Sequence[LedgerEntry], text: str) -> str:
        ledger = self._parse("" if self._is_damaged(text) else text)
        rows: list[_Row] = ledger["generations"]
        before = list(rows)
        for version in versions:
            self._enter(rows, version)
        return text if rows == before else _as_text(ledger)

    def _enter(self, rows: list[_Row], version: LedgerEntry) -> None:
        own = [at for at, row in enumerate(rows) if row["path"] == version.name]
        digest = None if version.data is None else _sha256(version.data)
        # Rows for older contents would stay outstanding, and katra's hook would go on asking.
        for at in () if version.state.is_open else own:
            row = rows[at]
            is_current = row["sha256"] == digest
            if _state(row).is_open or (is_current and _state(row) is not version.state):
                state = version.state if is_current else ReviewState.IGNORED
                why = "the note was deleted" if digest is None else "another version was reviewed"
                reason = version.reason if state is version.state else why
                rows[at] = _in_order({**row, "state": _WORDS[state], "reason": reason})
        if version.data is not None and all(rows[at]["sha256"] != digest for at in own):
            rows.append(self._new_row(version, version.data, rows[own[-1]] if own else None))

    def _new_row(self, version: LedgerEntry, data: bytes, last: _Row | None) -> _Row:
        change = "new"
        if last:
            grew = len(data) > last["size"] and _sha256(data[: last["size"]]) == last["sha256"]
            change = "appended" if grew else "rewritten"
        values = (
            _sha256(os.fsencode(version.name) + b"\0" + data),
            version.name,
            len(data),
            _sha256(data),
            _sha256(data[:_PREFIX_BYTES]),
            change,
            _WORDS[version.state],
            version.reason,
            version.type,
        )
        detected = f"{self.workspace.now().astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"
        return _in_order({**dict(zip(_KEYS, values, strict=True)), "detectedAt": detected})


def _as_text(ledger: dict[str, Any]) -> str:
    return _ESCAPED_BY_GO.sub(_escape, json.dumps(ledger, indent=2, ensure_ascii=False)) + "\n"


def _escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def _state(row: _Row) -> ReviewState:
    """`offered`, and any state that a later katra adds, still waits."""
    return _STATES.get(str(row.get("state")), ReviewState.PENDING)


def _in_order(row: _Row) -> _Row:
    keys = dict.fromkeys([*(key for key in _KEYS if key in row), *row])
    return {key: row[key] for key in keys if row[key] != "" or key not in ("reason", "type")}


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
