"""Slow answers that are kept for as long as their question stays the same."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import msgspec

from strata_tui.host.workspace import Workspace
from strata_tui.systems.cache import BlobCache

T = TypeVar("T")


def remembered(
    workspace: Workspace, name: str, state: str, shape: type[T], work: Callable[[], T]
) -> T:
    """`work`'s answer, which must hold no secret. It is worked out again when `state` changes."""
    cache, key = BlobCache(workspace, name), state.encode(errors="backslashreplace")
    held = cache.read()
    with suppress(KeyError, TypeError, msgspec.DecodeError):
        return msgspec.msgpack.decode(held[key], type=shape)
    answer = work()
    with suppress(UnicodeError):
        cache.update({key: msgspec.msgpack.encode(answer)}, held)
    return answer
