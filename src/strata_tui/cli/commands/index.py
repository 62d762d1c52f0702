"""Keep and index this project's sessions now, and from now on.

The copies outlive the agents' transcripts. It asks nothing, except before a download.
"""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser
from pathlib import Path

from strata_tui.cli.confirm import ask
from strata_tui.cli.invocation import Invocation, progress_line, warn
from strata_tui.documents.text import count
from strata_tui.errors import BadInputError
from strata_tui.search import embedding
from strata_tui.search.readiness import note_readiness, setting_of
from strata_tui.search.searcher import Searcher
from strata_tui.sessions.captures import OUTLINE
from strata_tui.sessions.capturing import start_keeping, what_keeping_means
from strata_tui.sessions.pauses import why_capture_is_off
from strata_tui.sessions.size_limit import announce_excess, kept_bytes
from strata_tui.store.answers import AnswerStore
from strata_tui.store.state import files_of
from strata_tui.store.table import CAPTURES


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--meaning", action="store_true", help="search by meaning too, from now on")
    parser.add_argument("--model", metavar="DIR", help="the same, with the model in this folder")
    parser.add_argument("-y", "--yes", action="store_true", help="download without asking")


def run(call: Invocation) -> int:
    workspace = call.loader.workspace
    workspace.refuse_if_read_only()
    if call.options.meaning or call.options.model:
        _get_model(call)
    if not (why_off := why_capture_is_off(call.loader)):
        start_keeping(workspace)
    answers, searcher = AnswerStore(os.path.realpath(call.options.folder)), Searcher(call.loader)
    with progress_line("Indexing") as progress:
        searcher.refresh(progress)
    with progress_line("Embedding") as progress:
        vectors = searcher.refresh_meaning(progress)
    setting = setting_of(searcher)
    note_readiness(searcher, answers, setting, is_wide=False)
    for warning in filter(None, (*searcher.warnings, announce_excess(workspace))):
        warn(warning)
    turns, feed = searcher.turns.turn_counts(), searcher.feeds.get(setting.root)
    kept, size = len(files_of(CAPTURES, workspace).names(OUTLINE)), kept_bytes(workspace)
    value = {
        "sessions": len(turns),
        "turns": sum(turns.values()),
        "read": len(feed.changed) if feed else 0,
        "kept": kept,
        "kept_bytes": size,
        "vectors": vectors,
        "capture_off": why_off or None,
    }
    found = f"{count(len(turns), 'session')} with {count(sum(turns.values()), 'turn')}"
    lines = [
        f"{found} can be searched{', also by meaning' * bool(vectors)}. "
        f"{kept:,} kept, in {size / 10**6:.1f} of {workspace.config.history_limit_mb:,} MB.",
        f"Capture is off, so nothing new was read: {why_off}"
        if why_off
        else what_keeping_means(workspace),
        setting.advice,
    ]
    call.answer(value, filter(None, lines))
    return 0


def _get_model(call: Invocation) -> None:
    places, options = call.workspace.places, call.options
    embedding.require_extra()
    question = f"Download {embedding.REPOSITORY} ({embedding.MEGABYTES} MB) from Hugging Face?"
    if options.model:
        embedding.choose_model(places, Path(options.model))
    elif not embedding.chosen_model(places):
        if not (options.yes or sys.stdin.isatty()):
            raise BadInputError(f"{question} No terminal to ask on; pass --yes, or --model DIR")
        if options.yes or ask(question):
            embedding.choose_model(places, embedding.download_model(places))
