"""A question to the person, which every agent asks in the same form."""

from __future__ import annotations

from msgspec.structs import replace

from strata_tui.model.live import LiveSession
from strata_tui.model.session import Answer, ToolCall
from strata_tui.transcripts.values import as_text, objects_in


def options_of(questions: object) -> list[Answer]:
    """Every answer that a call's `questions` offer."""
    return [
        Answer(*map(as_text, (q.get("question"), o.get("label"), o.get("description"))))
        for q in objects_in(questions)
        for o in objects_in(q.get("options"))
    ]


def asking(live: LiveSession, call: ToolCall) -> LiveSession:
    """With an open call's questions, and the options where there is only one."""
    questions = list(dict.fromkeys(option.question for option in call.answers))
    options = tuple(option.choice for option in call.answers if len(questions) == 1)
    return replace(live, question="\n".join(questions), options=options)
