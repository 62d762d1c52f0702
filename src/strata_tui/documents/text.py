"""Turning any text into something safe to show, to store in a field or to name a file."""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections.abc import Iterator

from strata_tui.documents.regex import regex

_SURROGATE = regex("[\ud800-\udfff]")
_BLANK = r"[ \t\r\n\v\f\x1c-\x1e\x85\u2028\u2029]"
# Not a lone space, of which there are far more.
_BREAKS = regex(rf"{_BLANK}(?:{_BLANK}+|(?<! ))")
_UNPRINTABLE = regex(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2060-\u2064\u2066-\u2069\ufeff"
    "\ud800-\udfff\U000e0000-\U000e007f]"
)
_STRUCTURE = r"#{1,6}(?:\s|$)|[-=*_]{3,}|```|~~~|<!--|<{7}|>{7}|\[[ xX]\]\s"
_OPENS_STRUCTURE = regex(_STRUCTURE)
_ESCAPED_STRUCTURE = regex(rf"^\\(?={_STRUCTURE})")
_EMPHASIS = regex(r"(\*\*|__)(?=\S)(.{1,300}?)(?<=\S)\1")
_NOT_ALPHANUMERIC = regex(r"[\W_]+")
_SENTENCE_END = regex(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)(?<!\.\.)([.!?])\s+")


def without_surrogates(text: str) -> str:
    """Text that can be encoded: transcripts and arguments may hold half a character."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def one_line(text: str) -> str:
    """The text with every run of blanks and line breaks made one space."""
    return _BREAKS.sub(" ", without_surrogates(text)).strip()


def visible(text: str) -> str:
    """Text that cannot act on a terminal, with what was hidden in it spelled out."""
    return _UNPRINTABLE.sub(lambda match: _spell(ord(match[0])), text)


def _spell(code: int) -> str:
    return chr(0x2400 + code) if code < 0x20 else f"<U+{code:04X}>"


def inert(text: str) -> str:
    """One line that Markdown cannot take for a heading, a rule, a fence or a comment."""
    line = one_line(text)
    return f"\\{line}" if _OPENS_STRUCTURE.match(line) else line


def inert_block(text: str) -> str:
    """Free text for the body of a note: it keeps its shape, but cannot pass for a header."""
    lines = without_surrogates(text).replace("\r\n", "\n").replace("\r", "\n").strip().split("\n")
    fenced = False
    for number, line in enumerate(lines):
        if line.lstrip().startswith("```"):
            fenced = not fenced
        elif not fenced and re.match(r"# |-{3,}\s*$|<!--|<{7}|>{7}", line):
            lines[number] = f"\\{line}"
    return "\n".join([*lines, "```"] if fenced else lines)


def unescaped(text: str) -> str:
    """The reverse of `inert`."""
    return _ESCAPED_STRUCTURE.sub("", text)


def without_emphasis(text: str) -> str:
    """The text without its bold marks; names such as `__init__` stay."""
    return _EMPHASIS.sub(lambda m: m[2] if m[1] == "**" or " " in m[2] else m[0], text)


def clip(text: str, limit: int) -> str:
    """At most `limit` characters, cut between words where there are any."""
    if len(text) <= limit:
        return text
    head = text[: limit - 1]
    space = head.rfind(" ")
    head = (head[:space] if space > limit // 2 else head).rstrip(" ,;:-—(")
    return f"{head[: limit - 2]}…`" if head.count("`") % 2 else f"{head}…"


def sentences(text: str) -> list[str]:
    return [part for part in _SENTENCE_END.sub("\\1\n", one_line(text)).split("\n") if part]


def stopped(sentence: str) -> str:
    """The sentence with a mark at its end."""
    return sentence if sentence.endswith((".", "?", "!", ":", "…", "。")) else f"{sentence}."


def with_line(text: str, line: str) -> str:
    """The text with one more line at its end."""
    return f"{text}{line}\n" if not text or text.endswith("\n") else f"{text}\n{line}\n"


def fold(text: str) -> str:
    """A key for labels and names, blind to case, accents and symbols. Texts need `sameness`."""
    if not text.isascii():
        parts = unicodedata.normalize("NFKD", text)
        text = "".join(part for part in parts if not unicodedata.combining(part))
    return _NOT_ALPHANUMERIC.sub(" ", text.casefold()).strip()


def slug(text: str, fallback: str, limit: int = 48) -> str:
    """A file stem of lower-case letters, digits and hyphens, which cannot leave its folder."""
    words = unicodedata.normalize("NFC", fold(text)).split()
    stem = ""
    for word in words:
        if stem and len(stem) + len(word) >= limit:
            break
        stem = f"{stem}-{word}" if stem else word
    return stem[:limit] or fallback


def count(number: int, noun: str, plural: str = "") -> str:
    """`1 note`, `2 notes`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def short_digest(data: bytes, length: int) -> str:
    """A name by which some bytes can be known again without being kept."""
    # Loading OpenSSL would cost a quick search a tenth of its time.
    import hashlib

    return hashlib.sha256(data).hexdigest()[:length]


def numbered(name: str) -> Iterator[str]:
    """`a`, `a-2`, `a-3` and so on, for the caller to take the first that is free."""
    return (f"{name}-{number}" if number > 1 else name for number in itertools.count(1))


def code_span(text: str) -> str:
    """In more backticks than any run of them that it holds."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
