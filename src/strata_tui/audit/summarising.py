"""The summaries of many files: from the cache, or worked out, on several cores if they are many."""

from __future__ import annotations

import pickle
import sys
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Thread
from typing import IO

import msgspec
from msgspec.structs import replace

from strata_tui.audit.file_summary import FileSummary, summary_of, with_claims
from strata_tui.host.files import document_or_nothing
from strata_tui.host.stamps import Stamp
from strata_tui.host.workers import own_orders, start_worker, workers_for
from strata_tui.host.workspace import Workspace, local_time
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.memory import Memory
from strata_tui.model.progress import Progress, unwatched
from strata_tui.store.cache import BlobCache
from strata_tui.store.table import FILE_SUMMARIES

# A process takes about as long to start as these take to summarise.
_FILES_FOR_A_WORKER = 400

# A file, whether its claims are wanted, and what is known of it.
_Order = tuple[str, bool, FileSummary | None]


def load_for_audit(loader: MemoryLoader) -> Memory:
    """While a large vault is first parsed, the other cores already summarise its files."""
    workspace = loader.workspace
    if workspace.read_only or not (swept := loader.long_load_ahead()):
        return loader.load()
    files = {Path(path): stamp for path, stamp in swept.items() if path.endswith(".md")}
    ahead = Thread(target=summarise_files, args=(workspace, files, (), False), daemon=True)
    ahead.start()
    memory = loader.load()
    ahead.join()
    return memory


def summarise_files(
    workspace: Workspace,
    files: Mapping[Path, Stamp | None],
    believed: Container[Path],
    is_everything: bool,
    progress: Progress = unwatched,
) -> dict[Path, FileSummary]:
    """The facts of each file. If the files are all there are, those of any others are dropped."""
    cache, decoder = BlobCache(workspace, FILE_SUMMARIES), msgspec.msgpack.Decoder(FileSummary)
    unused, found, missing = cache.read(), {}, []
    for path, stamp in files.items():
        key = b"%d" % hash(stamp) if stamp else b""
        try:
            held = found[path] = decoder.decode(unused.pop(key))
            if not held.has_claims and path in believed:
                missing.append((path, key))
        except (KeyError, TypeError, msgspec.DecodeError):
            missing.append((path, key))
    added, orders = {}, [(str(path), path in believed, found.get(path)) for path, _ in missing]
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
    path, is_believed, known = order
    document = document_or_nothing(Path(path))
    summary = known or summary_of(document)
    return msgspec.msgpack.encode(with_claims(summary, document) if is_believed else summary)


def _work(workspace: Workspace, orders: Sequence[_Order]) -> None:
    workspace.fence()
    for order in orders:
        pickle.dump(_summarised(order), sys.stdout.buffer)


if __name__ == "__main__":
    _work(*own_orders())
