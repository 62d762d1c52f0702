"""The client's messages, one a line, of which no more than a limit is ever held."""

from __future__ import annotations

import json
from typing import BinaryIO

from msgspec import Struct

from strata_tui.documents.regex import regex

LONGEST_MESSAGE = 1 << 20
_END = 400
# Some clients put a request's id before its `params`, and others after them.
_ID = r'"id"\s*:\s*(-?(?:0|[1-9][0-9]{0,19})|"[\w ./:-]*")'
_ID_FIRST, _ID_LAST = regex(rf"\A\s*\{{[^{{}}]*?{_ID}\s*,"), regex(rf"{_ID}[^{{}}]*\}}\s*\Z")


class Overlong(Struct):
    """A message that was passed over. Without its `id`, a client would wait for an answer."""

    id: int | str | None


def read_message(stream: BinaryIO) -> str | Overlong:
    """Empty at the stream's end."""
    piece = stream.readline(LONGEST_MESSAGE + 1)
    if len(piece) <= LONGEST_MESSAGE or piece.endswith(b"\n"):
        return piece.decode(errors="replace")
    head, tail = piece[:_END], piece[-_END:]
    while not tail.endswith(b"\n") and (piece := stream.readline(LONGEST_MESSAGE)):
        tail = (tail + piece)[-_END:]
    first, last = (end.decode(errors="replace") for end in (head, tail))
    found = _ID_FIRST.search(first) or _ID_LAST.search(last)
    return Overlong(json.loads(found[1]) if found else None)
