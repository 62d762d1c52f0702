"""Rolling `STRATAVARIOUS.md`: three sessions and 300 lines, the rest whole in the archive."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from strata_tui.documents.markdown import RULE, Markdown, appended, is_filler
from strata_tui.systems.markdown_files import file_stem
from strata_tui.systems.stratavarious.blocks import SessionBlock, find_blocks, shortened
from strata_tui.systems.stratavarious.home import Home
from strata_tui.writing.edits import Edits

MOST_SESSIONS = 3
MOST_LINES = 300
_HEADER = (
    "# StrataVarious — Working Memory\n\n"
    "> The last three sessions, oldest first. Earlier ones are in vault/sessions/.\n"
)


def add_session(edits: Edits, home: Home, lines: Sequence[str], day: date) -> None:
    """Put a block in its place by date, then roll."""
    text = edits.read(home.working_memory)
    page = Markdown(text if text.strip() else _HEADER)
    blocks = find_blocks(page)
    later = [block for block in blocks if block.day and block.day > day]
    if later and later[-1] is blocks[-1]:
        text = page.spliced(later[0].start, later[0].start, [*lines, "", "---", ""])
    elif blocks and not all(map(is_filler, page.lines[blocks[-1].end :])):
        text = page.spliced(blocks[-1].end, blocks[-1].end, ["", "---", "", *lines])
    else:
        text = "\n".join(page.lines)
        is_ruled = RULE.match(text.rstrip().rpartition("\n")[2])
        text = appended(text, "\n".join(["---", "", *lines] if blocks and not is_ruled else lines))
    edits.write(home.working_memory, text)
    roll(edits, home)


def roll(edits: Edits, home: Home) -> None:
    """Archive the oldest sessions, then shorten the rest oldest first, until the caps hold."""
    while True:
        text = edits.read(home.working_memory)
        page = Markdown(text)
        blocks = oldest_first(find_blocks(page))
        if len(blocks) <= MOST_SESSIONS and text.rstrip("\n").count("\n") < MOST_LINES:
            return
        few = blocks if len(blocks) <= MOST_SESSIONS else []
        if long := [block for block in few if _gains_from_shortening(page, block)]:
            record = _archive(edits, home, page, long[0]).relative_to(home.folder).as_posix()
            text = page.spliced(long[0].start, long[0].end, shortened(page, long[0], record))
        elif len(blocks) > 1:
            leaving = blocks[: max(len(blocks) - MOST_SESSIONS, 1)]
            for block in leaving:
                _archive(edits, home, page, block)
            text = _without(page, leaving)
        else:
            return
        edits.write(home.working_memory, text)


def oldest_first(blocks: Sequence[SessionBlock]) -> list[SessionBlock]:
    """By date. An undated block keeps its place after the one above it."""
    days, day = [], date.min
    for block in blocks:
        day = block.day or day
        days.append(day)
    return [block for _, block in sorted(zip(days, blocks, strict=True), key=lambda pair: pair[0])]


def _gains_from_shortening(page: Markdown, block: SessionBlock) -> bool:
    is_longer = block.end - block.start > len(shortened(page, block, "-"))
    return is_longer and "full_record" not in block.fields


def _archive(edits: Edits, home: Home, page: Markdown, block: SessionBlock) -> Path:
    """The file that holds the block whole, which is written unless there is one."""
    lines, folder = page.lines[block.start : block.end], home.log_folder("sessions")
    for record in block.fields.get("full_record", []):
        path = folder / Path(record).name
        whole = Markdown(edits.read(path))
        if any(shortened(whole, held, record) == lines for held in find_blocks(whole)):
            return path
    text = "\n".join(lines) + "\n"
    stem = f"{block.day or 'undated'}-{file_stem(block.id, 'session', 80)}"
    if edits.read(folder / f"{stem}.md") == text:
        return folder / f"{stem}.md"
    path = edits.free_path(folder, stem)
    edits.write(path, text)
    return path


def _without(page: Markdown, blocks: Sequence[SessionBlock]) -> str:
    lines = page.lines
    for block in sorted(blocks, key=lambda block: -block.start):
        end = block.end
        while end < len(lines) and is_filler(lines[end]):
            end += 1
        if end < len(lines):
            del lines[block.start : end]
        else:
            lines[page.content_end(0, block.start) :] = [""]
    return "\n".join(lines)
