"""The two themes, and the named styles in which all text is drawn."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache

from rich.console import Console
from rich.text import Text
from rich.theme import Theme as RichTheme
from textual.theme import Theme

from strata_tui.documents.text import one_line, visible
from strata_tui.scan import mask_secrets
from strata_tui.scan.spans import REDACTED

_COLOURS = {
    "dark": {
        "background": "#16181d",
        "surface": "#1e2128",
        "foreground": "#d8dce4",
        "muted": "#9ca5b7",
        "line": "#3b414e",
        "cursor": "#303a4e",
        "resting": "#23272f",
        "accent": "#e5b567",
        "link": "#7fb4f0",
        "code": "#8fcfc3",
        "good": "#9ccc7c",
        "warning": "#f0a35e",
        "error": "#f78a91",
    },
    "light": {
        "background": "#fbf9f4",
        "surface": "#f0ece2",
        "foreground": "#2a2d34",
        "muted": "#595f6a",
        "line": "#c5c0b3",
        "cursor": "#e9ddbf",
        "resting": "#f0ece2",
        "accent": "#845300",
        "link": "#1a5aad",
        "code": "#0b695e",
        "good": "#2f6816",
        "warning": "#9a4507",
        "error": "#b01f2b",
    },
}
THEME_NAMES = tuple(_COLOURS)
# From so many columns on, panes stand side by side.
WIDE_FROM = 100


def themes() -> list[Theme]:
    """For Textual's own widgets and the style sheet."""
    return [
        Theme(
            f"strata-{name}",
            primary=c["accent"],
            accent=c["accent"],
            secondary=c["link"],
            warning=c["warning"],
            error=c["error"],
            success=c["good"],
            foreground=c["foreground"],
            background=c["background"],
            surface=c["surface"],
            panel=c["surface"],
            dark=name == "dark",
            variables={
                "border-blurred": c["line"],
                "foreground-muted": c["muted"],
                "scrollbar": c["line"],
                "scrollbar-background": c["background"],
                "raised": c["cursor"],
            },
        )
        for name, c in _COLOURS.items()
    ]


def starting_theme(configured: str, environ: Mapping[str, str]) -> str:
    """The configured theme, else the one that suits the background the terminal reports."""
    is_light = environ.get("COLORFGBG", "").rpartition(";")[2] in ("7", "15")
    return f"strata-{configured or ('light' if is_light else 'dark')}"


@cache
def console_for(dark: bool, no_colour: bool) -> Console:
    """Resolves the style names. Without colour, weight and marks carry the meaning."""
    c = _COLOURS["dark" if dark else "light"]
    styles = {name: c[name] for name in ("muted", "accent", "code", "good", "warning", "error")}
    styles |= {
        "heading": f"bold {c['accent']}",
        "caption": f"bold {c['muted']}",
        "key": f"bold {c['accent']}",
        "link": f"underline {c['link']}",
        "gone": f"strike {c['muted']}",
        "match": f"bold underline {c['accent']}",
        "cursor": f"on {c['cursor']}",
        "resting": f"on {c['resting']}",
        "tab": f"bold {c['background']} on {c['accent']}",
    }
    if no_colour:
        styles |= dict.fromkeys(("warning", "error"), "bold")
        styles |= {"muted": "dim", "cursor": "reverse", "resting": "bold", "tab": "bold reverse"}
    return Console(theme=RichTheme(styles), width=200, force_terminal=True)


def plain(text: str, style: str = "") -> Text:
    """One line of anyone's text. It is never parsed as markup and cannot act on the terminal."""
    return Text(visible(one_line(text[:2000])), style, end="")


def joined(*parts: str | tuple[str, str] | Text) -> Text:
    """Pieces of one line, each plain or with a style name. Their spacing is kept."""
    line = Text(end="")
    for part in parts:
        if isinstance(part, Text):
            line.append_text(part)
        else:
            text, style = (part, "") if isinstance(part, str) else part
            line.append(visible(text).replace("\n", " ").replace("\t", " "), style or None)
    return line


def veiled(text: str) -> str:
    """Secrets as dots. The mark for a redaction would suggest that they are gone."""
    return REDACTED.join(
        mask_secrets(p).replace(REDACTED, "••••••••") for p in text.split(REDACTED)
    )


def with_remark(text: Text, remark: str) -> Callable[[int], Text]:
    """A row with quiet words after it, where there is room to read some of them."""
    return lambda width: (
        joined(text, "  ", plain(remark, "muted")) if width - text.cell_len >= 16 else text
    )


def short_path(label: str, width: int) -> str:
    """A path that fits, by leaving out folders from the middle."""
    parts = label.split("/")
    while len(label) > width and len(parts) > 2:
        del parts[1]
        label = "/".join([parts[0], "…", *parts[1:]])
    return label if len(label) <= width else parts[-1]


def thousands(number: int) -> str:
    """`412`, `4.1k`, `25k`."""
    return str(number) if number < 1000 else f"{number / 1000:.{int(number < 9950)}f}k"


def tick(is_ticked: bool) -> tuple[str, str]:
    """A check box."""
    return ("[x] ", "good") if is_ticked else ("[ ] ", "muted")


def bar(used: int, cap: int, width: int = 16, warns: bool = True) -> Text:
    """How full something is."""
    share = used / cap if cap else 0
    filled = min(width, max(round(share * width), bool(used)))
    style = "error" if share > 1 else "warning" if share > 0.9 else "good"
    return joined(("━" * filled, style if warns else "accent"), ("┄" * (width - filled), "muted"))
