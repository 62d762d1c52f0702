"""The person's own words, told from what they pasted by its shape, and the corrections in them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import groupby

from strata_tui.documents.markdown import BULLET, Markdown
from strata_tui.documents.regex import regex
from strata_tui.documents.text import one_line, sentences
from strata_tui.extract.prose import tidy
from strata_tui.language.cues import is_correction, looks_pasted
from strata_tui.model.session import Conversation, Event, Prompt, Reply, ToolCall
from strata_tui.scan import mask_secrets

# Longer than this, a prompt is a plan, a specification or a paste.
_LONGEST_REMARK = 1_200
_READ = 6_000
# A terminal's marks, at which a paste starts on the line of the person's words.
_PASTE_STARTS = regex(r"(?<=:) {1,8}(?=[$>•] )|(?<=\S) {1,8}(?=[❯➜⎿⏺] )")
# A fence that is never closed, indented text, a tag or a rule that a program printed.
_PRINTED = regex(r"\s*(?:```|~~~|[➜⏺✓✔✗✘⚠│╭]|[=─━*#-]{3}|\[[^\]]{1,40}\] )|\t| {2,}\S")
_QUOTATION = regex(r'"(?:[^"\s]+ ){3,}[^"]*"|“(?:[^”\s]+ ){3,}[^”]*”|`(?:[^`\s]+ ){3,}[^`]*`')
# People let a prompt wrap. So many lines with no blank or list mark between were printed.
_LINES_IN_A_BLOCK = 3
# What the person quotes back is from the last few replies and results.
_RECENT = 20


def own_words(text: str) -> tuple[list[list[str]], list[str]]:
    """The paragraphs that were typed, as lines, and the lines from where a paste starts.

    A fence and a quotation end. A bare paste does not, so nothing after it counts as typed.
    """
    page = Markdown(_PASTE_STARTS.sub("\n\t", text))
    typed: list[list[str]] = []
    rest: list[str] = []
    numbered = groupby(enumerate(page.lines), lambda each: bool(each[1].strip()))
    is_introduced = False
    for block in (list(group) for has_text, group in numbered if has_text):
        lines: list[str] = []
        for number, line in block:
            item = None if line.startswith("\t") else BULLET.match(line)
            if not page.is_prose[number] or line.startswith(">"):
                rest, is_introduced = rest or page.lines[number:], False
            elif _is_printed(item[3] if item else line) or (is_introduced and not item):
                # The lines just above belong to the paste, unless they lead in to it or are a list.
                is_typed = lines and (lines[0].endswith(":") or item or is_introduced)
                start = number if is_typed else block[0][0]
                return [*typed, lines] if is_typed else typed, rest or page.lines[start:]
            else:
                lines.append(line.strip())
                is_introduced = lines[-1].endswith(":")
        typed += [lines] if lines else []
    return typed, rest


def _is_printed(line: str) -> bool:
    return bool(_PRINTED.match(line)) or looks_pasted(line)


def sentences_of(text: str) -> list[str]:
    """The sentences that the person typed themselves."""
    found = []
    for lines in own_words(text)[0]:
        if sum(not BULLET.match(line) for line in lines) >= _LINES_IN_A_BLOCK:
            break
        found += [tidy(s, _LONGEST_REMARK) for line in lines for s in sentences(line)]
    return [sentence for sentence in found if sentence]


def spoken(
    conversation: Conversation, latest: int = 0, clean: Callable[[str], str] = str
) -> Iterator[tuple[Event, list[str]]]:
    """The sentences of the person's short prompts and comments, without what they quote back."""
    events = conversation.events
    remarks = [(at, text) for at, event in enumerate(events) if (text := _remark(event))]
    for at, text in remarks[-latest:]:
        shown = one_line(" ".join(map(_shown, events[max(at - _RECENT, 0) : at])))
        if said := [s for s in sentences_of(clean(text)) if len(s.split()) < 4 or s not in shown]:
            yield events[at], said


def _remark(event: Event) -> str:
    text = event.comment if isinstance(event, ToolCall) else ""
    if isinstance(event, Prompt) and not event.command and not event.plan:
        text = event.text
    return text if len(text) <= _LONGEST_REMARK else ""


def _shown(event: Event) -> str:
    if isinstance(event, ToolCall):
        return "" if event.comment else event.output
    return event.text[:_READ] if isinstance(event, Reply) else ""


def unquoted(sentence: str) -> str:
    """The sentence without the messages that it cites, which are not the person's opinion."""
    return _QUOTATION.sub("it", sentence)


def corrections_in(conversation: Conversation) -> Iterator[tuple[Event, str]]:
    """Each sentence that corrects Claude or states a way of working, with secrets masked."""
    for event, said in spoken(conversation, clean=mask_secrets):
        yield from ((event, sentence) for sentence in said if is_correction(unquoted(sentence)))
