"""Forms for a Draft's entries, and the keys that write one note or dead end."""

from __future__ import annotations

from collections.abc import Callable

from msgspec.structs import replace
from rich.cells import cell_len

from strata_tui.documents.text import one_line
from strata_tui.model.draft import CATEGORIES, DETAILS, OPTIONAL_DETAILS, Entry, Part
from strata_tui.notes.add import propose_entry
from strata_tui.ui.dialogs.preview import PreviewScreen
from strata_tui.ui.dialogs.questions import Answers, Field, Form
from strata_tui.ui.pages.drafts import detail_label
from strata_tui.ui.shell import Shell

_TEXT_FIELDS = {
    Part.NOTES: Field("text", "Title", hint="the point, in one line"),
    Part.DEAD_ENDS: Field("text", "What was tried", hint="the approach, in a few words"),
}
_HINTS = {
    "category": ", ".join(CATEGORIES),
    "body": "what a later session should know",
    "tags": "chosen for you if left empty",
    "supersedes": "title of the note it replaces",
    "triggers": "commands or paths, one a line",
    "cues": "when it should come back, one a line",
    "scope": "empty for all projects",
    "why": "the reason",
    "instead": "what works",
    "context": "what you were doing",
    "retry_when": "what would have to change",
}


def edit_entry(
    shell: Shell,
    entry: Entry,
    done: Callable[[], object],
    title: str = "",
    details: bool = True,
    verb: str = "save",
) -> None:
    """Let the person change an entry. `done` is called only if they save."""
    first = _TEXT_FIELDS.get(entry.part, Field("text", "Text"))
    fields = [replace(first, value=entry.text, is_required=True)]
    names = [name for name in DETAILS.get(entry.part, ()) if details and _is_asked(entry, name)]
    for name in sorted(names, key=lambda name: name != "body"):
        value = " ".join(entry.listed(name)) if name == "tags" else entry.detail(name)
        is_long = name in ("body", "triggers", "cues")
        field = Field(name, detail_label(name), value, _HINTS.get(name, ""), is_long)
        fields.append(replace(field, is_required=entry.part is Part.DEAD_ENDS and name == "why"))
    room = min(shell.size.width - 9, 60)
    fields = [replace(f, is_long=f.is_long or cell_len(f.value) > room) for f in fields]

    def keep(answers: Answers | None) -> None:
        if answers is None:
            return
        entry.text, entry.edited, entry.ticked = one_line(answers.pop("text")), True, True
        if "tags" in answers:
            answers["tags"] = "\n".join(answers["tags"].replace(",", " ").replace("#", " ").split())
            answers["category"] = _category(answers["category"])
        entry.details = {
            name: value for name, value in {**entry.details, **answers}.items() if value
        }
        done()

    shell.push_screen(Form(title or entry.part.label, fields, _check, verb), keep)


def _is_asked(entry: Entry, name: str) -> bool:
    is_usual = name not in OPTIONAL_DETAILS or (entry.part, name) == (Part.NOTES, "supersedes")
    return is_usual or bool(entry.detail(name))


def _category(typed: str) -> str:
    """A category from its first letters."""
    found = [name for name in CATEGORIES if f"{name}s".startswith(typed.strip().lower())]
    return found[0] if len(found) == 1 else ""


def _check(answers: Answers) -> str:
    is_unknown = answers.get("category") and not _category(answers["category"])
    return f"The category is one of: {_HINTS['category']}." if is_unknown else ""


def new_note(shell: Shell) -> None:
    """Ask for a note, and show its diff."""
    write_one(shell, Entry(Part.NOTES, "", {"category": "convention"}), "New note")


def bury(shell: Shell) -> None:
    """Ask for a dead end, and show its diff."""
    write_one(shell, Entry(Part.DEAD_ENDS, ""), "Bury a dead end")


def write_one(shell: Shell, entry: Entry, title: str) -> None:
    """The form of a note or a dead end, and then its diff."""

    def preview() -> None:
        shell.push_screen(PreviewScreen(propose_entry(shell.loader, entry)), previewed)

    def previewed(is_written: bool | None) -> None:
        # Back from the diff is back to the form, with all that was typed.
        if not is_written:
            ask()

    def ask() -> None:
        edit_entry(shell, entry, preview, title, verb="preview")

    if shell.may_write():
        ask()
