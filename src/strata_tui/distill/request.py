"""Everything that would be sent to Claude, put together so that the person can see it first."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from strata_tui.claude.client import Question
from strata_tui.distill.digest import Digest, digest_of
from strata_tui.distill.prompt import INSTRUCTIONS, answer_schema
from strata_tui.distill.skills import Skill, skills_touched
from strata_tui.documents.sameness import wording
from strata_tui.documents.text import clip, count, one_line
from strata_tui.errors import BadInputError
from strata_tui.host.workspace import Workspace
from strata_tui.language.words import terms
from strata_tui.memory.authorship import FROM_REPOSITORY
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.draft import Draft, Part
from strata_tui.model.item import DeadEndInfo, Item, Kind, NoteInfo
from strata_tui.model.memory import Memory
from strata_tui.model.session import Conversation, Session
from strata_tui.notes.patterns import DAYS_IN_A_PATTERN, Mention, mentions_in, settled_digests
from strata_tui.scan.scrubbing import scrubbed
from strata_tui.sessions.corrections import corrections

# Input that opens with a slash would be run as a command.
_FIRST_LINE = "Write the Draft for the sessions recorded below."
_MOST_DEAD_ENDS = 80
_MOST_NOTES = 60
_MOST_DATED_LINES = 150
_LONGEST_ROW = 240
_CHARACTERS_IN_A_TOKEN = 4


class DistillRequest(Struct, frozen=True):
    """The question, and what each label in it stands for."""

    question: Question
    environ: Mapping[str, str]
    sessions: tuple[str, ...]
    digest: Digest
    held: dict[str, Item]
    mentions: dict[str, Mention]
    skills: dict[str, Skill]

    @property
    def text(self) -> str:
        """All that is sent besides our fixed instructions."""
        return self.question.text

    @property
    def model(self) -> str:
        return self.question.model

    @property
    def tokens(self) -> int:
        """A rough count, with the instructions."""
        return (len(self.text) + len(self.question.instructions)) // _CHARACTERS_IN_A_TOKEN

    @property
    def summary(self) -> str:
        """What will be sent, its size and the model, to follow the word "sending"."""
        sent = [f"a scanned digest of {count(len(self.sessions), 'session')}"]
        sent[0] += " (shortened to fit)" if self.digest.left_out else ""
        if lines := len(self.held) + len(self.mentions):
            sent.append(f"{count(lines, 'line')} of memory and past corrections")
        sent += [count(len(self.skills), "skill")] if self.skills else []
        size = f"{len(self.text):,} characters, about {self.tokens:,} tokens"
        return f"{', '.join(sent)} to Claude ({self.model}): {size}"


def request_for(
    loader: MemoryLoader,
    memory: Memory,
    conversations: Mapping[str, Conversation],
    all_sessions: Sequence[Session],
    draft: Draft,
    open_steps: Iterable[str],
) -> DistillRequest:
    """It calls nothing. `draft` is what is known so far, with the person's own entries."""
    workspace = loader.workspace
    digest = digest_of(workspace, conversations)
    if not digest.turns:
        raise BadInputError("no session is being closed, so Claude has nothing to read")
    said = terms(digest.text)
    dead_ends = _labelled("D", _closest(memory.newest(Kind.DEAD_END), said)[:_MOST_DEAD_ENDS])
    notes = _labelled("N", _closest(memory.newest(Kind.NOTE), said)[:_MOST_NOTES])
    dated = _dated_lines(workspace, memory, all_sessions)
    mentions = {f"L{n}": mention for n, mention in enumerate(dated, 1)}
    found = skills_touched(loader, memory, digest.text)
    skills = {f"S{n}": skill for n, skill in enumerate(found, 1)}
    lists = {
        "Dead ends on record": (
            f"{k} {_gist(i)}" + f" ({FROM_REPOSITORY})" * loader.authorship.is_repositorys(i)
            for k, i in dead_ends.items()
        ),
        "Notes on record": (f"{k} {_gist(i)}" for k, i in notes.items()),
        "Dated lines": (f"{k} {m.day} {m.text}" for k, m in mentions.items()),
        "Next steps that are open already": open_steps,
        "Written by the person for this Draft, and not to be repeated": (
            f"{e.part}: {e.sentence()}" for e in draft.entries if e.edited and e.ticked
        ),
        "Commits in these hours": (
            e.text for e in draft.of(Part.ACTIONS) if e.source.startswith("commit ")
        ),
    }
    blocks = [
        _FIRST_LINE,
        scrubbed(workspace.sensitive_terms, f"Project: {workspace.project.name}"),
    ]
    for heading, texts in lists.items():
        if rows := [
            clip(one_line(scrubbed(workspace.sensitive_terms, text)), _LONGEST_ROW)
            for text in texts
        ]:
            blocks.append("\n".join([f"# {heading}", *rows]))
    for label, skill in skills.items():
        blocks.append(f"# Skill {label}: {skill.name}\n  " + skill.text.replace("\n", "\n  "))
    blocks += [f"# The sessions\n{digest.text}", "The record ends here. Write the Draft."]
    config = workspace.config
    question = Question(
        INSTRUCTIONS,
        "\n\n".join(blocks),
        answer_schema(),
        config.distill_model,
        config.distill_timeout_seconds,
    )
    held, environ = dead_ends | notes, workspace.places.environ
    return DistillRequest(question, environ, tuple(conversations), digest, held, mentions, skills)


def _closest(items: Iterable[Item], said: frozenset[str]) -> list[Item]:
    """Those in force, first the ones whose title has most in common with the sessions."""

    def shared(item: Item) -> float:
        words = terms(item.title)
        return len(words & said) / (len(words) + 1)

    return sorted((item for item in items if not item.retired), key=shared, reverse=True)


def _labelled(letter: str, items: Iterable[Item]) -> dict[str, Item]:
    return {f"{letter}{number}": item for number, item in enumerate(items, 1)}


def _gist(item: Item) -> str:
    more = item.about(DeadEndInfo).why or item.about(NoteInfo).description
    return f"({item.date or 'undated'}) {item.title}" + (f" — {more}" if more else "")


def _dated_lines(
    workspace: Workspace, memory: Memory, sessions: Sequence[Session]
) -> list[Mention]:
    """The latest lines that no promotion has dealt with, if they span enough days for a pattern."""
    said = (Mention(*each) for each in corrections(workspace, sessions))
    distinct = {(wording(m.text), m.day): m for m in (*said, *mentions_in(workspace, memory))}
    settled = settled_digests(workspace)
    open_lines = (mention for mention in distinct.values() if mention.digest not in settled)
    latest = sorted(open_lines, key=lambda mention: mention.day)[-_MOST_DATED_LINES:]
    return latest if len({mention.day for mention in latest}) >= DAYS_IN_A_PATTERN else []
