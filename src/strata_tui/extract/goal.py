"""What a session was for: its title, its plan's heading, or the request that started the work."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from strata_tui.documents.markdown import BULLET, Markdown
from strata_tui.documents.regex import regex
from strata_tui.documents.text import clip, sentences
from strata_tui.extract.corrections import own_words
from strata_tui.extract.prose import cited, doubted, fitting, tidy
from strata_tui.language.cues import is_chore
from strata_tui.model.draft import Entry, Part
from strata_tui.model.session import Conversation, Event, Prompt, ToolCall

_LIMIT = 280
_PLEASANTRY = regex(
    r"^(?:(?:ok(?:ay)?|hey|hi|hello|so|right|now|alright|great|cool|thanks|claude|q|bon|alors|"
    r"salut|bonjour)\b[\s,:.!-]+)*"
    r"(?P<asks>(?:(?:can|could|would|will) you|peux-tu|pourrais-tu)\s+)?"
    r"(?:please\s+)?",
    re.IGNORECASE,
)
_PULL_REQUEST = regex(r"(?:PR:? )?https?://\S{1,200}?/(?:pull|merge_requests)/(\d+)\S*")
_ISSUE = regex(r"https?://\S{1,200}?/issues/(\d+)\S*")
_PLAN_WORD = regex(
    r"^(?:implementation )?plan\s*[:—–-]\s*| ?[:—–-]? ?(?:implementation )?plan$", re.I
)
_COMPLAINT = regex(r"(?:error|fail(?:ed|ure)?|fatal|panic|exception|denied|cannot)\b", re.I)


def approved_plans(conversation: Conversation) -> list[tuple[Event, str]]:
    """Each plan's text, with the prompt or the call that brought it."""
    return [
        (event, plan)
        for event in conversation.events
        if isinstance(event, Prompt) or (isinstance(event, ToolCall) and event.outcome == "ok")
        if (plan := event.plan.strip())
    ]


def plan_title(plan: str) -> str:
    """A plan's first heading, unless that is a word such as "Plan" or "Context"."""
    heading = next((title for _, _, title in Markdown(plan).headings()), "")
    title = _PLAN_WORD.sub("", tidy(heading))
    return title if len(title.split()) > 1 or not title.isascii() else ""


def has_goal(conversation: Conversation) -> bool:
    """Whether these events are enough to name the session."""
    return any(_says_what(prompt) or prompt.plan for prompt in _requests(conversation))


def goal_of(conversation: Conversation) -> Entry | None:
    """The best line that the session offers. One that only tells it from others is unticked."""
    title, requests = tidy(conversation.title, _LIMIT), _requests(conversation)
    first = next(filter(_says_what, _before_the_work(conversation)), None)
    plans = approved_plans(conversation)
    if not plans and not first:
        # Even a plan that was turned down says what the session was about.
        plans = [(call, call.plan) for call in conversation.of(ToolCall) if call.plan]
    # On approving a plan, the client makes a title such as `fix-cart-totals` of it.
    for event, plan in plans[:1] if " " not in title else ():
        if (first is None or event.turn <= first.turn + 1) and (heading := plan_title(plan)):
            return cited(Part.GOAL, heading, event, "the plan's heading", plan)
    if title:
        return Entry(Part.GOAL, title, source="the session's title")
    if not requests:
        return None
    is_chat = not requests[0].command and _gist(requests[0])
    chosen = first or next(filter(_says_what, requests if is_chat else ()), requests[0])
    words = "\n".join(filter(None, (chosen.text, chosen.pasted)))
    text = _described(chosen) or _telling_line(words.split("\n"))
    entry = cited(Part.GOAL, text, chosen, "your request", words or chosen.command)
    return doubted(entry, "" if first else "The session does not say what it was for.")


def _requests(conversation: Conversation) -> list[Prompt]:
    return [prompt for prompt in conversation.of(Prompt) if not prompt.is_housekeeping]


def _before_the_work(conversation: Conversation) -> Iterator[Prompt]:
    """A request after the first call is a follow-up, and one typed mid-turn is an aside."""
    has_begun = False
    for event in conversation.events:
        if isinstance(event, ToolCall) and has_begun:
            return
        if isinstance(event, Prompt) and not event.is_housekeeping and not event.interjected:
            has_begun = True
            yield event


def _says_what(prompt: Prompt) -> bool:
    gist = _gist(prompt)
    words = len(gist.split())
    is_unspaced = not gist.isascii() and len(gist) >= 6 * words
    return words >= 6 or ((words >= 3 or is_unspaced) and not is_chore(gist))


def _described(prompt: Prompt) -> str:
    gist = _gist(prompt)
    if not prompt.command:
        return gist
    name = re.sub(r"[-_]", " ", prompt.command[1:].rpartition(":")[2]).capitalize()
    joint = ": " if len(gist.split()) >= 3 else " "
    return clip(f"{name}{joint}{gist}".strip(), _LIMIT)


def _gist(prompt: Prompt) -> str:
    """The first sentences that were typed. One that ends in a colon gets what it introduces."""
    text = (prompt.plan or prompt.text)[:6000]
    typed, rest = own_words(_ISSUE.sub(r"issue #\1", _PULL_REQUEST.sub(r"PR #\1", text)))
    said: list[str] = []
    in_list = False
    for line in (line for lines in typed for line in lines):
        item = BULLET.match(line)
        if item and said and (in_list or said[-1].endswith(":")):
            said[-1] += f"{';' * (in_list and said[-1][-1:] not in '.?:')} {item[3]}"
            in_list = True
        elif in_list or (said and said[-1].endswith(":")):
            break
        else:
            said += filter(None, map(_direct, sentences(item[3] if item else line.lstrip("# "))))
    if said and said[-1].endswith(":"):
        said[-1] += f" {_telling_line([*rest, *prompt.pasted.splitlines()])}"
    return fitting((tidy(sentence, _LIMIT) for sentence in said), _LIMIT)


def _telling_line(lines: list[str]) -> str:
    """The line of a paste that says what went wrong, or else the first of its output."""
    lines = [line[:1000] for line in lines if line.strip() and "```" not in line]
    printed = (line for line in lines if not line.lstrip().startswith(("$ ", "❯ ", "➜ ")))
    line = next(chain(filter(_COMPLAINT.search, lines), printed, lines), "")
    return tidy(re.sub(r"^[^\w`\"'(\[./-]+", "", line) or line, _LIMIT // 2)


def _direct(sentence: str) -> str:
    """The request itself: "Fix it" for "Okay, can you fix it?"."""
    match = _PLEASANTRY.match(f"{sentence} ")
    rest = sentence[match.end() :] if match else sentence
    rest = rest.rstrip("? ") if match and match["asks"] else rest
    return (
        rest[:1].upper() + rest[1:] if rest.partition(" ")[0].replace("'", "").isalpha() else rest
    )
