"""The named styles in which all text is drawn."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cache

from rich.console import Console
from rich.style import Style, StyleType
from rich.text import Text
from rich.theme import Theme as RichTheme
from textual.geometry import Size

from strata_tui.documents.text import one_line, visible
from strata_tui.scan import invisible, mask_secrets
from strata_tui.scan.spans import REDACTED
from strata_tui.ui.themes import THEMES

# From so many columns on, panes stand side by side.
WIDE_FROM = 100
DOTS = "••••••••"
_ROOMY_FROM = Size(120, 36)
_LONGEST_PLAIN = 2_000
_LEAST_REMARK = 20
_OFFER = "offer."
# Offered in place of an action's name: whichever action ticks or changes the row in this list.
TICK = "tick"
# The colours that have the styles `hue.<ink>`, `ink.<ink>` (bold) and `pill.<ink>`.
INKS = ("muted", "accent", "link", "code", "keyword", "good", "warning", "error")
LOGO = (("━━━━", "keyword"), ("━━━━━━━━", "accent"), ("━━━━━━━━━━━━", "name"))
# What the screens call each kind of item, and its ink. The others go by their own names.
_KINDS = {
    "note": ("note", "accent"),
    "dead-end": ("dead end", "error"),
    # Beside history, "session" would not say that the person approved it.
    "session": ("record", "good"),
    "handoff": ("handoff", "good"),
    "rule": ("rule", "keyword"),
    "fact": ("fact", "code"),
    "debt": ("debt", "warning"),
}
_WITHOUT_COLOUR = {
    "warning": "bold",
    "error": "bold",
    "muted": "dim",
    "remark": "not bold dim",
    "rule": "dim",
    "literal": "italic",
    "cursor": "reverse",
    "resting": "bold",
    "tab": "bold reverse",
    "added.word": "bold reverse",
    "removed.word": "bold reverse",
}


@cache
def console_for(theme: str, no_colour: bool) -> Console:
    """Resolves the style names. Without colour, weight and marks carry the meaning."""
    c = THEMES[theme]
    styles = {
        "muted": c.muted,
        "remark": f"not bold {c.muted}",
        "accent": c.accent,
        "code": c.code,
        "good": c.good,
        "warning": c.warning,
        "error": c.error,
        "heading": f"bold {c.accent}",
        "subheading": f"bold {c.keyword}",
        "thread": f"bold {c.link}",
        "caption": f"bold {c.muted}",
        "key": f"bold {c.accent}",
        "link": f"underline {c.link}",
        "gone": f"strike {c.muted}",
        "match": f"bold underline {c.accent}",
        "rule": c.line,
        "literal": c.code,
        "comment": f"italic {c.muted}",
        "keyword": c.keyword,
        "name": c.link,
        "unseen": f"reverse {c.warning}",
        "cursor": f"on {c.cursor}",
        "resting": f"on {c.surface}",
        "panel": f"on {c.surface}",
        "band": f"on {c.band}",
        "brand": f"bold {c.accent} on {c.tint(c.accent)}",
        "backdrop": f"on {c.backdrop}",
        "tab": f"bold {c.background} on {c.accent}",
        "added": f"on {c.added[0]}",
        "added.word": f"bold on {c.added[1]}",
        "removed": f"on {c.removed[0]}",
        "removed.word": f"bold on {c.removed[1]}",
    }
    for name in INKS:
        ink = styles[f"hue.{name}"] = getattr(c, name)
        styles |= {f"pill.{name}": f"{ink} on {c.tint(ink)}", f"ink.{name}": f"bold {ink}"}
    styles |= _WITHOUT_COLOUR if no_colour else {}
    return Console(theme=RichTheme(styles), width=200, force_terminal=True)


def is_roomy(window: Size) -> bool:
    """Whether there are lines to spare for air and ornament."""
    return window.width >= _ROOMY_FROM.width and window.height >= _ROOMY_FROM.height


def spelled_out(text: str) -> str:
    """With what a model reads and an eye does not. Emoji and joined scripts keep their shape."""
    text = visible(text)
    if text.isascii():
        return text
    parts, at = [], 0
    for hidden in invisible.find(text):
        parts += [
            text[at : hidden.start],
            *(f"<U+{ord(c):04X}>" for c in text[hidden.start : hidden.end]),
        ]
        at = hidden.end
    return "".join([*parts, text[at:]])


def plain(text: str, style: str = "") -> Text:
    """One line of anyone's text. It is never parsed as markup and cannot act on the terminal."""
    said = one_line(text[:_LONGEST_PLAIN]) + "…" * (len(text) > _LONGEST_PLAIN)
    return Text(spelled_out(said), style, end="")


def joined(*parts: str | tuple[str, str] | Text) -> Text:
    """Pieces of one line, each plain or with a style name. Their spacing is kept."""
    line = Text(end="")
    for part in parts:
        if isinstance(part, Text):
            line.append_text(part)
        else:
            text, style = (part, "") if isinstance(part, str) else part
            line.append(spelled_out(text).replace("\n", " ").replace("\t", " "), style or None)
    return line


def column(text: Text, width: int) -> Text:
    """Padded or cut to so many cells."""
    text = joined(text)
    text.truncate(max(width, 1), overflow="ellipsis", pad=True)
    return text


def apart(left: Text, right: Text, width: int) -> Text:
    """At the two ends of a line. The left one gives way."""
    return joined(column(left, width - right.cell_len - 1), " ", right)


def veiled(text: str) -> str:
    """Secrets as dots. The mark for a redaction would suggest that they are gone."""
    return REDACTED.join(mask_secrets(p).replace(REDACTED, DOTS) for p in text.split(REDACTED))


def with_remark(text: Text, remark: Text, edges: Collection[int], width: int) -> Text:
    """A row with words after it, if enough of them fit. `edges` are where its like rows end.

    The remarks start in one column, past which only an uncommonly long row pushes its own.
    """
    edge = max([text.cell_len, *(each for each in edges if each <= width * 0.6)])
    room = width - edge - 2
    if not remark or room < min(remark.cell_len, max(_LEAST_REMARK, width * 0.4)):
        return text
    if remark.cell_len > room and (cut := remark.plain.rfind(" ", room // 2, room)) > 0:
        remark = joined(remark[:cut], ("…", "muted"))
    return joined(column(text, edge), "  ", remark)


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


def offer(text: Text, action: str) -> Text:
    """A click on it presses the action's key. As a style's name, that survives wrapping."""
    text.stylize(_OFFER + action)
    return text


def offering(style: StyleType) -> Style | None:
    """If it is an offer's name, the style that carries it to the screen."""
    if isinstance(style, str) and style.startswith(_OFFER):
        return Style.from_meta({_OFFER: style.removeprefix(_OFFER)})
    return None


def offered(style: Style) -> str:
    """The action that a cell of the screen offers, if any."""
    return str(style.meta.get(_OFFER, ""))


def tick(is_ticked: bool, label: str = "", is_partly: bool = False) -> Text:
    """A check box and its space, two cells wide, with its label. A click on them toggles it."""
    box = "■" if is_ticked else "▣" if is_partly else "□"
    return offer(joined((f"{box} {label}", "good" if is_ticked or is_partly else "muted")), TICK)


def pill(text: str, ink: str = "muted", width: int = 0) -> Text:
    """A word or two on a ground in one of `INKS`: a kind, a state, a branch. Empty for no text."""
    return joined((f" {one_line(text[:200]):<{width}} " * bool(text), f"pill.{ink}"))


def kind_badge(kind: str) -> tuple[str, str]:
    """The word and the ink for a kind of item."""
    return _KINDS.get(kind, (kind, "link"))


def spaced(*parts: Text, between: str = " ") -> Text:
    """Those that are not empty, side by side."""
    return joined(*[each for part in parts if part for each in ((between, "muted"), part)][1:])


def dotted(*parts: Text) -> Text:
    """The same, with a dot between them."""
    return spaced(*parts, between=" · ")


def bar(used: int, cap: int, width: int = 16, warns: bool = True) -> Text:
    """How full something is."""
    share = used / cap if cap else 0
    filled = min(width, max(round(share * width), bool(used)))
    style = "error" if share > 1 else "warning" if share > 0.9 else "good"
    return joined(("━" * filled, style if warns else "accent"), ("┄" * (width - filled), "muted"))


def shares_bar(shares: Sequence[tuple[int, str]], width: int, stroke: str = "■") -> Text:
    """Each share in its ink. Unless they are too many, each has a cell at least and a gap."""
    least = int(width >= 3 * len(shares))
    whole, spare = sum(share[0] for share in shares) or 1, width - (2 * len(shares) - 1) * least
    parts, held, edge = [], 0, 0
    for number, ink in shares:
        held, start = held + number, edge
        edge = spare * held // whole
        parts.append(joined((stroke * (edge - start + least), f"hue.{ink}")))
    return spaced(*parts, between=" " * least)
