"""One question to `claude -p`, on the person's own login, with no tools, hooks or attachments."""

from __future__ import annotations

import json
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from msgspec import Struct

from strata_tui.documents.text import clip, one_line, without_surrogates
from strata_tui.errors import StrataError, cause_of
from strata_tui.host.programs import find_program, outside_a_session
from strata_tui.host.unix import end_group
from strata_tui.scan import mask_secrets

_TRY_IT = "run claude in a terminal to check it"
_POLL_SECONDS = 0.1
_GRACE_SECONDS = 1
_LONGEST_ANSWER = 4 << 20
# `--bare` would isolate it too, but never reads a subscription login.
_ISOLATION = (
    *("--safe-mode", "--no-session-persistence", "--strict-mcp-config", "--tools", ""),
    *("--settings", '{"verbose":false}', "--max-turns", "4", "--output-format", "json"),
)
# Without the first, an `@path` in a transcript would upload that file.
_VARIABLES = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", "CLAUDE_CODE_MAX_RETRIES": "1"}


class ClientError(StrataError):
    """The client is missing, logged out, slow or wrong."""


class CancelledError(ClientError):
    """The person did not wait for the answer."""

    def __init__(self) -> None:
        super().__init__("the call to Claude was stopped")


class Question(Struct, frozen=True):
    """`text` goes to stdin, and must not open with a slash."""

    instructions: str
    text: str
    schema: dict[str, Any]
    model: str
    timeout_seconds: int


class ClientAnswer(Struct, frozen=True):
    """The structured answer, not yet validated. On a subscription, the cost is notional."""

    value: dict[str, Any]
    cost_usd: float | None


def find_client(environ: Mapping[str, str]) -> str:
    """The client's path."""
    if found := find_program("claude", environ):
        return found
    raise ClientError("claude was not found on the PATH; install Claude Code")


def has_client(environ: Mapping[str, str]) -> bool:
    """Whether there is one to ask."""
    return bool(find_program("claude", environ))


def ask_claude(
    environ: Mapping[str, str],
    question: Question,
    cancel: threading.Event,
) -> ClientAnswer:
    """Block until the answer. However this ends, no process of the call is left."""
    command = [find_client(environ), "-p", *_ISOLATION, "--model", question.model]
    command += ["--system-prompt", question.instructions]
    command += ["--json-schema", json.dumps(question.schema)]
    began = time.monotonic()
    try:
        with (
            TemporaryDirectory(prefix="strata-tui-") as empty,
            TemporaryFile() as given,
            TemporaryFile() as out,
            TemporaryFile() as err,
        ):
            given.write(question.text.encode(errors="replace"))
            given.seek(0)
            process = subprocess.Popen(
                command,
                stdin=given,
                stdout=out,
                stderr=err,
                cwd=empty,
                env=outside_a_session(environ) | _VARIABLES,
                start_new_session=True,
            )
            try:
                while process.poll() is None:
                    if cancel.wait(_POLL_SECONDS):
                        raise CancelledError
                    if time.monotonic() - began > question.timeout_seconds:
                        raise ClientError(
                            f"claude gave no answer in {question.timeout_seconds} s; "
                            "raise distill_timeout_seconds"
                        )
            finally:
                end_group(process, _GRACE_SECONDS)
            out.seek(0)
            err.seek(0)
            said, complaint = out.read(_LONGEST_ANSWER + 1), err.read(_LONGEST_ANSWER)
    except OSError as error:
        raise ClientError(f"claude could not be run: {cause_of(error)}") from error
    result = _result_in(process.returncode, said, complaint)
    cost = result.get("total_cost_usd")
    is_amount = isinstance(cost, int | float) and 0 <= cost <= sys.float_info.max
    return ClientAnswer(result["structured_output"], float(cost or 0) if is_amount else None)


def _result_in(code: int, said: bytes, complaint: bytes) -> dict[str, Any]:
    if len(said) > _LONGEST_ANSWER:
        raise ClientError(f"claude's answer is larger than {_LONGEST_ANSWER >> 20} MiB; ask again")
    try:
        # JSON can spell half a character, which no file or index takes.
        result = json.loads(without_surrogates(json.dumps(json.loads(said), ensure_ascii=False)))
    except (ValueError, RecursionError):
        result = None
    # Managed settings can force the verbose form, which is a list of all messages.
    result = result[-1] if isinstance(result, list) and result else result
    if not isinstance(result, dict):
        why = _quoted((complaint or said).decode(errors="replace")) or f"exit code {code}"
        advice = "update Claude Code" if "unknown option" in why else _TRY_IT
        raise ClientError(f"claude gave no result ({why}); {advice}")
    if code or result.get("is_error"):
        why = _quoted(result.get("result") or result.get("errors") or result.get("subtype"))
        if result.get("api_error_status") in (401, 403) or "/login" in why:
            raise ClientError(f"claude is not logged in ({why}); run claude, then /login")
        if result.get("api_error_status") in (429, 529):
            raise ClientError(f"claude is rate-limited ({why}); try again later")
        raise ClientError(f"claude failed ({why}); {_TRY_IT}")
    if not isinstance(result.get("structured_output"), dict):
        raise ClientError("claude answered in prose, not in the form asked for; ask again")
    return result


def _quoted(said: object) -> str:
    text = "; ".join(map(str, said)) if isinstance(said, list) else str(said or "")
    return clip(one_line(mask_secrets(text[:4_000])), 200)
