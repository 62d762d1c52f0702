"""Making a deep audit's calls, and keeping the findings whose quotes are true."""

from __future__ import annotations

import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

import msgspec
from msgspec import Struct

from strata_tui.audit.deep.answers import Answers, Conflict, Quote, lines_of, read_answers
from strata_tui.audit.deep.prompt import COMMITS, INSTRUCTIONS, SCHEMA
from strata_tui.audit.deep.request import Call, DeepAudit
from strata_tui.claude.client import CancelledError, ClientAnswer, ClientError, ask_claude
from strata_tui.distill.calls import AT_ONCE
from strata_tui.distill.proof import line_of
from strata_tui.distill.request import question_for
from strata_tui.documents.text import clip, count, one_line
from strata_tui.host.workspace import Workspace
from strata_tui.model.progress import Progress, unwatched
from strata_tui.scan.scrubbing import scrubbed
from strata_tui.store.state import files_of
from strata_tui.store.table import DEEP_AUDIT

_LONGEST_REASON = 240
_PATIENCE_SECONDS = 5


class DeepReport(Struct):
    """How a deep audit went. On a subscription, the cost is notional."""

    answered: int = 0
    found: int = 0
    unproved: int = 0
    cost_usd: float = 0
    errors: list[ClientError] = []

    @property
    def summary(self) -> str:
        return (
            f"Claude found {count(self.found, 'conflict')} in {count(self.answered, 'call')}"
            + f", ${self.cost_usd:.2f}" * bool(self.cost_usd)
            + f"; {self.unproved} more did not quote both sides truly" * bool(self.unproved)
        )


def read_deeply(
    audit: DeepAudit, cancel: threading.Event, progress: Progress = unwatched
) -> DeepReport:
    """Block until all calls are over. Each answer is kept as it comes, so a stop loses none."""
    workspace, report = audit.workspace, DeepReport()
    workspace.refuse_if_read_only()

    def ask(call: Call) -> ClientAnswer:
        if cancel.is_set():
            raise CancelledError
        question = question_for(workspace, INSTRUCTIONS, call.text, SCHEMA)
        return ask_claude(workspace.places.environ, question, cancel)

    with ThreadPoolExecutor(AT_ONCE) as pool:
        try:
            asked = {pool.submit(ask, call): call for call in audit.calls}
            for done, future in enumerate(as_completed(asked), 1):
                try:
                    _take(audit, asked[future], future.result(), report)
                except ClientError as error:
                    report.errors.append(error)
                progress(done, len(asked))
        except BaseException:
            cancel.set()
            raise
    return report


def _take(audit: DeepAudit, call: Call, answer: ClientAnswer, report: DeepReport) -> None:
    given = answer.value.get("findings")
    report.cost_usd += answer.cost_usd or 0
    if not isinstance(given, list):
        raise ClientError("claude's answer has no list of findings; ask again")
    proved = [each for said in given if (each := _proved(audit.workspace, call, said))]
    report.answered += 1
    report.found += len(proved)
    report.unproved += len(given) - len(proved)
    files = files_of(DEEP_AUDIT, audit.workspace)
    with files.lock(_PATIENCE_SECONDS):
        held = read_answers(audit.workspace)
        read = {digest: head for digest, head in held.read.items() if digest in audit.digests}
        read |= {each.digest: audit.head for each in call.excerpts.values()}
        # The first wording of a finding stays, and with it its id and any dismissal.
        conflicts: dict[tuple[object, int], Conflict] = {}
        for each in (*held.conflicts, *proved):
            if lines := lines_of(audit.workspace, each):
                conflicts.setdefault((each.wrong.path, lines[0]), each)
        files.write(Answers([*conflicts.values()], read))


class _Side(Struct):
    source: str
    quote: str


class _Said(Struct):
    kind: str
    wrong: _Side
    against: _Side
    why: str
    correction: str = ""


def _proved(workspace: Workspace, call: Call, given: Any) -> Conflict | None:
    try:
        said = msgspec.convert(given, _Said)
    except msgspec.ValidationError:
        return None
    wrong, against = _quote(call, said.wrong), _quote(call, said.against)
    if not wrong or not wrong.path or not against or wrong == against:
        return None
    why, correction = (
        scrubbed(workspace.sensitive_terms, one_line(text)) for text in (said.why, said.correction)
    )
    is_overtaken = said.kind == "overtaken"
    why = clip(why, _LONGEST_REASON)
    return Conflict(
        "overtaken" if is_overtaken else "contradiction", wrong, against, why, correction
    )


def _quote(call: Call, side: _Side) -> Quote | None:
    if side.source == COMMITS:
        line = line_of(side.quote, call.commits)
        return None if line is None else Quote(None, call.commits.split("\n")[line])
    excerpt = call.excerpts.get(side.source)
    is_there = excerpt and line_of(side.quote, excerpt.text) is not None
    return Quote(excerpt.item.path, one_line(side.quote)) if excerpt and is_there else None
