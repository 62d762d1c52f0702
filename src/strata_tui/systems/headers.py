"""Faults of frontmatter that are the same in every system, and their repair."""

from __future__ import annotations

from strata_tui.documents.frontmatter import Frontmatter, read_frontmatter, with_closed_header
from strata_tui.model.item import Fault

# Each fold reads the header again. Any blocks past these wait for the next repair.
_MOST_FOLDED = 50


def header_faults(lines: list[str], header: Frontmatter) -> list[Fault]:
    """A header that is never closed, or that is followed by a second one."""
    if not header.closed:
        return [Fault("the frontmatter has no closing ---", header.start + 1, repairable=True)]
    if second := _second_header(lines, header):
        line = header.end + second.start + 1
        return [Fault("a second frontmatter block follows the first", line, repairable=True)]
    return []


def _second_header(lines: list[str], header: Frontmatter) -> Frontmatter | None:
    following = next((line for line in lines[header.end : header.end + 4] if line.strip()), "")
    if not header.end or following.rstrip() != "---":
        return None
    second = read_frontmatter(lines[header.end :])
    return second if second.values and second.closed else None


def with_sound_header(text: str) -> str:
    """The text with its header closed, and a second one folded into it."""
    lines = with_closed_header(text).split("\n")
    for _ in range(_MOST_FOLDED):
        header = read_frontmatter(lines)
        if (second := _second_header(lines, header)) is None:
            break
        lines = _folded(lines, header, second)
    return "\n".join(lines)


def _folded(lines: list[str], header: Frontmatter, second: Frontmatter) -> list[str]:
    top, rest = lines[: header.end - 1], lines[header.end :]
    inner = rest[second.start + 1 : second.end - 1]
    added: list[str] = []
    for block in _top_level_blocks(inner):
        key = block[0].partition(":")[0].strip().lower()
        held = header.values.get(key)
        if held is None:
            added += block
        elif len(block) == 1 and not header.get(key) and not held.items and second.get(key):
            top[held.start] = (
                " " * (len(top[held.start]) - len(top[held.start].lstrip())) + block[0]
            )
        elif not all(line in top for line in block):
            # Two values for one key: the first stays in force, and the other stays readable.
            added += [f"# {line}" for line in block]
    return [*top, *added, "---", *rest[second.end :]]


def _top_level_blocks(lines: list[str]) -> list[list[str]]:
    blocks: list[list[str]] = []
    for line in filter(str.strip, lines):
        if blocks and line[0] in " \t-":
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks
