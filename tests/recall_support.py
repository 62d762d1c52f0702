"""Memory for recall to draw on, and the moments at which a session meets it."""

import json

from hook_support import fire
from support import days_ago


def note(project, title, body, cues=(), category="decision", age=40, name=""):
    header = [f"date: {days_ago(age).date()}", f"categorie: {category}", "projet: webshop"]
    header += [f"cues: {json.dumps(list(cues))}"] * bool(cues)
    path = project.vault / f"{name or title.split()[0].lower()}.md"
    return project.write(path, "\n".join(["---", *header, "---", "", f"# {title}", "", body, ""]))


def long_ago(project, title, body, **more):
    """A note that is too long for the brief to hold whole."""
    return note(project, title, f"{body}\n\n{'This was weighed at length. ' * 45}", **more)


def context(project, event, *flags, **more):
    output = fire(project, event, *flags, **more)
    assert "decision" not in output
    return output.get("hookSpecificOutput", {}).get("additionalContext", "")


def start(project, **more):
    return context(project, "SessionStart", **{"source": "startup", **more})


def prompt(project, text, **more):
    return context(project, "UserPromptSubmit", prompt=text, **more)


def failure(project, error, **more):
    return context(project, "PostToolUseFailure", tool_name="Bash", error=error, **more)


def touch(project, path, tool="Read", **more):
    given = {"file_path": str(project.root / path)}
    return context(project, "PreToolUse", tool_name=tool, tool_input=given, **more)
