"""Bytes to text and back, keeping the encoding, the BOM and each line's ending."""

from __future__ import annotations

import codecs
from difflib import SequenceMatcher

from msgspec import Struct

from strata_tui.documents.regex import regex

_BOMS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_LINE = regex(r"[^\n]*\n|[^\n]+")
_UTF8_SEQUENCE = regex(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")
_WINDOWS_PUNCTUATION = regex(rb"[\x80-\x9f]")
_ASCII_STAND_INS = {"—": "-", "–": "-", "→": "->", "…": "...", "’": "'", "“": '"', "”": '"'}


class NotTextError(ValueError):
    """The bytes are not text in any encoding that we read."""


class Document(Struct, frozen=True):
    """A file's text with LF endings, and what it takes to save an edit of it."""

    text: str = ""
    original: str = ""
    encoding: str = "utf-8"
    bom: bytes = b""

    def encode(self, edited: str) -> bytes:
        """The bytes of `edited`, in which untouched lines are exactly as they were."""
        text = self._with_original_endings(edited)
        if self.encoding == "utf-8":
            return self.bom + text.encode("utf-8", "surrogateescape")
        if self.encoding.startswith("utf-16"):
            return self.bom + text.encode(self.encoding, "surrogatepass")
        for character, stand_in in _ASCII_STAND_INS.items():
            if not character.encode(self.encoding, "ignore"):
                text = text.replace(character, stand_in)
        # Markdown reads a character reference as the character, so nothing is lost.
        return text.encode(self.encoding, "xmlcharrefreplace")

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
    """Read UTF-8, UTF-16, Windows-1252 or Latin-1, with any line ending."""
    bom, encoding = next((pair for pair in _BOMS if data.startswith(pair[0])), (b"", ""))
    body = data[len(bom) :]
    encoding = encoding or _utf16_without_bom(body)
    if encoding.startswith("utf-16"):
        try:
            original = body.decode(encoding, "surrogatepass")
        except UnicodeDecodeError as error:
            raise NotTextError("it is UTF-16 cut off in the middle of a character") from error
    elif body.count(0) * 10 > len(body):
        raise NotTextError("it is binary, not text")
    else:
        original, encoding = _decode_eight_bit(body, is_utf8=bool(bom))
    text = original.replace("\r\n" if "\n" in original else "\r", "\n")
    return Document(text, original, encoding, bom)


def _utf16_without_bom(data: bytes) -> str:
    sample = data[:400]
    if len(data) % 2 or 0 not in sample:
        return ""
    even, odd, half = sample[::2].count(0), sample[1::2].count(0), len(sample) / 2
    if odd > half * 0.6 and even < half * 0.1:
        return "utf-16-le"
    return "utf-16-be" if even > half * 0.6 and odd < half * 0.1 else ""


def _decode_eight_bit(data: bytes, is_utf8: bool) -> tuple[str, str]:
    try:
        return data.decode(), "utf-8"
    except UnicodeDecodeError:
        pass
    if is_utf8 or _UTF8_SEQUENCE.search(data):
        return data.decode("utf-8", "surrogateescape"), "utf-8"
    if _WINDOWS_PUNCTUATION.search(data):
        try:
            return data.decode("cp1252"), "cp1252"
        except UnicodeDecodeError:
            pass
    return data.decode("latin-1"), "latin-1"
