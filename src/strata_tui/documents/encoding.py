"""Bytes to text and back, keeping the encoding, the BOM and each line's ending."""

from __future__ import annotations

from difflib import SequenceMatcher

from msgspec import Struct

from strata_tui.documents.regex import regex

# Among all the encodings there are, a short note fits too many.
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_LIKELY = frozenset(("ascii", *_UNICODE, "cp1252", "cp1251", "cp932"))
# Pasted terminal output has enough of these to make a note look binary.
_BLANK_CONTROLS = bytes.maketrans(bytes(range(1, 9)) + bytes(range(14, 32)), b" " * 26)
_LINE = regex(r"[^\n]*\n|[^\n]+")
_LINE_AND_ENDING = regex(r"([^\r\n]*)(\r\n?|\n|)")
_ASCII_STAND_INS = {"—": "-", "–": "-", "→": "->", "…": "...", "’": "'", "“": '"', "”": '"'}


class NotTextError(ValueError):
    """The bytes are not text in any encoding that we read."""


class Document(Struct, frozen=True):
    """A file's text with LF endings, and what it takes to save an edit of it."""

    text: str = ""
    original: str = ""
    encoding: str = "utf-8"
    data: bytes = b""

    def encode(self, edited: str) -> bytes:
        """The bytes of `edited`, in which untouched lines are exactly as they were."""
        text = self._with_original_endings(edited)
        if self.encoding == "utf-16":
            order = "utf-16-be" if self.data.startswith(b"\xfe\xff") else "utf-16-le"
            return self.data[:2] + text.encode(order, "surrogatepass")
        if self.encoding in _UNICODE:
            return text.encode(self.encoding, "surrogateescape")
        # Shift-JIS spells some characters in two ways, so a line's own bytes are looked up.
        saved = dict(
            zip(
                (line for line, _ in _LINE_AND_ENDING.findall(self.original)),
                self.data.splitlines(),
                strict=False,
            )
        )
        return b"".join(
            (saved.get(line) or self._as_legacy(line)) + ending.encode()
            for line, ending in _LINE_AND_ENDING.findall(text)
        )

    @property
    def as_utf8(self) -> str:
        """What Claude Code makes of a file in an older encoding, or with one stray byte."""
        return self.text if self.encoding in _UNICODE else self.data.decode(errors="replace")

    def _as_legacy(self, line: str) -> bytes:
        for character, stand_in in _ASCII_STAND_INS.items():
            if not character.encode(self.encoding, "ignore"):
                line = line.replace(character, stand_in)
        # Markdown reads a character reference as the character, so nothing is lost.
        return line.encode(self.encoding, "xmlcharrefreplace")

    def _with_original_endings(self, edited: str) -> str:
        if self.original == self.text:
            return edited
        if "\n" not in self.original:
            return edited.replace("\n", "\r")
        crlf, total = self.original.count("\r\n"), self.original.count("\n")
        if crlf == total:
            return edited.replace("\n", "\r\n")
        usual = "\r\n" if crlf * 2 > total else "\n"
        saved, new = _LINE.findall(self.original), _LINE.findall(edited)
        lines = [line.replace("\n", usual) for line in new]
        matcher = SequenceMatcher(None, _LINE.findall(self.text), new, autojunk=False)
        for old_at, new_at, size in matcher.get_matching_blocks():
            lines[new_at : new_at + size] = saved[old_at : old_at + size]
        return "".join(lines)


def decode(data: bytes) -> Document:
    """Read UTF-8, UTF-16, Windows-1252, Windows-1251 or Shift-JIS, with any line ending."""
    # It takes long to load, and some commands read no file.
    from chardet import EncodingEra
    from chardet.pipeline.orchestrator import _run_pipeline_core as detect

    # Pages of English would drown out one Russian sentence, so only the telling lines are given.
    lines = enumerate(data.translate(_BLANK_CONTROLS).splitlines(keepends=True))
    telling = b"".join(line for n, line in lines if n < 3 or not line.isascii() or 0 in line)
    # This is `chardet.detect` without its guess at the language, which is nine tenths of the time
    # and 28 MB of models. It is not public, so chardet's version is pinned.
    encoding = detect(telling, EncodingEra.ALL, len(data) + 1, include_encodings=_LIKELY)[
        0
    ].encoding
    if encoding is None:
        raise NotTextError("it is binary, not text")
    try:
        original = data.decode(encoding, "surrogateescape")
    except UnicodeDecodeError as error:
        raise NotTextError(f"it is {encoding.upper()} that is cut off or damaged") from error
    text = original.replace("\r\n" if "\n" in original else "\r", "\n")
    return Document(text, original, "utf-8" if encoding == "ascii" else encoding, data)
