"""What a deep audit would send: the files that Claude has not read, among related ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from math import log, sqrt

from msgspec import Struct

from strata_tui.audit.context import AuditContext
from strata_tui.audit.deep.answers import as_sent, read_answers
from strata_tui.audit.deep.prompt import COMMITS, INSTRUCTIONS
from strata_tui.distill.consent import who_pays
from strata_tui.distill.request import size_in_words
from strata_tui.documents.text import clip, count, one_line, short_digest
from strata_tui.documents.word_breaks import terms_of
from strata_tui.host.workspace import Workspace
from strata_tui.model.item import Item
from strata_tui.scan.scrubbing import scrubbed

_CHARACTERS_IN_AN_EXCERPT = 25_000
# A call has this much that is unread, and then room for related files that may have been read.
_UNREAD_CHARACTERS = 100_000
_RELATED_CHARACTERS = 25_000
_MOST_CALLS = 8
_MOST_COMMITS = 100
_LONGEST_SUBJECT = 160


class Excerpt(Struct, frozen=True, eq=False, dict=True):
    """A file's scanned text, or one part of a long one."""

    item: Item
    heading: str
    text: str

    @cached_property
    def digest(self) -> str:
        return short_digest(f"{self.item.path}\0{self.text}".encode(errors="replace"), 16)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms_of(self.text))


class Call(Struct, frozen=True):
    """Excerpts by their labels, and the log."""

    excerpts: dict[str, Excerpt]
    commits: str

    @property
    def text(self) -> str:
        """Indented, no line of a file can pass for the heading of another."""
        parts = [(f"{label}: {e.heading}", e.text) for label, e in self.excerpts.items()]
        parts += [(COMMITS, self.commits)] if self.commits else []
        return "\n\n".join(f"# {head}\n\n " + text.replace("\n", "\n ") for head, text in parts)


class DeepAudit(Struct, frozen=True):
    """`left` counts the files that wait for a later run. `digests` are of all the excerpts."""

    workspace: Workspace
    calls: list[Call]
    head: str
    left: int
    digests: frozenset[str]

    @property
    def offer(self) -> str:
        """What a person should know before their yes."""
        if not self.calls:
            return "This project has no memory that Claude has not read as it stands."
        files = {each.item.path for call in self.calls for each in call.excerpts.values()}
        size = size_in_words(sum(len(c.text) for c in self.calls), len(self.calls), INSTRUCTIONS)
        return (
            f"This sends {count(len(files), 'memory file')} and the latest commits' subjects, "
            f"with secrets taken out: {size}. {who_pays(self.workspace)}"
            + f" Another run reads {count(self.left, 'more file')}."
            * bool(self.left)
        )


def prepare(context: AuditContext) -> DeepAudit:
    """It calls nothing. A file is read again once it, or the commit checked out, has changed."""
    workspace, items = context.workspace, context.believed
    excerpts = [each for item in items for each in _excerpts(context, item)]
    head, read = workspace.git.head(), read_answers(workspace).read
    unread = [each for each in excerpts if read.get(each.digest) != head]
    unread.sort(key=lambda e: (e.digest not in read, e.item.date or date.min), reverse=True)
    spread = Counter(term for each in excerpts for term in each.terms) if unread else Counter()
    rarity = {term: log(len(excerpts) / files) for term, files in spread.items()}
    calls, commits = list[Call](), _commits(workspace) if head and unread else ""
    while unread and len(calls) < _MOST_CALLS:
        chosen = _around(unread, excerpts, rarity)
        in_order = (each for each in excerpts if each in chosen)
        calls.append(Call({f"N{n}": each for n, each in enumerate(in_order, 1)}, commits))
        unread = [each for each in unread if each not in chosen]
    left = len({each.item.path for each in unread})
    return DeepAudit(workspace, calls, head, left, frozenset(each.digest for each in excerpts))


def _excerpts(context: AuditContext, item: Item) -> Iterator[Excerpt]:
    workspace = context.workspace
    text = as_sent(workspace, item.path).strip()
    name = scrubbed(workspace.sensitive_terms, one_line("/".join(item.path.parts[-2:])))
    heading = f"{name} ({item.kind}, {context.last_changed(item) or 'undated'})"
    start = 0
    while start < len(text):
        end = start + _CHARACTERS_IN_AN_EXCERPT
        if end < len(text):
            end = max(text.rfind("\n\n", start, end), (start + end) // 2)
        yield Excerpt(item, heading + ", continued" * bool(start), text[start:end])
        start = end


def _around(
    unread: list[Excerpt], everything: list[Excerpt], rarity: dict[str, float]
) -> set[Excerpt]:
    """The first unread excerpt, and those that share the most rare words with it."""
    seed, chosen = unread[0], set[Excerpt]()

    def closeness(other: Excerpt) -> tuple[bool, float]:
        shared = sum(rarity[term] for term in seed.terms & other.terms)
        return other is seed, shared / sqrt(len(other.terms) or 1)

    for pool, room in ((unread, _UNREAD_CHARACTERS), (everything, _RELATED_CHARACTERS)):
        size = 0
        for each in sorted(pool, key=closeness, reverse=True):
            if each not in chosen and size + len(each.text) <= room:
                chosen.add(each)
                size += len(each.text)
    return chosen


def _commits(workspace: Workspace) -> str:
    listed = workspace.git.ask("log", f"-n{_MOST_COMMITS}", "--format=%cs %h %s", "--")
    lines = scrubbed(workspace.sensitive_terms, listed).strip().split("\n")
    return "\n".join(clip(one_line(line), _LONGEST_SUBJECT) for line in lines)
