"""List what the next session loads, in order, with sizes and the lines that are cut."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Iterator

from strata_tui.brief.build import build_brief
from strata_tui.brief.context import ContextEntry, estimate_tokens, read_context
from strata_tui.claude.hook_settings import hooks_installed, why_hooks_are_off
from strata_tui.claude.settings import read_settings
from strata_tui.cli.invocation import Invocation, columns
from strata_tui.documents.text import count

_BAR_WIDTH = 12


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--brief", action="store_true", help="print strata-tui's own part")


def run(call: Invocation) -> int:
    if call.options.brief:
        text = build_brief(call.loader).text
        brief = {"text": text, "chars": len(text), "tokens": estimate_tokens(text)}
        call.answer(brief, [text.rstrip("\n")])
        return 0
    entries = read_context(call.loader, call.loader.load_working())
    call.answer([_as_json(entry) for entry in entries], _lines(call, entries))
    return 0


def _as_json(entry: ContextEntry) -> dict[str, object]:
    return {
        "path": entry.path,
        "loaded_by": entry.loaded_by,
        "chars": entry.chars,
        "tokens": entry.tokens,
        "first_cut_line": entry.first_cut_line,
        "lost_lines": len(entry.lost),
        "repeats": [
            {"line": each.line, "first_path": each.first_path, "first_line": each.first_line}
            for each in entry.repeats
        ],
    }


def _lines(call: Invocation, entries: list[ContextEntry]) -> Iterator[str]:
    largest = max((entry.tokens for entry in entries), default=0) or 1
    yield from columns(
        [
            [
                "#" * round(_BAR_WIDTH * entry.tokens / largest) or ".",
                f"~{entry.tokens:,}",
                entry.loaded_by,
                "the brief" if entry.is_brief else call.workspace.label(entry.path),
                "; ".join(_remarks(call, entry)),
            ]
            for entry in entries
        ]
    )
    total = sum(entry.tokens for entry in entries)
    yield f"About {count(total, 'token')} in all (estimated)." if entries else "Nothing is loaded."
    if not hooks_installed(call.workspace):
        why = why_hooks_are_off(read_settings(call.workspace))
        yield f"The brief is not loaded: {why or 'strata-tui setup adds its hook'}."


def _remarks(call: Invocation, entry: ContextEntry) -> Iterator[str]:
    if entry.lost:
        yield f"cut at line {entry.first_cut_line}, {count(len(entry.lost), 'line')} lost"
    if entry.repeats:
        first = call.workspace.label(entry.repeats[0].first_path)
        yield f"{count(len(entry.repeats), 'line')} loaded twice (see {first})"
