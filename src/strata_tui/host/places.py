"""The folders that the environment names."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct


class NotedVariables(dict[str, str]):
    """An environment that remembers which variables were asked for."""

    def __init__(self, environ: Mapping[str, str]) -> None:
        super().__init__(environ)
        self.asked: dict[str, str | None] = {}

    def get(self, key: str, default: Any = None, /) -> Any:
        self.asked[key] = super().get(key)
        return super().get(key, default)


class Places(Struct, frozen=True):
    """Every location is derived from `environ`, so a scratch one isolates the whole program."""

    environ: Mapping[str, str]

    @property
    def home(self) -> Path:
        """The person's home folder."""
        return Path(self.environ.get("HOME") or Path.home())

    @property
    def claude(self) -> Path:
        """Claude Code's configuration folder."""
        return self.named_by("CLAUDE_CONFIG_DIR") or self.home / ".claude"

    @property
    def codex(self) -> Path:
        """Codex's folder."""
        return self.named_by("CODEX_HOME") or self.home / ".codex"

    @property
    def config_file(self) -> Path:
        """Our optional settings."""
        named = self.environ.get("XDG_CONFIG_HOME", "")
        folder = Path(named) if os.path.isabs(named) else self.home / ".config"
        return folder / "strata-tui" / "config.toml"

    def named_by(self, variable: str) -> Path | None:
        """The folder in a variable, if it is set."""
        value = self.environ.get(variable)
        return Path(os.path.abspath(self.expand(value))) if value else None

    def expand(self, text: str) -> Path:
        """A path that may start with `~`."""
        return self.home / text[2:] if text == "~" or text.startswith("~/") else Path(text)

    def abbreviate(self, path: Path) -> str:
        """A path with `~` for the home folder."""
        return f"~/{path.relative_to(self.home)}" if self.home in path.parents else str(path)
