"""Reading files and folders that may be missing, huge, special or spelled in another case."""

from __future__ import annotations

import os
import stat
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

from strata_tui.documents.encoding import Document, NotTextError, decode
from strata_tui.errors import UnreadableError, cause_of
from strata_tui.host.fence import refuse_outward_link
from strata_tui.host.unix import NO_WAIT

# The largest real memory file seen is 0.2 MB, and Claude Code itself stops at 4 MiB.
MAX_FILE_BYTES = 8 * 1024 * 1024
# Any line can be an item with findings of its own, so bytes alone do not bound the work.
MAX_LINES = 50_000
MAX_LINE_BYTES = 2 * 1024 * 1024
# For YAML and TOML, whose parsers are slow.
MAX_SETTINGS_BYTES = 1024 * 1024


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes | None:
    """A regular file's bytes, or `None` if there is no such file."""
    refuse_outward_link(path)
    try:
        # Opening a named pipe would otherwise wait for ever.
        descriptor = os.open(path, os.O_RDONLY | NO_WAIT)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        # A name with a NUL or half a character in it, as a link may have, names no file.
        return None
    except OSError as error:
        raise UnreadableError(path, cause_of(error)) from error
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
            raise UnreadableError(path, f"it is {kind}, not a file")
        if status.st_size > limit:
            raise UnreadableError(path, f"it is larger than {limit >> 20} MiB")
        with open(descriptor, "rb", buffering=0, closefd=False) as file:
            return file.readall()
    except OSError as error:
        raise UnreadableError(path, cause_of(error)) from error
    finally:
        os.close(descriptor)


def excess_of(path: Path, data: bytes) -> str:
    """The limit that a file's bytes pass, if any, to follow "it is"."""
    if len(data) > MAX_FILE_BYTES:
        return f"larger than {MAX_FILE_BYTES >> 20} MiB"
    if len(data) <= MAX_LINES or path.suffix.lower() != ".md":
        return ""
    ending = b"\n" if b"\n" in data else b"\r"
    if data.count(ending) > MAX_LINES:
        return f"longer than {MAX_LINES:,} lines"
    is_wide = len(data) > MAX_LINE_BYTES and max(map(len, data.split(ending))) > MAX_LINE_BYTES
    return f"wider than {MAX_LINE_BYTES >> 20} MiB in one line" if is_wide else ""


def as_document(path: Path, data: bytes) -> Document:
    if excess := excess_of(path, data):
        raise UnreadableError(path, f"it is {excess}")
    try:
        return decode(data)
    except NotTextError as error:
        raise UnreadableError(path, str(error)) from error


def read_document(path: Path, limit: int = MAX_FILE_BYTES) -> Document | None:
    """A text file, or `None` if there is no such file."""
    data = read_bytes(path, limit)
    return None if data is None else as_document(path, data)


def document_or_nothing(path: Path) -> Document:
    """A file, for questions to which an unreadable one answers no."""
    try:
        return read_document(path) or Document()
    except UnreadableError:
        return Document()


def text_or_nothing(path: Path) -> str:
    return document_or_nothing(path).text


def name_key(name: str) -> str:
    """Equal for file names that differ only in case or Unicode form."""
    return name.lower() if name.isascii() else unicodedata.normalize("NFC", name).casefold()


def form_key(name: str) -> str:
    """Equal for names that differ only in Unicode form."""
    return unicodedata.normalize("NFC", name)


def as_stored(path: Path) -> Path:
    """A path in the Unicode form that its folders list. macOS opens it in any form."""
    if str(path).isascii():
        return path
    folder = Path(path.anchor)
    for name in path.relative_to(folder).parts:
        if not os.path.isdir(folder):
            return path
        if not name.isascii() and name not in (names := names_in(folder)):
            name = next((found for found in names if form_key(found) == form_key(name)), name)
        folder /= name
    return folder


def forms_of(folder: Path) -> list[Path]:
    """A folder's path as given, composed and decomposed, unless that is another folder's."""
    forms = (Path(unicodedata.normalize(form, str(folder))) for form in ("NFC", "NFD"))
    others = [form for form in forms if form != folder]
    real = os.path.realpath(as_stored(folder)) if others else ""
    return [folder, *(form for form in others if os.path.realpath(as_stored(form)) == real)]


def spelled(folder: Path, relative: str) -> Path:
    """A path under `folder` as it is spelled on disk, or as given where it does not exist."""
    path = folder
    for name in relative.split("/"):
        if not os.path.lexists(path / name):
            wanted = name_key(name)
            name = next((found for found in names_in(path) if name_key(found) == wanted), name)
        path /= name
    return path


def names_in(folder: Path) -> list[str]:
    """A folder's entries in order; none if it cannot be listed."""
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def markdown_files(
    folder: Path,
    on_error: Callable[[UnreadableError], None] = lambda _: None,
    deep: bool = True,
) -> Iterator[Path]:
    """The `*.md` entries under a folder, in order. Hidden folders are left out."""
    pending, visited = [folder], set()
    while pending:
        current = pending.pop()
        try:
            refuse_outward_link(current)
            status = current.stat()
            with os.scandir(current) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except UnreadableError as error:
            on_error(error)
            continue
        except OSError as error:
            on_error(UnreadableError(current, cause_of(error)))
            continue
        if (status.st_dev, status.st_ino) in visited:
            continue
        visited.add((status.st_dev, status.st_ino))
        inner = []
        for entry in entries:
            if entry.name.startswith("."):
                continue
            if entry.name.lower().endswith(".md"):
                yield current / entry.name
            elif deep and os.path.isdir(entry):
                inner.append(current / entry.name)
        pending += reversed(inner)
