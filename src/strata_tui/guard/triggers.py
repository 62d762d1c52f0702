"""The triggers of dead ends and rules: compiling them for the guard, trying and adding them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from strata_tui.claude.instructions import instruction_files, rule_folders
from strata_tui.documents.fields import split_label
from strata_tui.documents.markdown import without_bullet
from strata_tui.documents.regex import regex
from strata_tui.documents.shell import split_commands
from strata_tui.documents.text import clip, one_line
from strata_tui.errors import BadInputError
from strata_tui.guard.matching import set_off_by_command, set_off_by_edit
from strata_tui.host.files import markdown_files, text_or_nothing
from strata_tui.host.workspace import Workspace
from strata_tui.memory.authorship import FROM_REPOSITORY
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft import Entry, Part
from strata_tui.model.item import DeadEndInfo, Item, Kind
from strata_tui.scan import mask_secrets, scan
from strata_tui.scan.scrubbing import safe_line
from strata_tui.systems.base import Role
from strata_tui.systems.graveyard import triggers_in
from strata_tui.systems.markdown_files import MarkdownFile, read_markdown
from strata_tui.writing.edits import Edits
from strata_tui.writing.proposal import Proposal, propose, titled

_LONGEST_TRIGGER = 400
# Each one multiplies the time that a hostile glob can take.
_MOST_WILDCARDS = 4
_WITHHELD = "(withheld by the security scan)"
_GLOB_PART = regex(r"\*\*/|\*+|\?|\[!?[\w.-]{1,40}\]|\{[\w.,-]{1,80}\}")
_GLOB = regex(r"[\w.@+~/*?{},!\[\]-]+")
# A trigger that opens with one of these is a command, and means nothing in a file's text.
_PROGRAMS = regex(
    r"npm|npx|pnpm|yarn|bun|deno|node|pip3?|pipx|uv|poetry|conda|python3?|pytest|git|gh|make|cmake"
    r"|go|cargo|mvn|gradle|bundle|gem|rails|composer|dotnet|docker|docker-compose|podman|kubectl"
    r"|helm|terraform|aws|gcloud|brew|apt|apt-get|sudo|rm|mv|cp|chmod|chown|kill|curl|wget|ssh"
    r"|rsync|sed|awk|grep|find|cat|psql|mysql|sh|bash"
)


class TriggerMatch(Struct, frozen=True):
    """A trigger that something typed sets off, and what the guard would say."""

    trigger: str
    title: str
    message: str


def rule_files(workspace: Workspace) -> list[Path]:
    """The files in which a rule can carry a trigger."""
    rules = (path for folder in rule_folders(workspace) for path in markdown_files(folder))
    return [*instruction_files(workspace), *rules]


def compile_triggers(loader: MemoryLoader) -> list[dict[str, Any]]:
    """Every trigger in force, as JSON that holds nothing the scan objects to."""
    workspace, compiled = loader.workspace, []
    for trigger, title, message, is_repositorys in _declared(loader):
        hits = scan(trigger, workspace.sensitive_terms)
        if all(hit.kind == "injection" for hit in hits) and (forms := _forms(workspace, trigger)):
            shown = _WITHHELD if hits else trigger
            about = {"title": title, "message": message, "is_repositorys": is_repositorys}
            compiled.append({"text": shown, **about, **forms})
    return compiled


def _declared(loader: MemoryLoader) -> Iterator[tuple[str, str, str, bool]]:
    workspace = loader.workspace

    def safe(text: str, limit: int = 400) -> str:
        return safe_line(workspace.sensitive_terms, text, limit) or _WITHHELD

    for item in loader.load_working().of(Kind.DEAD_END):
        info = item.about(DeadEndInfo)
        if info.triggers and not item.retired:
            title, when = safe(item.title, 200), f" ({item.date})" if item.date else ""
            said = {
                "Why it failed": info.why,
                "Do instead": info.instead,
                "Retry when": info.retry_when,
            }
            lines = [f"{label}: {safe(text)}" for label, text in said.items() if text]
            is_theirs = loader.authorship.is_repositorys(item)
            whose = f" {FROM_REPOSITORY}" * is_theirs
            message = "\n".join([f"Dead end{whose}{when}: {title}", *lines])
            yield from ((trigger, title, message, is_theirs) for trigger in info.triggers)
    for path in rule_files(workspace):
        page = read_markdown(text_or_nothing(path))
        for number, trigger in _rule_triggers(page):
            where = safe(workspace.label(path))
            rule = safe(_rule_above(page.body.lines[:number]) or trigger, 600)
            is_theirs = loader.authorship.is_repositorys_file(path)
            message = f"Rule{f' {FROM_REPOSITORY}' * is_theirs} in {where}: {rule}"
            yield trigger, safe(page.title) if page.title else where, message, is_theirs


def _rule_above(lines: list[str]) -> str:
    """The few lines above a trigger's own, back to their heading or list item."""
    said: list[str] = []
    for line in reversed(lines):
        if line.strip() == "---" or len(said) == 4:
            break
        if line.strip() and "**trigger" not in line.lower():
            said.insert(0, line.strip().removeprefix("- ").lstrip("# ").replace("**", ""))
            if line.startswith(("#", "- ")):
                break
    return " — ".join(said)


def _forms(workspace: Workspace, trigger: str) -> dict[str, Any]:
    """The ways in which a trigger can match. Its spelling decides."""
    trigger = trigger.strip()
    if not any(map(str.isalnum, trigger)) or len(trigger) > _LONGEST_TRIGGER:
        return {}
    forms: dict[str, Any] = {}
    commands = split_commands(trigger)
    # In `eval(` or `a < b`, a shell would see less than was written.
    if commands and commands[0][0] and not re.search(r"[(<>]", trigger):
        forms["commands"] = commands
    is_path = bool(_GLOB.fullmatch(trigger))
    is_program = bool(_PROGRAMS.fullmatch(trigger.split()[0]))
    if is_path and (re.search(r"[./*]", trigger) or trigger[0].isupper()):
        forms |= _path_form(str(workspace.places.expand(trigger)) if trigger[0] == "~" else trigger)
    if not is_program and not (is_path and ("*" in trigger or trigger.endswith("/"))):
        forms["words"] = trigger
    return forms


def _path_form(glob: str) -> dict[str, str]:
    """As in `.gitignore`: a bare name matches in any folder, and a folder covers its files."""
    body = glob.removeprefix("./").rstrip("/")
    literals, wildcards = _GLOB_PART.split(body), _GLOB_PART.findall(body)
    if sum(part[0] == "*" for part in wildcards) > _MOST_WILDCARDS:
        return {}
    pieces = zip(map(re.escape, literals), [*map(_wildcard, wildcards), ""], strict=True)
    pattern = "".join(literal + wildcard for literal, wildcard in pieces)
    if body.startswith("/"):
        pattern = f"/?{pattern[1:]}"
    elif "/" not in body and not glob.startswith("./"):
        pattern = f"(?!/)(?:.*/)?{pattern}"
    elif body.startswith("*"):
        pattern = f"(?!/){pattern}"
    return {"path": f"{pattern}(?:/.*)?", "literal": max(literals, key=len).strip("/")}


def _wildcard(part: str) -> str:
    if part[0] == "{":
        return f"(?:{'|'.join(map(re.escape, part[1:-1].split(',')))})"
    if part[0] == "[":
        written = part.replace("[!", "[^")
        try:
            # `[id]` is also how web frameworks name folders.
            return f"(?:{re.compile(written).pattern}|{re.escape(part)})"
        except re.error:
            return re.escape(part)
    return {"**/": "(?:.*/)?", "*": "[^/]*", "?": "[^/]"}.get(part, ".*")


def try_triggers(loader: MemoryLoader, typed: str) -> list[TriggerMatch]:
    """What the guard would stop if this were a command, an edited path, or text added to code."""
    project, triggers = loader.workspace.project, compile_triggers(loader)
    roots = [str(root) for root in project.worktrees]
    path = os.path.join(project.root, loader.workspace.places.expand(typed.strip()))
    found = [
        *set_off_by_command(triggers, typed),
        *set_off_by_edit(triggers, roots, {"file_path": path, "new_string": typed}),
    ]
    return list(dict.fromkeys(TriggerMatch(t["text"], t["title"], t["message"]) for t in found))


def propose_triggers(loader: MemoryLoader, dead_end: Item, triggers: Sequence[str]) -> Proposal:
    """Add triggers to a dead end, in a new entry: the graveyard is append-only."""
    workspace = loader.workspace
    wanted = [text for text in dict.fromkeys(map(one_line, triggers)) if text]
    if not wanted:
        raise BadInputError("a trigger is a command's opening words, a path glob or some text")
    for trigger in wanted:
        if not _forms(workspace, trigger):
            raise BadInputError(
                f"{clip(mask_secrets(trigger), 60)} could never match; try a command or a path"
            )
    info = dead_end.about(DeadEndInfo)
    new = [trigger for trigger in wanted if trigger not in info.triggers]
    keeper = loader.systems.keeper(Role.DEAD_ENDS)
    details = {"triggers": "\n".join(new)}
    if dead_end.system != keeper.name:
        # A hand-made list is never written to, so the graveyard gets the dead end whole.
        details |= {"why": info.why, "instead": info.instead, "retry_when": info.retry_when}

    def build(edits: Edits) -> None:
        if new:
            entry = Entry(Part.DEAD_ENDS, dead_end.title, details)
            keeper.keep_dead_ends(edits, [entry], workspace.today, workspace.config.share_with_team)

    return propose(titled("Trigger", dead_end.title), build)


def _rule_triggers(page: MarkdownFile) -> Iterator[tuple[int, str]]:
    """Those on a rule's `**Trigger:**` lines, each after its line's number."""
    for number, line in page.body.prose():
        if "rigger" in line.lower():
            label = split_label(without_bullet(line).strip())
            if label and label[0].lower() in ("trigger", "triggers") and "`" in label[1]:
                yield from ((number, trigger) for trigger in triggers_in([label[1]]))
