"""Regular expressions that are compiled when first used.

A run needs few of the program's hundreds, and compiling them all was a third of its start-up.
"""

from __future__ import annotations

import re

# The hooks load this, and `typing` would be a fifth of their time.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import AnyStr


class _Uncompiled:
    def __init__(self, source: str | bytes, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        # Kept on the instance, a method costs nothing more from the second call on.
        value = self.__dict__[name] = getattr(re.compile(self._source, self._flags), name)
        return value


def regex(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Like `re.compile`. Call the result's own methods: `re.search(result, …)` does not work."""
    return _Uncompiled(source, flags)  # type: ignore[return-value]
