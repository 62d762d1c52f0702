"""The themes. Each is a few colours, from which every style is made."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import Struct
from textual.color import Color
from textual.theme import Theme

_PREFIX = "strata-"


class Colours(Struct, frozen=True):
    """All that follows `foreground` is for text, and reads well on each of the grounds.

    `background` is the ground of a pane, and `surface` that of a block inside one.
    """

    is_dark: bool
    background: str
    surface: str
    cursor: str
    # Borders and rules.
    line: str
    # Under a diff's lines, and under their changed words.
    added: tuple[str, str]
    removed: tuple[str, str]
    foreground: str
    muted: str
    accent: str
    link: str
    code: str
    keyword: str
    good: str
    warning: str
    error: str

    @property
    def backdrop(self) -> str:
        """Behind the panes, and under the bars."""
        if self.is_dark:
            return _mixed(self.background, "#000000", 0.45)
        return _mixed(self.background, self.line, 0.25)

    @property
    def band(self) -> str:
        """Under a pane's title. It is faint and has no hue, which leaves those to the cursor."""
        return _mixed(self.surface, self.line, 0.1 if self.is_dark else 0.2)

    def tint(self, ink: str) -> str:
        """A ground in the hue of an ink, on which that ink still reads."""
        return _mixed(self.background, ink, 0.18 if self.is_dark else 0.14)


def _mixed(ground: str, ink: str, share: float) -> str:
    return Color.parse(ground).blend(Color.parse(ink), share).hex


# fmt: off
THEMES = {
    "dark": Colours(
        is_dark=True, background="#151a2b", surface="#1e253c", cursor="#25337f", line="#343e63",
        added=("#152d2b", "#1f5a46"), removed=("#331c2e", "#72293f"),
        foreground="#dfe4f7", muted="#9ba6cb", accent="#9aa9ff", link="#62cdf7", code="#74e0c4",
        keyword="#e6a1f2", good="#93dd88", warning="#ffc267", error="#ff8c9c",
    ),
    "midnight": Colours(
        is_dark=True, background="#17122a", surface="#221b3c", cursor="#4a2272", line="#3f3363",
        added=("#11262b", "#17524a"), removed=("#2d1429", "#6e2348"),
        foreground="#e6e0f7", muted="#aaa0cc", accent="#f797dc", link="#86bbff", code="#6fdde0",
        keyword="#c8a0ff", good="#74e0a8", warning="#ffc277", error="#ff8f8f",
    ),
    "fjord": Colours(
        is_dark=True, background="#1d2530", surface="#26303d", cursor="#1f4763", line="#425063",
        added=("#21352f", "#2f5c43"), removed=("#382a33", "#733843"),
        foreground="#dfe7f0", muted="#a5b4c6", accent="#86d3e3", link="#9dbdf5", code="#e6d29c",
        keyword="#d3abdc", good="#abd194", warning="#f2b083", error="#f79ba2",
    ),
    "ember": Colours(
        is_dark=True, background="#1c1714", surface="#28211c", cursor="#54301a", line="#4d4038",
        added=("#252914", "#44511c"), removed=("#351b17", "#722b21"),
        foreground="#ecdfcb", muted="#b5a48f", accent="#ff9f5a", link="#8dbfc9", code="#a9cf9b",
        keyword="#e79fb4", good="#bcc95e", warning="#f2c552", error="#ff8b7d",
    ),
    "light": Colours(
        is_dark=False, background="#fbf9f4", surface="#f0ece2", cursor="#c4e8ea", line="#c5c0b3",
        added=("#e7f2dc", "#b9dfa4"), removed=("#fbe6e1", "#f5b8b0"),
        foreground="#2a2d34", muted="#555b66", accent="#075f6e", link="#1a56a8", code="#6b5400",
        keyword="#7b3bab", good="#2f6816", warning="#963f04", error="#ab1c28",
    ),
    "frost": Colours(
        is_dark=False, background="#fafcff", surface="#ecf0f8", cursor="#d3dcff", line="#bcc5d8",
        added=("#e1f6e9", "#a9e5bd"), removed=("#fde8ee", "#f9b9c8"),
        foreground="#222a3b", muted="#505a71", accent="#5140c8", link="#0a57af", code="#05636e",
        keyword="#9c2385", good="#14652d", warning="#8b4700", error="#b01938",
    ),
}
# fmt: on


def textual_name(name: str) -> str:
    """Textual has themes of its own, whose names ours must not take."""
    return _PREFIX + name


def own_name(theme: str) -> str:
    """The reverse of `textual_name`."""
    return theme.removeprefix(_PREFIX)


def textual_themes() -> list[Theme]:
    """For Textual's own widgets and the style sheet."""
    return [
        Theme(
            textual_name(name),
            primary=c.accent,
            accent=c.accent,
            secondary=c.link,
            warning=c.warning,
            error=c.error,
            success=c.good,
            foreground=c.foreground,
            background=c.background,
            surface=c.surface,
            panel=c.surface,
            dark=c.is_dark,
            variables={
                "border-blurred": c.line,
                "foreground-muted": c.muted,
                "scrollbar": c.line,
                "scrollbar-background": c.background,
                "backdrop": c.backdrop,
                "band": c.band,
                "raised": c.cursor,
            },
        )
        for name, c in THEMES.items()
    ]


def starting_theme(configured: str, environ: Mapping[str, str]) -> str:
    """The configured theme, else the one that suits the background the terminal reports."""
    is_light = environ.get("COLORFGBG", "").rpartition(";")[2] in ("7", "15")
    return textual_name(configured or ("light" if is_light else "dark"))
