"""Search all memory, best match first.

WORDS may hold "exact phrases" and the filters tag:, category:, project:, kind: and since:.
"""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Iterator

from strata_tui.cli.invocation import Invocation, is_repositorys, item_json, progress_line
from strata_tui.documents.text import clip, without_surrogates
from strata_tui.errors import BadInputError
from strata_tui.memory.authorship import FROM_REPOSITORY
from strata_tui.search.query import FILTERS, GLOBAL, Query, parse_query
from strata_tui.search.searcher import Searcher, SearchHit

_MOST_HITS = 1_000_000
_FILTER_HELP = {
    "tag": "only items with this tag",
    "category": "only this category, such as error",
    "project": "only this project's items",
    "kind": "only this kind, such as dead-end",
    "since": "only since an age (7d, 2w, 3m, 1y) or a date",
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
    parser.add_argument("--all", action="store_true", help="include other projects' items")
    parser.add_argument("--limit", type=int, default=10, metavar="N", help="at most N hits (10)")


def run(call: Invocation) -> int:
    options, today = call.options, call.workspace.today
    if options.limit < 1:
        raise BadInputError("--limit must be at least 1")
    query = parse_query(without_surrogates(" ".join(options.words)), today)
    for name in FILTERS:
        for value in getattr(options, name):
            query.add_filter(name, without_surrogates(value), today)
    if query == Query() and not "".join(options.words).strip():
        raise BadInputError("give a word to search for, or a filter such as --tag")
    searcher = Searcher(call.loader)
    with progress_line("Indexing") as progress:
        searcher.refresh(progress)
    hits = searcher.search(query, options.all, min(options.limit, _MOST_HITS))
    call.answer([_as_json(call, hit) for hit in hits], _lines(call, hits))
    return 0


def _as_json(call: Invocation, hit: SearchHit) -> dict[str, object]:
    found = {"score": float(f"{hit.score:.4g}"), "snippet": hit.snippet, "snippet_line": hit.line}
    return item_json(call, hit.item) | found


def _lines(call: Invocation, hits: list[SearchHit]) -> Iterator[str]:
    for hit in hits:
        item = hit.item
        parts = item.kind, item.project, item.date, FROM_REPOSITORY * is_repositorys(call, item)
        about = " · ".join(str(part) for part in parts if part)
        yield f"{clip(hit.title, 80)}  ({about})"
        yield f"  {call.workspace.label(item.path)}:{hit.line}"
        if hit.snippet != hit.title:
            yield f"  {hit.snippet}"
    if not hits:
        yield "Nothing found." + ("" if call.options.all else " --all searches every project.")
