"""Sending a sample event through a hook's line.

The sample carries a random word. Our hook then writes nothing, and gives the word back beside its
answer, which no `exit 0` and no echo of stdin can do.
"""

from __future__ import annotations

import json
import os
import secrets
from contextlib import suppress
from typing import Any

from strata_tui.claude.tool_names import PROBE
from strata_tui.doctor.children import NoAnswerError, run_child
from strata_tui.doctor.installation import HookLine, Installation

Values = dict[str, Any]


class Prober:
    """Remembers which commands are ours, and which are not worth another wait."""

    def __init__(self, installation: Installation) -> None:
        self._folder = installation.folder
        self._faults: dict[tuple[str, ...], str] = {}

    def fault_of(self, line: HookLine) -> str:
        """Tried with an event that no release acts on: an older one would record a real one."""
        key = (line.launch.file, *line.launch.words)
        if key not in self._faults:
            self._faults[key] = ""
            try:
                self._send(line, {"hook_event_name": "Probe"})
            except NoAnswerError as error:
                self._faults[key] = str(error)
        return self._faults[key]

    def answer(self, line: HookLine, sample: Values) -> Values | None:
        """`None` where the hook leaves the event to another."""
        if fault := line.launch.refusal or self.fault_of(line):
            raise NoAnswerError(fault)
        return self._send(line, sample)

    def _send(self, line: HookLine, sample: Values) -> Values | None:
        word, launch = secrets.token_hex(8), line.launch
        common = {"session_id": word, "cwd": str(self._folder), "transcript_path": os.devnull}
        event = json.dumps({**common, **sample, PROBE: word})
        output = run_child(launch.words, launch.environ, self._folder, event, line.seconds)
        # Like the client, we take no answer that has other text around it.
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            proof = json.loads(output.out)
            if proof[PROBE] == word and output.code == 0:
                answer: Values | None = proof["answer"]
                return answer
        if word in output.out and not output.complaint:
            raise NoAnswerError("it printed something other than our answer")
        raise NoAnswerError(
            output.complaint or "nothing answered, so the program is missing, older or not ours"
        )
