"""The person's own corrections. Most concern the task in hand, so none is ticked."""

from __future__ import annotations

import re
from collections.abc import Iterator

from strata_tui.documents.markdown import Markdown
from strata_tui.documents.regex import regex
from strata_tui.documents.text import sentences
from strata_tui.extract.prose import cited, opening, tidy
from strata_tui.language.cues import is_chore, is_correction, sounds_like_dead_end
from strata_tui.model.draft import Entry, Part
from strata_tui.model.session import Conversation, Event, Prompt, ToolCall

# Longer than this, a prompt is a plan, a specification or a paste.
_LONGEST_REMARK = 1_200
# Only a few are offered, and judging one is slow, so a very long session gives its latest.
_MOST_REMARKS_READ = 60
_FOR_LATER = regex(
    r"\b(?:tomorrow|next (?:session|time we)|for later|in a (?:follow-?up|later|separate) (?:pr|"
    r"session)|demain|prochaine session|pour plus tard)\b|^todo\b",
    re.IGNORECASE,
)
_PLAIN_COMMAND = regex(r"[\w./-]{1,40}(?: [\w./@=:-]{1,60}){1,5}")
_REMEMBER = regex(r"(?:remember|note|retiens|souviens-toi)(?: that| que|:)\s+(.+)", re.I)


def spoken(conversation: Conversation) -> Iterator[tuple[Event, str]]:
    """What the person said in passing: short prompts, and comments on refused calls."""
    for event in conversation.events:
        text = event.comment if isinstance(event, ToolCall) else ""
        text = event.text if isinstance(event, Prompt) and not event.command else text
        if 0 < len(text) <= _LONGEST_REMARK:
            yield event, text


def sentences_of(text: str) -> list[str]:
    """A remark's sentences, without its code."""
    return [tidy(s) for _, line in Markdown(text).prose() for s in sentences(line)]


def remarks_in(conversation: Conversation) -> Iterator[Entry]:
    """Preferences, facts, dead ends and plans for later that the person may want to keep."""
    for event, text in list(spoken(conversation))[-_MOST_REMARKS_READ:]:
        is_refusal = isinstance(event, ToolCall)
        what = "your comment on a refused call" if is_refusal else "your words"
        found = [(part, line) for s in sentences_of(text) for part, line in _classified(s)]
        if is_refusal and not found and not is_chore(text) and not text.rstrip().endswith("?"):
            found = [(Part.PREFERENCES, opening(text))]
        for part, line in found:
            entry = cited(part, line, event, what, text, ticked=False)
            command = event.command.strip() if isinstance(event, ToolCall) else ""
            if part is Part.DEAD_ENDS and _PLAIN_COMMAND.fullmatch(command):
                # What was refused is the dead end, and the comment is its reason.
                entry.text, entry.details = (
                    f"Running `{command}`",
                    {"why": line, "triggers": command},
                )
            yield entry


def _classified(sentence: str) -> Iterator[tuple[Part, str]]:
    if fact := _REMEMBER.match(sentence):
        yield Part.FACTS, fact[1]
    elif _FOR_LATER.search(sentence):
        yield Part.NEXT_STEPS, sentence
    elif sounds_like_dead_end(sentence):
        yield Part.DEAD_ENDS, sentence
    elif is_correction(sentence):
        yield Part.PREFERENCES, sentence
