"""The folders that the environment names."""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct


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
    def state(self) -> Path:
        """Where our history, marks and drafts live."""
        return self._xdg("XDG_STATE_HOME", ".local/state") / "strata-tui"

    @property
    def cache(self) -> Path:
        """Where we keep what can be worked out again."""
        return self._xdg("XDG_CACHE_HOME", ".cache") / "strata-tui"

    @property
    def config_file(self) -> Path:
        """Our optional settings."""
        return self._xdg("XDG_CONFIG_HOME", ".config") / "strata-tui" / "config.toml"

    def _xdg(self, variable: str, default: str) -> Path:
        value = self.environ.get(variable, "")
        return Path(value) if os.path.isabs(value) else self.home / default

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
