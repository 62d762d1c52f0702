"""What shell commands show: errors that were overcome, checks left failing, commits, reverts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePath

from msgspec import Struct

from strata_tui.documents.regex import regex
from strata_tui.documents.text import clip, one_line
from strata_tui.extract.prose import cited, tidy
from strata_tui.extract.reports import explanation_in
from strata_tui.model.draft import Entry, Part
from strata_tui.model.session import Conversation, Reply, Tool, ToolCall

# These look around or move files. When one fails, it is Claude's guess that was wrong.
_PROBE = regex(
    r"\[|awk|cat|cd|chmod|command|cp|curl|cut|diff|du|echo|env|export|false|fd|file|find|for|gh"
    r"|git|grep|head|if|jq|kill|less|ln|ls|lsof|mkdir|mv|open|pgrep|pkill|printf|ps|pwd|rg|rm"
    r"|rmdir|sed|set|sleep|sort|source|stat|tail|tee|test|touch|tr|tree|true|type|uniq|wc|wget"
    r"|which|while|xargs|xxd|yq"
)
_SLIP = regex(
    r"unknown (?:shorthand )?(?:flag|option|command)|unrecognized (?:argument|option)|^usage:"
    r"|invalid option|command not found|no task \S+ found|missing script|no such file or directory$"
    r"|syntax error near|parse error near|no matches found|unexpected EOF while",
    re.IGNORECASE | re.MULTILINE,
)
_INLINE_SCRIPT = regex(r"<<|\b(?:python3?|ruby|node|perl|bash|sh) -[ce]\b|/tmp/|mktemp")
_CHECK = regex(r"test|lint|build|check|vet|tsc|mypy|clippy|compile|spec|\bci\b|\bmake\b")
# Best first: a located message, a failed test, a named error, anything that sounds bad.
_DIAGNOSES = tuple(
    regex(pattern)
    for pattern in (
        r"^\S+\.\w{1,5}(?::\d+){2}:? .*\w|^\S+\.\w{1,5}\(\d+,\d+\): .+",
        r"^(?:--- FAIL:|FAILED|✕|●|not ok) +\S.*",
        r"^(?:E\s+)?[\w.]*(?:Error|Exception)\b.*: .+|^(?:panic|fatal error|error(?:\[\w+\])?): .+",
        r"^\S+\.\w{1,5}:\d+: .*\w",
        r"(?i)^(?!.*\btask failed).*\b(?:error|failed|cannot|denied|refused|not found|missing)\b.*",
    )
)
_COMMAND_READ = 4_000
_COLOUR = regex(r"\x1b\[[0-9;]*[A-Za-z]")
_TASK_PREFIX = regex(r"^\[[\w:. -]{1,30}\]\s+")
_COMMIT = regex(r"^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.+)", re.MULTILINE)
_SCRATCH_REPOSITORY = regex(r"git init|cd \S{0,200}(?:/tmp|mktemp)")
_STILL_FAILING = regex(r"^(?:--- )?FAIL", re.MULTILINE)
_REVERT = regex(r"\bgit (?:revert|reset --hard|restore (?!--staged)|checkout (?:\S+ )?-- )")


class _Failure(Struct):
    call: ToolCall
    step: str
    message: str
    # How many edits and passing steps came before it.
    edits: int
    passes: int
    explanation: str = ""


def _steps(command: str) -> list[str]:
    """The commands in a line that do the project's work, without pipes and redirections."""
    command = command[:_COMMAND_READ]
    if _INLINE_SCRIPT.search(command):
        return []
    found = []
    unquoted = re.sub(r"\"[^\"]*[\n;&|][^\"]*\"|'[^']*[\n;&|][^']*'", "…", command)
    for piece in re.split(r"&&|\|\||[;\n]", unquoted):
        words = re.sub(r"\d?>>?\s*\S+", "", piece.partition("|")[0]).strip("() ").split()
        while words and re.match(r"\w+=|(?:sudo|time|do|then)$", words[0]):
            words.pop(0)
        if words and not _PROBE.fullmatch(words[0]) and re.match(r"[\w./]", words[0]):
            found.append(" ".join(words))
    return found


def _family(step: str) -> tuple[str, ...]:
    """Equal for two runs of one check, whatever their flags and paths."""
    program, *rest = step.split()
    words = []
    for word in rest[:2]:
        if not re.fullmatch(r"[a-z][\w:-]*", word) and word != "-m":
            break
        words.append(word)
    return (program, *words)


def _diagnosis(output: str) -> str:
    lines = [_TASK_PREFIX.sub("", line.strip()) for line in _COLOUR.sub("", output).split("\n")[1:]]
    for pattern in _DIAGNOSES:
        if line := next((line for line in lines if pattern.match(line[:400])), ""):
            line = re.sub(
                r"^\S*/(?=[^\s/]+\.\w+:\d)|^E\s+|^--- FAIL: | \([\d.]+s\)$", "", line[:400]
            )
            return clip(one_line(line), 130)
    return ""


def errors_in(conversation: Conversation) -> Iterator[Entry]:
    """Commands that failed and later passed; and, as next steps, checks that never did."""
    failing: dict[tuple[str, ...], _Failure] = {}
    latest: _Failure | None = None
    edited: list[str] = []
    passed: list[str] = []
    for event in conversation.events:
        if isinstance(event, Reply) and latest and not latest.explanation:
            latest.explanation = explanation_in(event.text, 190)
        if not isinstance(event, ToolCall):
            continue
        if event.is_edit:
            edited += [PurePath(event.path).name] if failing else []
            latest = None
        matters = event.kind is Tool.SHELL and (failing or event.outcome == "failed")
        steps = _steps(event.command) if matters else []
        if steps and event.outcome == "failed" and not _SLIP.search(event.output):
            step = _failed_step(steps, event.output)
            if _family(step) not in failing and (message := _diagnosis(event.output)):
                latest = _Failure(event, step, message, len(edited), len(passed))
                failing[_family(step)] = latest
        elif steps and event.outcome == "ok" and not _STILL_FAILING.search(event.output):
            for step in steps:
                if failure := failing.pop(_family(step), None):
                    other_step = passed[-1] if len(passed) > failure.passes else ""
                    yield _overcome(failure, event, edited[failure.edits :], other_step)
                passed.append(step)
    last_turn = conversation.events[-1].turn if conversation.events else 0
    for failure in failing.values():
        if _CHECK.search(failure.step):
            text = f"Get `{clip(failure.step, 70)}` passing: {failure.message}"
            still_open = failure.call.turn == last_turn and failure.passes == len(passed)
            excerpt = failure.call.output
            yield cited(Part.NEXT_STEPS, text, failure.call, "a failed check", excerpt, still_open)


def _failed_step(steps: list[str], output: str) -> str:
    """In a chain, the last step that the output names is the one that stopped it."""
    named = (step for step in reversed(steps) if f"[{_family(step)[-1]}" in output)
    return next(named, steps[-1])


def _overcome(failure: _Failure, passing: ToolCall, edited: list[str], other_step: str) -> Entry:
    files = list(dict.fromkeys(edited))
    if files:
        more = f" and {len(files) - 3} more" if len(files) > 3 else ""
        remedy = f"edited {', '.join(files[:3])}{more}"
    elif other_step:
        remedy = f"ran `{clip(other_step, 80)}` first"
    elif passing.command != failure.call.command:
        remedy = f"ran it as `{clip(one_line(passing.command), 100)}`"
    else:
        remedy = "it passed when run again, with no change"
    text = f"`{clip(failure.step, 60)}` failed: {failure.message}"
    entry = cited(Part.ERRORS, text, failure.call, "a failed command", failure.call.output)
    explained = f"{failure.explanation.rstrip('.')} ({remedy})"
    entry.details = {"fix": explained if failure.explanation else remedy}
    return entry


def commits_in(conversation: Conversation) -> Iterator[Entry]:
    """The commits that Claude made, which git may no longer know: rebased, or on a branch."""
    for call in conversation.of(ToolCall):
        command = call.command
        if "git " in command and not _SCRATCH_REPOSITORY.search(command):
            for commit, subject in _COMMIT.findall(call.output):
                if not subject.startswith("Merge "):
                    what = f"commit {commit[:7]}"
                    yield cited(Part.ACTIONS, tidy(subject), call, what, call.output)


def reverts_in(conversation: Conversation) -> Iterator[Entry]:
    """Work that was thrown away may have been a dead end. Only the person knows."""
    said = ""
    for event in conversation.events:
        if isinstance(event, Reply):
            said = event.text
        elif isinstance(event, ToolCall) and event.outcome == "ok":
            command = event.command
            if "git " in command and _REVERT.search(command) and not _INLINE_SCRIPT.search(command):
                text = f"Work undone by `{clip(one_line(command), 100)}`"
                entry = cited(
                    Part.DEAD_ENDS, text, event, "a revert", f"{said}\n\n{command}", False
                )
                entry.details = {"why": tidy(said)} if said else {}
                yield entry
