"""Finding the person's words in a `user` record, most of which hold something else."""

from __future__ import annotations

from strata_tui.documents.regex import regex
from strata_tui.model.session import Prompt
from strata_tui.transcripts.values import TEXT_KEPT, two_ends

# The client wraps what it adds in tags whose names hold a hyphen or an underscore.
_CLIENT_TAG = regex(r"<([a-z]+(?:[-_][a-z]+)+)(?: [^<>]{0,300})?>")
_INLINE_TAGS = ("system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics")
_NOT_TYPED = (
    "[Request interrupted by user",
    "Caveat: The messages below",
    "This session is being continued from a previous",
    "Base directory for this skill:",
    "Unknown slash command",
    "Unknown skill",
    "Another Claude session sent a message:",
)
# What a hook printed, as the client hands it on, such as after "Stop hook feedback:".
_FROM_A_HOOK = regex(
    r"(?:[A-Z][a-z]+)+(?::\S+)? hook (?:feedback|success|(?:blocking )?error|additional context"
    r"|stopped continuation)(?::| from command)|(?:\w+ )?[Oo]peration (?:stopped|blocked) by hook:"
)
# The client's own commands: they steer the session and say nothing about the work.
_HOUSEKEEPING = regex(
    r"add-dir|agents|clear|compact|config|context|copy|cost|doctor|effort|exit|export|fast|help"
    r"|hooks|ide|login|logout|mcp|memory|model|permissions|plugin|quit|release-notes|rename"
    r"|resume|rewind|skills|stats|status|statusline|tasks|terminal-setup|theme|usage|vim"
)
# Approving a plan with a cleared context makes it the next session's prompt.
_PLAN_PROMPT = "Implement the following plan:"
_PLAN_EPILOGUE = "If you need specific details from before exiting plan mode"
_PASTE = regex(r'<pasted_content( id="[^"<>]{0,80}")?>')
_NOTICE = "<task-notification>"
_FROM_AN_AGENT = ("<task-notification", "<teammate-message")
_ATTACHED = regex(r"\[(?:Image|Pasted text)(?: #\d+|: )[^\]\n]{0,300}\]")


def typed_prompt(texts: list[str]) -> Prompt | None:
    """The prompt in a record's text blocks, if the person typed any of it."""
    parts = [_without_pastes(text) for text in texts]
    texts = [own[:TEXT_KEPT] for own, _ in parts]
    pasted = two_ends("\n".join(paste for _, pastes in parts for paste in pastes), TEXT_KEPT)
    whole = "\n".join(texts).lstrip()
    if whole.startswith(("<command-name>", "<command-message>", "<command-args>")):
        name = inside(whole, "command-name") or inside(whole, "command-message")
        given = inside(whole, "command-args")
        return with_meaning(Prompt(given, f"/{name.lstrip('/')}", pasted=pasted))
    kept = (_without_wrappers(text) for text in texts)
    words = "\n".join(text for text in kept if text and _is_typed(text))
    is_typed = words or (pasted and _is_typed(whole) and not whole.startswith(_FROM_AN_AGENT))
    return with_meaning(Prompt(words, pasted=pasted)) if is_typed else None


def _is_typed(text: str) -> bool:
    return not (text.startswith(_NOT_TYPED) or _FROM_A_HOOK.match(text))


def _without_pastes(text: str) -> tuple[str, list[str]]:
    """What stands outside the pastes, and each paste. A closing tag repeats the id."""
    own, pastes, at = [], [], 0
    while tag := _PASTE.search(text, at):
        closings = (f"</pasted_content{tag[1] or ''}>", "</pasted_content>")
        ends = ((text.find(closing, tag.end()), len(closing)) for closing in closings)
        if not (end := next((end for end in ends if end[0] >= 0), None)):
            break
        own.append(text[at : tag.start()].strip())
        pastes.append(text[tag.end() : end[0]].strip("\n"))
        at = sum(end)
    return ("\n".join([*own, text[at:].strip()]) if pastes else text), pastes


def with_meaning(prompt: Prompt) -> Prompt:
    """The prompt, marked with what the client means by its words."""
    prompt.is_housekeeping = bool(_HOUSEKEEPING.fullmatch(prompt.command[1:]))
    if prompt.text.startswith(_PLAN_PROMPT):
        prompt.plan = prompt.text.removeprefix(_PLAN_PROMPT).partition(_PLAN_EPILOGUE)[0]
    return prompt


def inside(text: str, tag: str) -> str:
    """What stands in the first of the client's tags of this name."""
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def notices_in(text: str) -> list[str]:
    """What the client tells of the tasks that have ended, if a message is that."""
    return text.split(_NOTICE)[1:] if text.lstrip().startswith(_NOTICE) else []


def is_command(said: str, name: str) -> bool:
    """Whether a text is the client's record of a slash command, and does not just quote one."""
    return said.lstrip().startswith("<command-") and f"<command-name>{name}<" in said


def without_reminders(text: str) -> str:
    """The text without the notes that the client slips in anywhere."""
    for tag in _INLINE_TAGS if "</" in text else ():
        first, *rest = text.split(f"<{tag}>")
        text = first + "".join(part.partition(f"</{tag}>")[2] for part in rest)
    return text


def _without_wrappers(text: str) -> str:
    text = without_reminders(text).strip()
    while tag := _CLIENT_TAG.match(text):
        _, closed, after = text.partition(f"</{tag[1]}>")
        if not closed:
            break
        if text.startswith(_FROM_AN_AGENT):
            return ""
        text = after.strip()
    return _ATTACHED.sub("", text).strip()
