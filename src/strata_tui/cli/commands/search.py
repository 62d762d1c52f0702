"""Search memory and past sessions, best match first.

WORDS may be a whole question, and may hold "exact phrases" and each filter as in tag:redis.
"""

from __future__ import annotations

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING

from strata_tui.cli.hit_output import hit_json, hit_lines
from strata_tui.cli.parser import at_least_one
from strata_tui.cli.streams import harmless, has_colour, styled
from strata_tui.documents.text import without_surrogates
from strata_tui.errors import BadInputError
from strata_tui.search.hits import SearchHit
from strata_tui.search.query import FILTERS, GLOBAL, Query, parse_query
from strata_tui.search.quick import Setting, current_indexes
from strata_tui.search.ranking import ranked

if TYPE_CHECKING:
    from strata_tui.cli.invocation import Invocation

_MOST_HITS = 1_000_000
_EMBEDDING_SECONDS = 2
_FILTER_HELP = {
    "tag": "only items with this tag",
    "category": "only this category, such as error",
    "project": "only this project's items and sessions",
    "client": "only the documents in this client's folder",
    "kind": "only this kind, such as dead-end or turn",
    "since": "only since an age (7d, 2w, 3m, 1y) or a date",
    "until": "only up to an age or a date",
    "file": "only sessions that changed this file or folder",
    "branch": "only sessions on this branch",
    "agent": "only sessions of claude, or of codex",
    "speaker": "only turns of the person, the agent, a subagent or a tool",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", metavar="WORDS")
    for name in FILTERS:
        parser.add_argument(f"--{name}", action="append", default=[], help=_FILTER_HELP[name])
    parser.add_argument(
        "--global",
        dest="project",
        action="append_const",
        const=GLOBAL,
        help="only items that belong to no project",
    )
    parser.add_argument("--all", action="store_true", help="include other projects")
    parser.add_argument(
        "--limit", type=at_least_one, default=10, metavar="N", help="at most N hits (10)"
    )


def run(call: Invocation) -> int:
    from strata_tui.cli.invocation import progress_line, say, warn
    from strata_tui.search.readiness import note_readiness, setting_of
    from strata_tui.search.searcher import Searcher
    from strata_tui.store.answers import AnswerStore

    options, answers = call.options, AnswerStore(os.path.realpath(call.options.folder))
    query, searcher = _query_of(options, call.workspace.today), Searcher(call.loader)
    is_wide = _is_wide(options, query)
    with progress_line("Indexing") as progress:
        searcher.refresh(progress, is_wide, query.wants_turns)
        searcher.refresh_meaning(progress, _EMBEDDING_SECONDS)
    hits = searcher.search(query, is_wide, min(options.limit, _MOST_HITS))
    setting = setting_of(searcher)
    for warning in searcher.warnings:
        warn(warning)
    _print(options, query, hits, setting)
    if not options.json and (feed := searcher.feeds.get(setting.root)) and feed.why_off:
        say(f"No new turns are searched while capture is off: {feed.why_off}")
    note_readiness(searcher, answers, setting, is_wide)
    return 0


def run_quickly(options: Namespace) -> bool:
    """Answer without reading anything but the indexes, if they are current. Says whether it did."""
    query = _query_of(options, date.today())
    folder = os.path.realpath(options.folder)
    if not (found := current_indexes(os.environ, folder, _is_wide(options, query))):
        return False
    hits = ranked(found[0], query, date.today(), min(options.limit, _MOST_HITS)) if query else []
    _print(options, query, hits, found[1])
    return True


def _is_wide(options: Namespace, query: Query) -> bool:
    return bool(options.all or query.of("project"))


def _query_of(options: Namespace, today: date) -> Query:
    query = parse_query(without_surrogates(" ".join(options.words)), today)
    for name in FILTERS:
        for value in getattr(options, name):
            if name == "file" and value.startswith("../"):
                value = os.path.abspath(os.path.join(options.folder, value))
            query.add_filter(name, without_surrogates(value), today)
    if not query and not "".join(options.words).strip():
        raise BadInputError("give a word to search for, or a filter such as --tag")
    return query


def _print(options: Namespace, query: Query, hits: Sequence[SearchHit], setting: Setting) -> None:
    if options.json:
        print(json.dumps([hit_json(hit, setting) for hit in hits], indent=2))
        return
    is_coloured = has_colour(sys.stdout)
    lines = [
        "".join(styled(harmless(text), style * is_coloured) for text, style in line)
        for line in hit_lines(hits, setting)
    ]
    if not hits:
        lines.append("Nothing found." + ("" if options.all else " --all searches every project."))
    if setting.advice and len(query.phrases) > 1 and not any(hit.has_every_word for hit in hits):
        lines.append(setting.advice)
    print("\n".join(lines))
