"""A few standing words under a screen's content."""

from __future__ import annotations

from textual.widgets import Static

from strata_tui.ui.styles import plain


class Notice(Static):
    """Wraps where a bar would cut, and takes no room while it has nothing to say."""

    def __init__(self) -> None:
        super().__init__(markup=False)
        self.display, self._said = False, ""

    def say(self, text: str) -> None:
        if text != self._said:
            self.display, self._said = bool(text), text
            self.update(plain(text))
