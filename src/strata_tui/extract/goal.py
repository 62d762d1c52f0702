"""What a session was for: its title, its plan's heading, or its first real request."""

from __future__ import annotations

import re
from itertools import chain, takewhile

from strata_tui.documents.markdown import Markdown
from strata_tui.documents.regex import regex
from strata_tui.documents.text import clip, fold, sentences, stopped
from strata_tui.extract.commands import commits_in
from strata_tui.extract.plans import approved_plans, plan_title
from strata_tui.extract.prose import cited, tidy
from strata_tui.language.cues import is_chore
from strata_tui.model.draft import Entry, Part
from strata_tui.model.session import Conversation, Prompt, Reply

_LIMIT = 200
_PLEASANTRY = regex(
    r"^(?:(?:ok(?:ay)?|hey|hi|hello|so|right|now|alright|great|cool|thanks|claude|q|bon|alors|"
    r"salut|bonjour)\b[\s,:.!-]+)*"
    r"(?P<asks>(?:(?:can|could|would|will) you|peux-tu|pourrais-tu)\s+)?"
    r"(?:please\s+)?",
    re.IGNORECASE,
)
_REQUEST = regex(
    r"\?$|\b(?:can|could|would|should) (?:you|we)\b|\b(?:let'?s|please|help me|I(?:'d| would) like"
    r"|(?:I|we) (?:want|need|should)|peux-tu|je (?:veux|voudrais)|il faut)\b",
    re.IGNORECASE,
)
_PULL_REQUEST = regex(r"(?:PR:? )?https?://\S{1,200}?/(?:pull|merge_requests)/(\d+)\S*")
_ISSUE = regex(r"https?://\S{1,200}?/issues/(\d+)\S*")
# A short request about one of these leaves it to the answer to say what the subject is.
_POINTS_ELSEWHERE = regex(r"\b(?:PR|MR|pull request|issue #\d+)\b")
# These head a part of any review, and name no subject.
_STOCK_HEADING = regex(
    r"\W*(?:what|why|how|\d+\b|key|potential|minor|issues?|questions?|things|suggest)", re.I
)
_LINE_MARK = regex(r"^\s*(?:#+|[-*+]|\d+[.)])\s+")
_PASTED = regex(r"\s*(?:[$>❯➜|{}\[\]]|\d{4}-\d\d-\d\d|at \S+\(|\S+:\d+:)|\s{4}|\t")
# A terminal's prompt or bullet after a colon: what was pasted starts on the same line.
_PASTE_FOLLOWS = regex(r":\s{1,8}(?=[$>❯➜•⎿] )")
_COMPLAINT = regex(r"\b(?:errors?|fail(?:ed|ure)?|fatal|panic|exception|denied|cannot)\b", re.I)


def requests_in(conversation: Conversation) -> list[Prompt]:
    """The prompts that ask for something."""
    return [p for p in conversation.of(Prompt) if not p.is_housekeeping]


def has_goal(conversation: Conversation) -> bool:
    """Whether these events are enough to name the session."""
    return any(map(_says_what, requests_in(conversation)))


def goal_of(conversation: Conversation) -> Entry | None:
    """The best line that the session offers."""
    if conversation.title:
        return Entry(Part.GOAL, tidy(conversation.title, _LIMIT), source="the session's title")
    requests = requests_in(conversation)
    first = next(filter(_says_what, requests), requests[0] if requests else None)
    for event, plan in approved_plans(conversation)[:1]:
        if (first is None or event.turn <= first.turn + 1) and (title := plan_title(plan)):
            return cited(Part.GOAL, clip(title, _LIMIT), event, "the plan's heading", plan)
    if first is None:
        return None
    # A bare command before it, such as `/review`, is the frame for what follows.
    chosen = requests[0] if requests[0].command and first.turn <= requests[0].turn + 2 else first
    text = _described(chosen)
    if not text and chosen.pasted:
        return cited(Part.GOAL, _gist(chosen.pasted), chosen, "what you pasted", chosen.pasted)
    only_points = len(text) < _LIMIT // 2 and _POINTS_ELSEWHERE.search(text)
    if (only_points or not _says_what(chosen)) and (subject := _subject_of(conversation)):
        repeats = set(fold(text).split()) <= set(fold(subject).split())
        text = clip(subject if repeats else f"{text.rstrip('.')}: {subject}", _LIMIT)
    return cited(Part.GOAL, text, chosen, "your request", chosen.text or chosen.command)


def _says_what(prompt: Prompt) -> bool:
    gist = _gist(prompt.text)
    words = len(gist.split())
    if not gist.isascii() and len(gist) >= 6 * max(words, 1):
        return not is_chore(gist)
    return words >= 6 or (words >= 3 and not is_chore(gist))


def _described(prompt: Prompt) -> str:
    is_lead_in = prompt.pasted and prompt.text.endswith(":")
    gist = _gist(f"{prompt.text}\n{prompt.pasted}" if is_lead_in else prompt.text)
    if not prompt.command:
        return gist or tidy(prompt.text, _LIMIT)
    name = re.sub(r"[-_]", " ", prompt.command[1:].rpartition(":")[2]).capitalize()
    joint = ": " if len(gist.split()) >= 3 else " "
    return clip(f"{name}{joint}{gist}".strip(), _LIMIT)


def _subject_of(conversation: Conversation) -> str:
    """What tells a request as bare as "review 158" apart: the answer's heading, or a commit."""
    replies = conversation.of(Reply)[:12]
    firsts = (next(Markdown(reply.text).headings(), None) for reply in replies)
    headings = (first[2] for first in firsts if first and not _STOCK_HEADING.match(first[2]))
    subjects = (entry.text for entry in commits_in(conversation))
    return tidy(next((t for t in chain(headings, subjects) if len(t.split()) >= 4), ""))


def _gist(text: str) -> str:
    """The first sentence, and the one that asks for something if that comes later."""
    text = _ISSUE.sub(r"issue #\1", _PULL_REQUEST.sub(r"PR #\1", text[:6000]))
    text = _PASTE_FOLLOWS.sub(":\n", text)
    lines = [line for _, line in Markdown(text).prose() if line.strip()]
    typed = [line for line in lines if not _PASTED.match(line)] or lines
    parts = [sentence for line in typed for sentence in sentences(_LINE_MARK.sub("", line))]
    parts = [part for part in parts if _PLEASANTRY.sub("", f"{part} ").strip()]
    if not parts:
        return ""
    # What follows a colon was pasted, so a request found there is not the person's.
    own = next((at for at, part in enumerate(parts) if part.endswith(":")), len(parts))
    asking = next((part for part in parts[1 : own + 1] if _REQUEST.search(part)), "")
    chosen = [parts[0]]
    if asking and (not _REQUEST.search(parts[0]) or len(parts[0]) < 50):
        chosen.append(asking)
    elif parts[1:] and own > 0 and len(_direct(parts[0])) < 50:
        chosen.append(parts[1])
    said = [_direct(part) for part in chosen]
    if chosen[-1].endswith(":"):
        said.append(_introduced(text.partition(chosen[-1][-30:])[2]))
    *first, last = [part for part in said if part] or [""]
    last = tidy(last, _LIMIT // 2 if len(" ".join(first)) > _LIMIT // 2 else _LIMIT)
    opening = " ".join(map(stopped, first))
    if len(opening) > max(_LIMIT - len(last) - 1, _LIMIT // 2):
        opening = tidy(opening, _LIMIT - len(last) - 2)
    return tidy(f"{opening} {last}", _LIMIT)


def _introduced(text: str) -> str:
    """What a colon leads to: a list's items, or the line of a paste that says what went wrong."""
    lines = [line for line in text.split("\n") if line.strip() and "```" not in line]
    items = [_LINE_MARK.sub("", line) for line in takewhile(_LINE_MARK.match, lines)]
    if items:
        return tidy("; ".join(items).replace("?;", "?"), _LIMIT)
    complaints = (line for line in lines if _COMPLAINT.search(line))
    prose = (line for line in lines if not _PASTED.match(line))
    line = next(chain(complaints, prose, lines), "")
    return next(iter(sentences(re.sub(r"^[^\w`\"'(\[./-]+", "", line))), "")


def _direct(sentence: str) -> str:
    """The request itself: "Fix it" for "Okay, can you fix it?"."""
    match = _PLEASANTRY.match(sentence)
    rest = sentence[match.end() :] if match else sentence
    rest = rest.rstrip("?") if match and match["asks"] else rest
    return (
        rest[:1].upper() + rest[1:] if rest.partition(" ")[0].replace("'", "").isalpha() else rest
    )
