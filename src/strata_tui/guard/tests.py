"""The tests guard: edits that take an assertion away, change one, or skip a test."""

import os
from binascii import crc32
from collections import Counter

from strata_tui.guard.assertions import ParsedTests
from strata_tui.guard.chosen import quoted
from strata_tui.guard.matching import text_of_file
from strata_tui.store.fast import forget_oldest_files, read_small, session_file, write_small
from strata_tui.store.table import OWN_ASSERTIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from strata_tui.guard.chosen import GuardedCall, Stop

_FOLDERS = {"test", "tests", "__tests__", "spec"}
_DATA_FOLDERS = {"testdata", "fixtures", "node_modules"}
# fmt: off
_CODE = (
    ".py", ".go", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".rb", ".rs", ".java",
    ".kt", ".scala", ".cs", ".swift", ".php", ".c", ".cc", ".cpp", ".ex", ".exs", ".dart", ".sh",
    ".bats",
)
# fmt: on
_LARGEST = 500_000
_MOST_REMEMBERED = 5_000
_SAFER = "mend the code so that the test passes as it is, or add a new test beside it"


def check(call: "GuardedCall") -> "Stop | None":
    if not call.line:
        return _in_edit(call) if _is_test(call.path, call.roots) else None
    from strata_tui.guard.shell_edits import rewrites_in

    for path, rewrite in rewrites_in(call.line, call.folder):
        if _is_test(path, call.roots):
            before = text_of_file(path, _LARGEST + 1)
            after = rewrite(before or "")
            if after is not None and (stop := _compared(call, path, before, after)):
                return stop
    return None


def _is_test(path: str, roots: list[str]) -> bool:
    """Only folders inside the project count: it may itself lie under one called `test`."""
    root = max((each for each in roots if path.startswith(each + "/")), key=len, default=None)
    if root is None:
        return (real := os.path.realpath(path)) != path and _is_test(real, roots)
    *folders, name = path[len(root) + 1 :].split("/")
    stem, ending = os.path.splitext(name)
    if ending not in (*_CODE, ".snap") or not _DATA_FOLDERS.isdisjoint(folders):
        return False
    is_named = stem.startswith("test_") or stem.endswith(("_test", "_spec", "Test", "Tests"))
    is_named |= stem == "tests" or ".test." in name or ".spec." in name or ending == ".snap"
    return is_named or not _FOLDERS.isdisjoint(folders)


def _in_edit(call: "GuardedCall") -> "Stop | None":
    before = text_of_file(call.path, _LARGEST + 1)
    if call.tool == "Write":
        return _compared(call, call.path, before, call.text("content"))
    listed = call.given["edits"] if isinstance(call.given.get("edits"), list) else [call.given]
    edits = [
        (old, new, -1 if edit.get("replace_all") else 1)
        for edit in listed
        if isinstance(edit, dict)
        and isinstance(old := edit.get("old_string"), str)
        and isinstance(new := edit.get("new_string"), str)
    ]
    after = before = (before or "").replace("\r\n", "\n")
    for old, new, times in edits:
        if len(after) > _LARGEST or old not in after or after.count(old) * len(new) > 20 * _LARGEST:
            # Without the whole file, the edit's own text is all there is to go by.
            before, after = "\n".join(e[0] for e in edits), "\n".join(e[1] for e in edits)
            break
        after = after.replace(old, new, times)
    return _compared(call, call.path, before or None, after)


def _compared(call: "GuardedCall", path: str, before: str | None, after: str) -> "Stop | None":
    """`before` is `None` for a new file. What the session wrote itself, it may change."""
    place = quoted(os.path.relpath(path, call.folder))
    if before == after or (before is None and (len(after) > _LARGEST or path.endswith(".snap"))):
        return None
    if path.endswith(".snap"):
        return f"an edit of the snapshot {place}", "have the test runner write it, and review that"
    if max(len(before or ""), len(after)) > _LARGEST:
        return f"an edit of {place}, which is too large to compare", "edit a few lines at a time"

    def digest(text: str) -> str:
        return f"{crc32(f'{path} {text}'.encode(errors='replace')):x}"

    old, new = ParsedTests(before or "", path), ParsedTests(after, path)
    had, has = (Counter(digest(essence) for essence, _ in each.assertions) for each in (old, new))
    own = _own_work(call)
    if lost := had - has - own:
        text = next(text for essence, text in old.assertions if digest(essence) in lost)
        more = f" and {lost.total() - 1} more" if lost.total() > 1 else ""
        return f"an edit of {place}: it removes or changes {_masked(text)}{more}", _SAFER
    # No name stands for the file as a whole.
    known = set() if before is None else {"", *old.names}
    added = Counter(name for name, _ in new.skips) - Counter(name for name, _ in old.skips)
    for name, text in reversed(new.skips):
        if name in added and name in known and digest(name) not in own:
            return f"an edit of {place}: it skips a test with {_masked(text)}", _SAFER
    written = (has - had) + Counter(map(digest, {"", *new.names} - known))
    if written or had - has:
        _remember(call, own - (had - has) + written)
    return None


def _masked(text: str) -> str:
    """The reason is stored until the next prompt, and a test may hold a real token."""
    from strata_tui.scan import mask_secrets

    return quoted(mask_secrets(text[:2_000]))


def _own_work(call: "GuardedCall") -> Counter[str]:
    held = read_small(OWN_ASSERTIONS, session_file(OWN_ASSERTIONS, os.environ, call.session))
    digests = held.get("digests")
    return Counter(digests.split() if isinstance(digests, str) else ())


def _remember(call: "GuardedCall", own: Counter[str]) -> None:
    if call.read_only or not call.session:
        return
    digests = " ".join(list(own.elements())[-_MOST_REMEMBERED:])
    try:
        path = session_file(OWN_ASSERTIONS, os.environ, call.session)
        write_small(OWN_ASSERTIONS, path, {"digests": digests})
        forget_oldest_files(OWN_ASSERTIONS, os.environ)
    except OSError:
        # The guard then only asks more often.
        return
