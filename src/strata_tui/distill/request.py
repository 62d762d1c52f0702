"""Everything that one call sends, put together so that the person can see it first."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import TypeVar

from msgspec import Struct

from strata_tui.claude.client import Question
from strata_tui.distill.answers import Distilled, Material, stored_answers
from strata_tui.distill.digest import Passage, as_text, is_shortened, scanned
from strata_tui.distill.prompt import INSTRUCTIONS, answer_schema
from strata_tui.distill.skills import Skill, skills_touched
from strata_tui.documents.sameness import wording
from strata_tui.documents.text import clip, count, one_line
from strata_tui.host.git import Git
from strata_tui.host.workspace import Workspace
from strata_tui.language.words import terms
from strata_tui.memory.authorship import FROM_REPOSITORY
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft import Entry, Part
from strata_tui.model.draft_json import Schema
from strata_tui.model.item import DeadEndInfo, Item, Kind, NoteInfo
from strata_tui.model.memory import Memory
from strata_tui.model.session import Session
from strata_tui.model.thread import Thread, tagged
from strata_tui.notes.patterns import DAYS_IN_A_PATTERN, Mention, mentions_in, settled_digests
from strata_tui.scan.scrubbing import scrubbed
from strata_tui.sessions.corrections import corrections
from strata_tui.sessions.open_steps import OpenStep
from strata_tui.sessions.unclosed import Unclosed
from strata_tui.transcripts.readers import agent_name

# Input that opens with a slash would be run as a command.
_FIRST_LINE = "Write the Draft for the session recorded below."
_MOST_DEAD_ENDS = 80
_MOST_NOTES = 60
_MOST_DATED_LINES = 150
_MOST_COMMITS = 30
_MOST_SETTLED = 60
_SETTLING = (Part.OUTCOME, Part.DECISIONS, Part.DEAD_ENDS, Part.ERRORS, Part.ACTIONS)
_LONGEST_ROW = 300
_CHARACTERS_IN_A_TOKEN = 4

T = TypeVar("T")


class Background(Struct, frozen=True):
    """What is known besides the sessions that are to be read."""

    loader: MemoryLoader
    memory: Memory
    all_sessions: Sequence[Session] = ()
    steps: Sequence[OpenStep] = ()
    threads: Sequence[Thread] = ()
    persons_entries: Sequence[str] = ()
    # The sessions that are closed together, oldest first. The last is asked for patterns.
    together: Sequence[Unclosed] = ()


class DistillRequest(Struct, frozen=True):
    """The question, and what each label in it stands for."""

    question: Question
    day: date
    read: list[str]
    lines: list[Passage]
    held: dict[str, Item]
    steps: dict[str, str]
    earlier: dict[str, Entry]
    mentions: dict[str, Mention]
    skills: dict[str, Skill]


def size_in_words(characters: int, calls: int, instructions: str = INSTRUCTIONS) -> str:
    """With a rough count of tokens, which includes the instructions of each call."""
    tokens = (characters + calls * len(instructions)) // _CHARACTERS_IN_A_TOKEN
    size = f"{characters:,} characters in {count(calls, 'call')}"
    return f"{size}, about {tokens:,} tokens with the instructions"


def request_for(
    background: Background, distilled: Distilled, part: list[Passage], before: Sequence[Entry] = ()
) -> DistillRequest:
    """It calls nothing. `before` is what Claude wrote of the thread's earlier sessions."""
    loader, memory, material = background.loader, background.memory, distilled.material
    workspace, unclosed = loader.workspace, material.unclosed
    lines = scanned(workspace.sensitive_terms, part, material.cwd)
    record, day = as_text(lines), material.span[1].date()
    said, is_last = terms(record), part is distilled.unread[-1]
    dead_ends = _labelled("D", _closest(memory.newest(Kind.DEAD_END), said)[:_MOST_DEAD_ENDS])
    notes = _labelled("N", _closest(memory.newest(Kind.NOTE), said)[:_MOST_NOTES])
    written = [entry for entry in (*before, *distilled.entries) if entry.ticked]
    # A session cannot have finished a step that was set after it.
    threads = {step.text: step.thread for step in background.steps if (step.since or day) <= day}
    open_steps = list(threads)
    open_steps += [entry.text for entry in written if entry.part is Part.NEXT_STEPS]
    ended = {entry.ends for entry in written}
    steps = _labelled("O", (text for text in dict.fromkeys(open_steps) if text not in ended))
    earlier = _labelled("E", (e for e in written if e.part not in (Part.NEXT_STEPS, Part.ACTIONS)))
    judges = is_last and unclosed in background.together[-1:]
    mentions = _labelled("L", dated_lines(background) if judges else ())
    skills = _labelled("S", skills_touched(loader, memory, record) if background.together else ())
    later = [each for each in background.together if each.session.started > material.span[1]]
    agent = agent_name(unclosed.session)
    lists = {
        "Dead ends on record": (
            f"{k} {gist_of(i)}" + f" ({FROM_REPOSITORY})" * loader.authorship.is_repositorys(i)
            for k, i in dead_ends.items()
        ),
        "Notes on record": (f"{k} {gist_of(i)}" for k, i in notes.items()),
        "Dated lines": (f"{k} {m.day} {m.text}" for k, m in mentions.items()),
        "Threads": (
            f"{t.name}: {t.goal} — {t.state}" for t in background.threads if not t.is_branch
        ),
        "Open steps": (f"{k} {tagged(threads.get(text, ''), text)}" for k, text in steps.items()),
        "Earlier items, which you wrote of the turns before these": (
            f"{k} {e.part}: {e.sentence()}" for k, e in earlier.items()
        ),
        "Written by the person for this Draft, and not to be repeated": background.persons_entries,
        "Commits from the session's start to a day after its end, of any session": _commits(
            workspace, material
        ),
        "Later sessions": (f"{each.session.started:%Y-%m-%d %H:%M} {each.goal}" for each in later),
        "Written of later sessions. Leave out what they overrule or have finished": _settled(
            workspace, (e for e in later if e.session.branch == unclosed.session.branch)
        ),
        f"Left open in {agent}'s task list, which may be out of date": material.open_tasks
        * is_last,
    }
    branch = f", on the branch {unclosed.session.branch}" * bool(unclosed.session.branch)
    when = " to ".join(f"{moment:%Y-%m-%d %H:%M}" for moment in material.span)
    about = f"Project: {workspace.project.name}\nSession: {when}{branch}"
    blocks = [_FIRST_LINE, scrubbed(workspace.sensitive_terms, about)]
    blocks += filter(None, (listed(workspace, heading, rows) for heading, rows in lists.items()))
    for label, skill in skills.items():
        blocks.append(f"# Skill {label}: {skill.name}\n  " + skill.text.replace("\n", "\n  "))
    shortened = " Some of its lines were left out for length." * is_shortened(part)
    more = "" if is_last else " The session goes on, and you will be given the rest later."
    blocks += [
        f"# The session\n{record}",
        f"The record ends here.{shortened}{more} Write the Draft.",
    ]
    question = question_for(workspace, INSTRUCTIONS, "\n\n".join(blocks), answer_schema())
    read = list(dict.fromkeys(line.key for line in sorted(part, key=lambda line: line.is_said)))
    held = dead_ends | notes
    return DistillRequest(question, day, read, lines, held, steps, earlier, mentions, skills)


def question_for(workspace: Workspace, instructions: str, text: str, schema: Schema) -> Question:
    """For the model that the person has set."""
    config = workspace.config
    return Question(
        instructions, text, schema, config.distill_model, config.distill_timeout_seconds
    )


def listed(
    workspace: Workspace, heading: str, texts: Iterable[str], limit: int = _LONGEST_ROW
) -> str:
    """Scanned rows under a heading, or nothing if there are none."""
    rows = [clip(one_line(scrubbed(workspace.sensitive_terms, t)), limit) for t in texts]
    return "\n".join([f"# {heading}", *rows]) if rows else ""


def _settled(workspace: Workspace, later: Iterable[Unclosed]) -> list[str]:
    """After a retry, a session is read when those that follow it have been."""
    answers = (answer for each in later for answer in stored_answers(workspace, each))
    entries = (claim.entry for answer in answers for claim in answer.claims if claim.entry.ticked)
    return [f"{e.part}: {e.sentence()}" for e in entries if e.part in _SETTLING][:_MOST_SETTLED]


def _commits(workspace: Workspace, material: Material) -> list[str]:
    git = Git(material.unclosed.worktree or workspace.project.root, workspace.places.environ)
    commits = git.own_commits(material.span[0], material.span[1] + timedelta(days=1))
    return [
        f"{c.authored.astimezone():%Y-%m-%d %H:%M} {c.subject}" for c in commits[:_MOST_COMMITS]
    ]


def _closest(items: Iterable[Item], said: frozenset[str]) -> list[Item]:
    """Those in force, first the ones whose title has most in common with the session."""

    def shared(item: Item) -> float:
        words = terms(item.title)
        return len(words & said) / (len(words) + 1)

    return sorted((item for item in items if not item.retired), key=shared, reverse=True)


def _labelled(letter: str, values: Iterable[T]) -> dict[str, T]:
    return {f"{letter}{number}": value for number, value in enumerate(values, 1)}


def gist_of(item: Item) -> str:
    """A note or a dead end in one row."""
    more = item.about(DeadEndInfo).why or item.about(NoteInfo).description
    return f"({item.date or 'undated'}) {item.title}" + (f" — {more}" if more else "")


def dated_lines(background: Background) -> list[Mention]:
    """The latest lines that no promotion has dealt with, if they span enough days for a pattern."""
    workspace = background.loader.workspace
    said = (Mention(*each) for each in corrections(workspace, background.all_sessions))
    held = mentions_in(workspace, background.memory)
    distinct = {(wording(m.text), m.day): m for m in (*said, *held)}
    settled = settled_digests(workspace)
    open_lines = (mention for mention in distinct.values() if mention.digest not in settled)
    latest = sorted(open_lines, key=lambda mention: mention.day)[-_MOST_DATED_LINES:]
    return latest if len({mention.day for mention in latest}) >= DAYS_IN_A_PATTERN else []
