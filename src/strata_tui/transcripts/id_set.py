"""A set for the ids of millions of records."""

from __future__ import annotations

from collections.abc import Iterable

_BUCKETS = 1 << 14


class IdSet:
    """Keeps an id's 8-byte hash, where a `set` takes over 100 bytes. It cannot be stored."""

    def __init__(self) -> None:
        self._buckets: dict[int, bytearray] = {}

    def update(self, ids: Iterable[str]) -> None:
        for code in map(hash, ids):
            self._buckets.setdefault(code % _BUCKETS, bytearray()).extend(_packed(code))

    def __contains__(self, key: object) -> bool:
        bucket = self._buckets.get(hash(key) % _BUCKETS)
        return bucket is not None and _packed(hash(key)) in bucket


def _packed(code: int) -> bytes:
    return code.to_bytes(8, signed=True)
