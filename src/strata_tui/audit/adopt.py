"""Bringing a stranded memory folder into the one that sessions read."""

from __future__ import annotations

from pathlib import Path

from strata_tui.claude.paths import ARCHIVE
from strata_tui.documents.links import (
    read_links,
    retargeted,
)
from strata_tui.documents.markdown import BULLET, Markdown, appended
from strata_tui.host.files import markdown_files, name_key, names_in, spelled
from strata_tui.writing.edits import Edits


def adopt(old: Path, own: Path, edits: Edits) -> None:
    """Move every note. Of two that differ under one name both stay, the newcomer numbered."""
    old_index, index = spelled(old, "MEMORY.md"), spelled(own, "MEMORY.md")
    files = [path for path in markdown_files(old) if edits.exists(path)]
    names = {name_key(name) for name in (*names_in(own), *(path.name for path in files))}
    targets: dict[Path, Path] = {}
    for path in (path for path in files if path != old_index):
        target = spelled(own, path.relative_to(old).as_posix())
        if edits.exists(target) and edits.read_bytes(target) != edits.read_bytes(path):
            target = edits.free_path(target.parent, target.stem, names)
        targets[path] = target
    for path, target in targets.items():
        is_held = edits.exists(target)
        text = edits.read(path)
        edits.move(path, target)
        if not is_held and (changed := _following(text, path.parent, targets)) != text:
            edits.write(target, changed)
    if old_index not in files:
        return
    listing = _following(edits.read(old_index), old, targets)
    if edits.read(index).strip():
        edits.write(index, _joined(edits.read(index), listing))
        edits.move(old_index, edits.free_path(own / ARCHIVE, "stranded-index"))
    else:
        edits.move(old_index, index)
        edits.write(index, listing)


def _following(text: str, folder: Path, targets: dict[Path, Path]) -> str:
    """The text with its links following the notes that were numbered."""
    for link in read_links(Markdown(text), rows=True):
        is_stem = link.style == "wiki" and not link.target.endswith(".md")
        path = folder / (f"{link.target}.md" if is_stem else link.target)
        if (target := targets.get(path)) and target.name != path.name:
            head, slash, _ = link.target.rpartition("/")
            text = retargeted(text, link, head + slash + (target.stem if is_stem else target.name))
    return text


def _joined(index: str, listing: str) -> str:
    held, page = set(index.split("\n")), Markdown(listing)
    lines = [
        line
        for line, is_prose in zip(page.lines, page.is_prose, strict=True)
        if not is_prose or not line.strip() or not (line in held or line.startswith("# "))
    ]
    added = "\n".join(lines).strip("\n")
    if BULLET.match(added) and BULLET.match(index.removesuffix("\n").rpartition("\n")[2]):
        return index.removesuffix("\n") + f"\n{added}\n"
    return appended(index, added) if added else index
