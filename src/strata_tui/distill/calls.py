"""Having Claude read sessions: one call for each, a few at once."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

from msgspec import Struct
from msgspec.structs import replace

from strata_tui.claude.client import CancelledError, ClientError, ask_claude
from strata_tui.distill.answers import (
    Distilled,
    KeptAnswer,
    Material,
    distilled_from,
    keep_answer,
    lock_of,
    stored_answers,
)
from strata_tui.distill.checking import checked
from strata_tui.distill.request import Background, DistillRequest, request_for
from strata_tui.documents.text import count
from strata_tui.errors import LockedError, StrataError
from strata_tui.model.draft import Entry
from strata_tui.sessions.unclosed import Unclosed

AT_ONCE = 4
# So many failures in a row are the login's or the allowance's, and the rest would fail too.
_FAILURES_TO_GIVE_UP = 3
_LOCK_POLL_SECONDS = 0.2


class CallReport(Struct):
    """How the reading of one session is going. On a subscription, the cost is notional."""

    unclosed: Unclosed
    began: float | None = None
    ended: float | None = None
    calls: int = 0
    cost_usd: float | None = None
    # As far as it has come, also after a failure.
    distilled: Distilled | None = None
    error: StrataError | None = None

    @property
    def is_over(self) -> bool:
        return self.ended is not None

    def end(self, error: StrataError | None = None) -> None:
        """Only the first end counts."""
        if not self.is_over:
            self.error, self.ended = error, time.monotonic()

    @property
    def summary(self) -> str:
        """One line on how it ended."""
        items = count(len(self.distilled.entries) if self.distilled else 0, "item")
        said = f"Claude wrote {items}" + (f" in {spending([self])}" if self.calls else " earlier")
        return f"session {self.unclosed.id[:8]}: {self.error or said}"


def spent_by(reports: Sequence[CallReport]) -> tuple[float, float | None]:
    """The seconds from the first start to the last end, or to now, and the cost so far."""
    now, begun = time.monotonic(), [each for each in reports if each.began is not None]
    first = min((each.began or now for each in begun), default=now)
    costs = [each.cost_usd for each in reports if each.cost_usd is not None]
    last = max((each.ended or now for each in begun), default=now)
    return last - first, sum(costs) if costs else None


def spending(reports: Sequence[CallReport]) -> str:
    """The same, for people."""
    seconds, cost = spent_by(reports)
    return f"{seconds:.0f} s" + ("" if cost is None else f", ${cost:.2f}")


class Calls:
    """The sessions of a chain are read in order, each knowing what became of those before it."""

    # For the whole process, since a wizard that was left may still be waiting for answers.
    _slots = threading.Semaphore(AT_ONCE)

    def __init__(
        self,
        background: Background,
        material_of: Callable[[Unclosed], Material],
        cancel: threading.Event,
    ) -> None:
        self._background, self._material_of, self._cancel = background, material_of, cancel
        self._failures: list[ClientError] = []

    def run(
        self, chains: Sequence[list[CallReport]], on_report: Callable[[CallReport], object]
    ) -> None:
        """Block until all are over. However this ends, no process of a call is left."""
        with ThreadPoolExecutor(AT_ONCE) as pool:
            try:
                list(pool.map(lambda chain: self._read_chain(chain, on_report), chains))
            except BaseException:
                self._cancel.set()
                raise

    def _read_chain(
        self, chain: list[CallReport], on_report: Callable[[CallReport], object]
    ) -> None:
        before: list[Entry] = []
        for report in chain:
            try:
                self._read(report, before)
            except StrataError as error:
                report.end(error)
            report.end()
            if report.distilled:
                gone = {text for each in report.distilled.answers for text in each.withdrawn}
                before = [*(e for e in before if e.text not in gone), *report.distilled.entries]
            on_report(report)

    def _read(self, report: CallReport, before: Sequence[Entry]) -> None:
        workspace, session = self._background.loader.workspace, report.unclosed.session
        self._stop_if_cancelled()
        material = self._material_of(report.unclosed)
        with ExitStack() as held:
            while not workspace.read_only:
                with suppress(LockedError):
                    held.enter_context(lock_of(workspace, session))
                    break
                self._stop_if_cancelled(_LOCK_POLL_SECONDS)
            answers = stored_answers(workspace, report.unclosed)
            report.distilled = distilled_from(material, answers)
            while unread := report.distilled.unread:
                request = request_for(self._background, report.distilled, unread[0], before)
                # What was given up for length would otherwise fit, and be sent, next time round.
                request.read[:0] = (n.key for p in unread[1:] for n in p if n.label and not n.text)
                answers.append(self._ask(report, request))
                report.distilled = distilled_from(material, answers)
                if not workspace.read_only:
                    keep_answer(workspace, session, answers[-1])

    def _ask(self, report: CallReport, request: DistillRequest) -> KeptAnswer:
        workspace = self._background.loader.workspace
        with self._slots:
            self._stop_if_cancelled()
            if len(self._failures) >= _FAILURES_TO_GIVE_UP:
                raise self._failures[-1]
            report.began, report.calls = report.began or time.monotonic(), report.calls + 1
            try:
                answer = ask_claude(workspace.places.environ, request.question, self._cancel)
            except ClientError as error:
                self._failures.append(error)
                raise
        self._failures = []
        if answer.cost_usd is not None:
            report.cost_usd = (report.cost_usd or 0) + answer.cost_usd
        return replace(checked(request, answer.value), is_sample=workspace.is_demo)

    def _stop_if_cancelled(self, after_seconds: float = 0) -> None:
        if self._cancel.wait(after_seconds):
            raise CancelledError


def reports_as_json(
    reports: Sequence[CallReport], more_usd: float | None = None
) -> dict[str, object]:
    """The public keys. An answer that was stored costs nothing."""
    calls, cost = sum(each.calls for each in reports), spent_by(reports)[1]
    return {
        "calls": calls,
        "cost_usd": None if calls and cost is None else (cost or 0.0) + (more_usd or 0.0),
        "failed": [each.unclosed.id for each in reports if each.error],
    }
