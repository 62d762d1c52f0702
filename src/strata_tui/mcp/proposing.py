"""The tool `propose`: an entry that waits for the person. It writes no memory."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec import Meta, Struct

from strata_tui.documents.sameness import wording
from strata_tui.documents.text import one_line, without_surrogates
from strata_tui.errors import BadInputError, BlockedError
from strata_tui.mcp.desk import Desk
from strata_tui.mcp.naming import item_id
from strata_tui.model.draft import CATEGORIES, DETAILS, Entry, Part
from strata_tui.model.item import Item, Kind
from strata_tui.notes.add import already_held
from strata_tui.scan import scan
from strata_tui.sessions.suggestions import Reception, suggest

_PARTS = {"fact": Part.FACTS, "note": Part.NOTES, "dead_end": Part.DEAD_ENDS}
_NEEDED = {Part.NOTES: "body", Part.DEAD_ENDS: "why"}
_ANSWERS = {
    Reception.NEW: "Proposed. It is not in memory yet: it waits for the person's yes, in "
    "strata-tui or at the next close.",
    Reception.WAITING: "Not added: a proposal with this text waits for the person already.",
    Reception.DECLINED: "Not added: the person has declined this. Do not propose it again.",
    Reception.WRITTEN: "Not added: the person has accepted this before.",
}


def _said(description: str, longest: int = 500) -> Meta:
    return Meta(max_length=longest, description=description)


class ProposeArguments(Struct, forbid_unknown_fields=True):
    """Propose one thing for this project's memory: a lasting fact, a note (a decision, a cause
    and its fix, a convention) or a dead end. It is kept only if the person says yes. Propose what
    a later session would otherwise have to find out again, not progress or what the code shows.
    """

    # An `enum` alone names no type, which strict clients want.
    kind: Annotated[Literal["fact", "note", "dead_end"], Meta(extra_json_schema={"type": "string"})]
    text: Annotated[str, _said("One line: the fact, the note's title, or what was tried.")]
    body: Annotated[str, _said("For a note: its text, with the reason.", 4_000)] = ""
    category: Annotated[str, _said(f"For a note: one of {', '.join(CATEGORIES)}.")] = ""
    why: Annotated[str, _said("For a dead end: why it failed.")] = ""
    instead: Annotated[str, _said("For a dead end: what to do instead.")] = ""
    cues: Annotated[
        list[Annotated[str, Meta(max_length=200)]],
        Meta(
            max_length=12,
            description="When it should come back: words of a later request, "
            "the text of an error, paths of files.",
        ),
    ] = []


def propose(desk: Desk, asked: ProposeArguments) -> str:
    workspace, entry = desk.workspace, _entry_of(asked)
    workspace.refuse_if_read_only()
    said = "\n".join([entry.text, *entry.details.values()])
    if rules := sorted({hit.rule for hit in scan(said, workspace.sensitive_terms)}):
        raise BlockedError(
            f"Not added: the scan objects ({', '.join(rules)}). Say it without that."
        )
    if item := _held(desk, entry):
        return f"Not added: memory has it already, as {item_id(item)}."
    entry.session = desk.session
    return _ANSWERS[suggest(workspace, entry)]


def _entry_of(asked: ProposeArguments) -> Entry:
    part = _PARTS[asked.kind]
    given = {
        "body": without_surrogates(asked.body).strip(),
        "category": one_line(asked.category).lower(),
        "why": one_line(asked.why),
        "instead": one_line(asked.instead),
        "cues": "\n".join(dict.fromkeys(filter(None, map(one_line, asked.cues)))),
    }
    entry = Entry(part, one_line(asked.text), {n: value for n, value in given.items() if value})
    if not entry.text:
        raise BadInputError("`text` is empty")
    if stray := [name for name in entry.details if name not in DETAILS[part]]:
        raise BadInputError(f"a {asked.kind} has no `{stray[0]}`")
    if part in _NEEDED and not entry.detail(_NEEDED[part]):
        raise BadInputError(f"a {asked.kind} needs `{_NEEDED[part]}`")
    if entry.detail("category") not in ("", *CATEGORIES):
        raise BadInputError(f"`category` must be one of {', '.join(CATEGORIES)}")
    return entry


def _held(desk: Desk, entry: Entry) -> Item | None:
    memory = desk.loader.load()
    if entry.part is not Part.FACTS:
        return already_held(memory, [entry]).get(entry)
    facts = (item for item in memory.of(Kind.FACT) if not item.retired)
    return next((item for item in facts if wording(item.title) == wording(entry.text)), None)
