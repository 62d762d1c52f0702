"""Whether each hook answers, for all that it should, and only once."""

from __future__ import annotations

from collections.abc import Iterator

from strata_tui.claude.hook_settings import CODEX_EVENTS, EVENTS, LATER_HOOKS
from strata_tui.claude.matchers import admits
from strata_tui.doctor.children import NoAnswerError
from strata_tui.doctor.diagnosis import Diagnosis
from strata_tui.doctor.installation import HookLine, Installation
from strata_tui.doctor.probing import Prober, Values

# By event: the key that its matcher is held against, and the values that must get through.
_SUBJECTS = {
    "SessionStart": ("source", ("startup", "resume", "clear", "compact")),
    "SubagentStart": ("agent_type", ("general-purpose",)),
    "PreCompact": ("trigger", ("auto", "manual")),
    "SessionEnd": ("reason", ("other", "clear", "prompt_input_exit")),
}
_SAMPLE = {
    "prompt": "A sample prompt",
    "tool_input": {"command": "true"},
    "tool_response": "error: a sample",
    "error": "Exit code 1",
}


def check_hooks(installation: Installation, prober: Prober) -> Iterator[Diagnosis]:
    """A command that does not answer at all is one failure, however many events have it."""
    sound: list[HookLine] = []
    faults: list[Diagnosis] = []
    for line in installation.hooks:
        launch, check = line.launch, installation.named("hooks")
        if launch.refusal:
            faults.append(Diagnosis(check, "unchecked", launch.refusal, launch.remedy))
        elif fault := prober.fault_of(line):
            said = f"the command in {launch.file} does not work: {fault}"
            faults.append(Diagnosis(check, "failed", said, launch.remedy))
        else:
            sound.append(line)
    yield from {each.message: each for each in faults}.values()
    for event, (matcher, _) in (EVENTS if installation.agent == "claude" else CODEX_EVENTS).items():
        if lines := [line for line in sound if line.event == event]:
            tools = tuple(tool for tool in matcher.split("|") if (event, tool) not in LATER_HOOKS)
            key, subjects = _SUBJECTS.get(event, ("tool_name", tools))
            yield _check_event(installation, prober, lines, key, subjects)


def _check_event(
    installation: Installation,
    prober: Prober,
    lines: list[HookLine],
    key: str,
    subjects: tuple[str, ...],
) -> Diagnosis:
    event, launch = lines[0].event, lines[0].launch
    check = installation.named(f"hook {event}")
    if shut_out := [s for s in subjects if not any(admits(x.matcher, s) for x in lines)]:
        said = f"its matcher {lines[0].matcher!r} in {launch.file} shuts out {', '.join(shut_out)}"
        return Diagnosis(check, "failed", said, launch.remedy)
    for line in lines:
        if limit := next((name for name in ("async", "if") if line.entry.get(name)), ""):
            said = f'"{limit}" in {line.launch.file} keeps its answers from the session'
            return Diagnosis(check, "failed", said, "take that key out")
    # One sample for each set of lines that a subject reaches.
    reaching = {tuple(admits(x.matcher, s) for x in lines): s for s in reversed(subjects)}
    files: list[str] = []
    for subject in reaching.values():
        sample: Values = {
            **_SAMPLE,
            "hook_event_name": event,
            **({key: subject} if subject else {}),
        }
        try:
            reached = lines_reached(installation, subject, lines)
            answering = [x for x in reached if prober.answer(x, sample) is not None]
        except NoAnswerError as error:
            return Diagnosis(check, "failed", f"its sample failed: {error}", launch.remedy)
        if not answering:
            said = f"{launch.file} leaves it to a hook that does not answer"
            return Diagnosis(check, "failed", said, installation.remedy)
        if len(answering) > 1:
            said = f"it runs twice, from {' and '.join(x.launch.file for x in answering)}"
            return Diagnosis(check, "failed", said, "take one of them out")
        files.append(answering[0].launch.file)
    return Diagnosis(check, "passed", f"answered once, from {' or '.join(dict.fromkeys(files))}")


def lines_reached(
    installation: Installation, subject: str, lines: list[HookLine]
) -> list[HookLine]:
    """Those of one event's lines that the agent would run. Claude Code runs equal ones once."""
    admitted = [line for line in lines if admits(line.matcher, subject)]
    if installation.agent != "claude":
        return admitted
    return list(
        {
            (x.launch.environ.get("CLAUDE_PLUGIN_ROOT"), *x.launch.words): x for x in admitted
        }.values()
    )
