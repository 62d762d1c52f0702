"""A conversation as Markdown, to print, to copy, or to hand to a model."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from strata_tui.documents.text import clip, code_span, one_line
from strata_tui.model.session import (
    Compaction,
    Event,
    Prompt,
    PullRequest,
    Reply,
    Report,
    Tool,
    ToolCall,
)
from strata_tui.sessions.catalog import ListedSession, SessionText
from strata_tui.transcripts.readers import READERS

_LONGEST_CALL = 200


def speaker_of(event: Event, agent: str) -> str:
    if isinstance(event, Prompt):
        # Another agent's prompt is not the person's word.
        return "Instructions" if event.by else "You"
    if isinstance(event, Report):
        return "Teammate" if event.by == "team" else "Subagent"
    return "Summary of the above" if isinstance(event, Compaction) else READERS[agent].name


def words_of(event: Event) -> str:
    """What was said, in full. A call's are the plan, the answers and the person's comment."""
    if isinstance(event, Prompt):
        return "\n\n".join(filter(None, (f"{event.command} {event.text}".strip(), event.pasted)))
    if isinstance(event, PullRequest):
        return f"Pull request {event.number}: {event.url}"
    if isinstance(event, ToolCall):
        chosen = event.answers if event.outcome == "ok" else ()
        answers = (f"{answer.question} → {answer.choice}" for answer in chosen)
        comment = f"You refused it: {event.comment}" * bool(event.comment)
        return "\n\n".join(filter(None, (event.plan, *answers, comment)))
    return event.text if isinstance(event, Reply | Report | Compaction) else ""


def call_line(call: ToolCall, folder: str) -> str:
    """A call on one line."""
    tasks = "; ".join(task.text for task in call.tasks if task.text)
    subject = call.command or call.path.removeprefix(f"{folder}/") or tasks
    name = "$" if call.kind is Tool.SHELL else call.name
    outcome = {"failed": " (failed)", "slip": " (failed)", "refused": " (refused)"}
    return clip(one_line(f"{name} {subject}"), _LONGEST_CALL) + outcome.get(call.outcome, "")


def as_markdown(listed: ListedSession, text: SessionText, events: Iterable[Event]) -> str:
    """Some of its events, under its title. Each call takes a line, and a failed one its output."""
    session = listed.session
    began = f"{listed.parts[-1].started:%Y-%m-%d %H:%M}"
    about = (
        READERS[session.agent].name,
        session.id,
        session.branch,
        began,
        "headless" * session.is_headless,
    )
    head = f"# {one_line(listed.title)}\n\n{' · '.join(filter(None, about))}\n"
    return head + "".join(_blocks(session.agent, session.cwd, text, events))


def _blocks(agent: str, folder: str, text: SessionText, events: Iterable[Event]) -> Iterator[str]:
    heading, in_list = "", False
    for event in events:
        labels = [label for label in text.labels_of(event) if not isinstance(event, Report)]
        turn = [f"turn {event.turn}"] * (isinstance(event, Prompt) and event.turn > 0)
        wanted = " · ".join([speaker_of(event, agent), *turn, *labels])
        if wanted != heading:
            heading, in_list = wanted, False
            yield f"\n## {heading}\n"
        if isinstance(event, ToolCall):
            yield "\n" * (not in_list) + f"- {code_span(call_line(event, folder))}\n"
            in_list = event.outcome != "failed"
            if not in_list:
                yield "\n" + "".join(f"      {line}\n" for line in event.output.splitlines())
        if said := words_of(event):
            in_list = False
            yield f"\n{said}\n"
