"""Show what the hooks would tell the model at a prompt, and why. No session is told anything."""

from __future__ import annotations

import os
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence

from strata_tui.brief.build import build_brief
from strata_tui.claude.hook_settings import hooks_installed
from strata_tui.cli.invocation import Invocation, item_json, progress_line, warn
from strata_tui.documents.text import clip, without_surrogates
from strata_tui.model.item import Item
from strata_tui.recall.building import RecallBuilder
from strata_tui.recall.lookup import Recollection, telling_lines
from strata_tui.recall.pointer import pointer_to
from strata_tui.recall.telling import unmuted
from strata_tui.recall.wording import MOST_ITEMS, news_text, pointer_text, told_text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="TEXT")
    moment = parser.add_mutually_exclusive_group()
    moment.add_argument("--error", action="store_true", help="TEXT is a failed command's output")
    moment.add_argument("--file", action="store_true", help="TEXT is the path of a file")


def run(call: Invocation) -> int:
    options, workspace = call.options, call.loader.workspace
    if not workspace.config.recall:
        warn(f"recall is off in {workspace.label(workspace.places.config_file)}")
        call.answer([], [])
        return 0
    memory, builder = call.memory(), RecallBuilder(call.loader)
    with progress_line("Indexing") as progress:
        builder.refresh(memory, progress=progress)
    index, text = builder.index(), without_surrogates(" ".join(options.words))
    if options.file:
        found = index.at_file(os.path.realpath(workspace.project.launch / text))
    else:
        found = index.at_failure(text) if options.error else index.at_prompt(text)
    wanted = unmuted(index, found)
    places = index.facts["root"], index.facts["home"]
    number = told_text(wanted, *places)[1]
    has_brief = number and hooks_installed(workspace)
    in_brief = builder.told_whole_by(build_brief(call.loader).text) if has_brief else []
    items = {(str(item.path), item.line): item for item in memory.items}
    value = [_as_json(call, items[e.path, e.line], e, in_brief) for e in wanted[:number]]
    told, new = news_text(wanted, in_brief.__contains__, *places)
    asked = "".join(telling_lines(text)[:1]) if options.error else text
    if not (found or options.file) and (pointer := pointer_to(index.facts, asked, "")):
        told = pointer_text(*pointer, index.facts["program"])
    judged = [each for each in wanted[:MOST_ITEMS] if each in new or each.key in in_brief]
    call.answer(value, [told or "Nothing comes back.", *_reasons(judged, in_brief)])
    return 0


def _as_json(
    call: Invocation, item: Item, each: Recollection, in_brief: Sequence[str]
) -> dict[str, object]:
    return item_json(call, item) | {
        "score": float(f"{each.score:.4g}"),
        "snippet": ": ".join(filter(None, (each.title, each.gist))),
        "snippet_line": each.line,
        "also_in": [],
        "why": each.why,
        "in_brief": each.key in in_brief,
    }


def _reasons(found: Sequence[Recollection], in_brief: Sequence[str]) -> Iterator[str]:
    yield from ["\nWhy:"] * bool(found)
    for each in found:
        skipped = "; the brief has all of it, so it is not told again" * (each.key in in_brief)
        yield f"  {clip(each.title, 50)}  ({each.why}{skipped})"
