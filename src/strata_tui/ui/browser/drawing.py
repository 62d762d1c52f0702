"""How a conversation's blocks look."""

from __future__ import annotations

from collections.abc import Iterator

from rich.text import Text

from strata_tui.model.session import Prompt, Tool, ToolCall
from strata_tui.ui.browser.blocks import Block
from strata_tui.ui.pages.markdown.stretches import markdown_lines
from strata_tui.ui.pages.page import Line, Look, blank, prose, unfolded
from strata_tui.ui.styles import joined

_OUTCOMES = {
    "ok": ("✓ ", "good"),
    "failed": ("✗ ", "error"),
    "slip": ("✗ ", "warning"),
    "refused": ("⊘ ", "warning"),
    "unanswered": ("· ", "muted"),
}


def lines_above(block: Block) -> Iterator[Line]:
    """The gap and the speaker's name, which the cursor does not cover."""
    is_tight = block.goes_on or block.fold_back == 1 or block.form in ("call", "command", "output")
    if block.speaker or not is_tight:
        yield blank()
    if block.speaker:
        yield Line(_speaker(block))


def is_persons(block: Block) -> bool:
    """Whether the person typed it. Such words stand on a ground of their own, unlike a plan."""
    return isinstance(block.event, Prompt) and not block.event.by and not block.event.plan


def _speaker(block: Block) -> Text:
    event = block.event
    about = []
    if isinstance(event, Prompt):
        turn = [f"turn {block.turn}"] * bool(block.turn)
        about += ["while it worked"] if event.interjected else turn
        about += [f"{event.time.astimezone():%H:%M}"] if event.time else []
    labels = (label for label in block.labels if not block.speaker.lower().startswith(label))
    return joined(
        (
            block.speaker,
            "ink.link" if isinstance(event, Prompt) and not event.by else "ink.keyword",
        ),
        *((f" · {each}", "muted") for each in about),
        *((f" · {label}", "warning") for label in labels),
    )


def lines_of(block: Block, is_unfolded: bool, look: Look) -> Iterator[Line]:
    """Its own lines. What was rewound is dimmed."""
    text, event = block.text.rstrip("\n"), block.event
    if block.form == "fold":
        said, joint, failed = text.rpartition(" · ")
        has_failed = isinstance(event, ToolCall) and failed.endswith(" failed")
        words = [(said + joint, "muted"), (failed, "error" if has_failed else "muted")]
        yield Line(joined(("▾ " if is_unfolded else "▸ ", "accent"), *words), 2)
    elif block.form in ("call", "command") and isinstance(event, ToolCall):
        is_shell = event.kind is Tool.SHELL
        for number, line in enumerate(prose(text, "code" if is_shell else "")):
            is_first = block.form == "call" and not number
            yield Line(joined("  ", _OUTCOMES[event.outcome] if is_first else "  ", line.text), 4)
    elif block.form == "output":
        for line in prose(text, "muted"):
            yield Line(joined(("    │ ", "error"), line.text), 6)
    elif "rewound" in block.labels:
        yield from prose(text, "muted")
    elif block.form == "markdown" and not look.as_source:
        # Not from line 1, where a rule would be taken for a file's header.
        yield from unfolded(markdown_lines(text, first=2, lead=block.lead), look)
    else:
        yield from prose(text)
