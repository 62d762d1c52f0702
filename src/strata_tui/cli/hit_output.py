"""A search's hits as JSON and as lines. Their text comes from an index, and is masked already."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator, Sequence

from strata_tui.documents.text import clip, count
from strata_tui.search.hits import FoundPassage, ItemHit, SearchHit, SessionHit
from strata_tui.search.query import SPEAKER_OF, TURN
from strata_tui.search.quick import Setting
from strata_tui.search.snippet import Span

_BOLD, _MATCH, _DIM = "1", "1;33", "2"
_PASSAGES_SHOWN, _COPIES_NAMED = 2, 2


def hit_json(hit: SearchHit, setting: Setting) -> dict[str, object]:
    common = {"score": float(f"{hit.score:.4g}"), "has_every_word": hit.has_every_word}
    if isinstance(hit, ItemHit):
        copies = [{"path": path, "line": line} for path, line in hit.also_in]
        found = {"snippet": hit.snippet, "snippet_line": hit.line, "also_in": copies}
        return hit.listed | {"from_repository": hit.row in setting.repositorys} | common | found
    best = hit.passages[0]
    return {
        "kind": TURN,
        "system": hit.agent,
        "title": hit.title,
        "path": hit.path,
        "line": 1,
        "date": best.time.date().isoformat(),
        "category": "",
        "tags": [],
        "project": hit.project,
        "retired": False,
        "cues": [],
        "origin_session": hit.session,
        "origin_turn": best.turn or None,
        "from_repository": False,
        **common,
        "snippet_line": 1,
        "also_in": [],
        "session": hit.session,
        "agent": hit.agent,
        "branch": hit.branch,
        "changed_files": hit.changed_files,
        **_passage_json(best),
        "passages": list(map(_passage_json, hit.passages)),
    }


def _passage_json(passage: FoundPassage) -> dict[str, object]:
    return {
        "turn": passage.turn,
        "speaker": SPEAKER_OF[passage.what],
        "what": passage.what,
        "labels": passage.labels,
        "snippet": passage.snippet,
    }


def hit_lines(hits: Sequence[SearchHit], setting: Setting) -> Iterator[list[tuple[str, str]]]:
    """Each line as pieces of text with their styles."""
    for hit in hits:
        about, where = (
            _of_item(hit, setting) if isinstance(hit, ItemHit) else _of_turn(hit, setting)
        )
        title = _marked(clip(hit.title, 80), hit.title_spans, _BOLD)
        yield [*title, (f"  ({' · '.join(str(part) for part in about if part)})", _DIM)]
        yield [(f"  {where}", _DIM)]
        if isinstance(hit, SessionHit):
            for passage in hit.passages[:_PASSAGES_SHOWN]:
                said = _marked(passage.snippet, passage.spans, "")
                yield from [[(f"  {passage.caption}: ", _DIM), *said]] * (passage.what != "title")
        elif hit.snippet != hit.title:
            yield [("  ", ""), *_marked(hit.snippet, hit.spans, "")]


def _of_item(hit: ItemHit, setting: Setting) -> tuple[list[object], str]:
    listed, path = hit.listed, hit.listed["path"]
    theirs = "from the repository" * (hit.row in setting.repositorys)
    if path.startswith(f"{setting.root}/") and setting.root != setting.home:
        path = path.removeprefix(f"{setting.root}/")
    elif path.startswith(f"{setting.home}/"):
        path = "~" + path.removeprefix(setting.home)
    named = [f"{os.path.basename(file)}:{line}" for file, line in hit.also_in[:_COPIES_NAMED]]
    named += [f"{len(rest)} more" for rest in [hit.also_in[_COPIES_NAMED:]] if rest]
    where = f"{path}:{hit.line}" + f"  (also in {', '.join(named)})" * bool(named)
    return [listed["kind"], listed["project"], listed["date"], theirs], where


def _of_turn(hit: SessionHit, setting: Setting) -> tuple[list[object], str]:
    best, is_ours = hit.passages[0], hit.root == setting.root
    changed = f"{count(len(hit.changed_files), 'file')} changed since" * bool(hit.changed_files)
    about = [
        f"{hit.agent} session",
        hit.project * (not is_ours),
        hit.branch,
        best.time.date(),
        changed,
    ]
    words = [*["-C", hit.root] * (not is_ours), "sessions", "show", hit.session]
    return about, shlex.join(["strata-tui", *words, *["--turn", str(best.turn)] * bool(best.turn)])


def _marked(text: str, spans: Sequence[Span], style: str) -> list[tuple[str, str]]:
    pieces, at = [], 0
    for start, end in spans:
        pieces += [(text[at:start], style), (text[start:end], _MATCH)]
        at = end
    return [*pieces, (text[at:], style)]
