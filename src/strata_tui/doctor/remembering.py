"""Whether the hooks recall this project's own memory, and can copy its latest session."""

from __future__ import annotations

import sqlite3
from contextlib import suppress

from strata_tui.doctor.children import NoAnswerError
from strata_tui.doctor.diagnosis import Diagnosis
from strata_tui.doctor.installation import Installation
from strata_tui.doctor.probing import Prober, Values
from strata_tui.documents.text import clip
from strata_tui.host.workspace import Workspace
from strata_tui.recall.lookup import RecallIndex
from strata_tui.recall.telling import is_usable, unmuted
from strata_tui.sessions.unclosed import has_work
from strata_tui.store.fast import recall_path
from strata_tui.store.reading import reading
from strata_tui.transcripts.readers import list_sessions

_MOST_TRIED = 50


def check_recall(workspace: Workspace, installation: Installation, prober: Prober) -> Diagnosis:
    check = installation.named("recall")
    if not workspace.config.recall:
        return Diagnosis(check, "info", "it is switched off")
    if not (prompt := _prompt_that_recalls(installation)):
        return Diagnosis(check, "info", "nothing to try it on; a session's start indexes memory")
    sample = {"hook_event_name": "UserPromptSubmit", "prompt": prompt}
    try:
        told = _answer(installation, prober, sample).get("hookSpecificOutput")
    except NoAnswerError as error:
        return Diagnosis(check, "unchecked", str(error), installation.remedy)
    said = f"the prompt “{clip(prompt, 60)}” brought back"
    if told:
        return Diagnosis(check, "passed", f"{said} memory")
    return Diagnosis(check, "failed", f"{said} nothing", installation.remedy)


def _prompt_that_recalls(installation: Installation) -> str:
    """The title of a recent item, to which the hook's own index has an answer."""
    with suppress(sqlite3.Error, OSError, ValueError, LookupError):
        ask = reading(recall_path(installation.environ, str(installation.folder), ".sqlite"))
        if is_usable(index := RecallIndex(ask)):
            titles = ask("SELECT title FROM points ORDER BY day DESC LIMIT ?", [_MOST_TRIED])
            return next((str(t) for (t,) in titles if unmuted(index, index.at_prompt(t))), "")
    return ""


def check_capture(workspace: Workspace, installation: Installation, prober: Prober) -> Diagnosis:
    check = installation.named("capture")
    own = (each for each in list_sessions(workspace)[0] if each.agent == installation.agent)
    if not (latest := next(filter(has_work, own), None)):
        return Diagnosis(check, "info", "no session of this project to try it on")
    sample = {"hook_event_name": "SessionEnd", "transcript_path": str(latest.path)}
    try:
        said = _answer(installation, prober, sample).get("systemMessage")
    except NoAnswerError as error:
        return Diagnosis(check, "unchecked", str(error), installation.remedy)
    if said:
        return Diagnosis(check, "passed", f"of session {latest.id[:8]}, {said}")
    said = f"the hook would keep nothing of {latest.path}"
    return Diagnosis(check, "failed", said, installation.remedy)


def _answer(installation: Installation, prober: Prober, sample: Values) -> Values:
    event = sample["hook_event_name"]
    for line in installation.hooks:
        if line.event == event and (answer := prober.answer(line, sample)) is not None:
            return answer
    raise NoAnswerError(f"no hook of ours answers {event}")
