"""The summaries of many files: from the cache, or worked out, on several cores if they are many."""

from __future__ import annotations

import pickle
import sys
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO

import msgspec
from msgspec.structs import replace

from strata_tui.audit.file_summary import FileSummary, summary_of
from strata_tui.host.files import document_or_nothing
from strata_tui.host.stamps import Stamp
from strata_tui.host.workers import own_orders, start_worker, workers_for
from strata_tui.host.workspace import Workspace, local_time
from strata_tui.model.progress import Progress
from strata_tui.store.cache import BlobCache
from strata_tui.store.table import FILE_SUMMARIES

# A process takes about as long to start as these take to summarise.
_FILES_FOR_A_WORKER = 400

# A file, and whether its claims are wanted.
_Order = tuple[str, bool]


def summarise_files(
    workspace: Workspace,
    files: Mapping[Path, Stamp | None],
    believed: Container[Path],
    is_everything: bool,
    progress: Progress,
) -> dict[Path, FileSummary]:
    """The facts of each file. If the files are all there are, those of any others are dropped."""
    cache, decoder = BlobCache(workspace, FILE_SUMMARIES), msgspec.msgpack.Decoder(FileSummary)
    unused, found, missing = cache.read(), {}, []
    for path, stamp in files.items():
        key = b"%d %d" % (hash(stamp), path in believed) if stamp else b""
        try:
            found[path] = decoder.decode(unused.pop(key))
        except (KeyError, TypeError, msgspec.DecodeError):
            missing.append((path, key))
    added, orders = {}, [(str(path), path in believed) for path, _ in missing]
    with ExitStack() as stack:
        for done, data in enumerate(_summaries(stack, workspace, orders)):
            progress(done, len(missing))
            path, key = missing[done]
            found[path] = decoder.decode(data)
            if key:
                added[key] = data
    cache.update(added, unused if is_everything else ())
    return found


def _summaries(stack: ExitStack, workspace: Workspace, orders: Sequence[_Order]) -> Iterator[bytes]:
    """What a worker does not deliver is worked out here."""
    number, outputs = workers_for(len(orders) // _FILES_FOR_A_WORKER), dict[int, IO[bytes]]()
    for place in range(number):
        with suppress(OSError):
            own = orders[place::number]
            outputs[place] = start_worker(stack, __name__, replace(workspace, now=local_time), own)
    for place, order in enumerate(orders):
        try:
            yield pickle.load(outputs[place % (number or 1)])
        except (KeyError, EOFError, pickle.UnpicklingError):
            yield _summarised(order)


def _summarised(order: _Order) -> bytes:
    path, is_believed = order
    return msgspec.msgpack.encode(summary_of(document_or_nothing(Path(path)), is_believed))


def _work(workspace: Workspace, orders: Sequence[_Order]) -> None:
    workspace.fence()
    for order in orders:
        pickle.dump(_summarised(order), sys.stdout.buffer)


if __name__ == "__main__":
    _work(*own_orders())
