"""Whether a tool call sets off a trigger. The guard runs this before every call.

It imports only `os`, and `re` through the shell splitter when a command could match.
"""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # A trigger as JSON: `text`, and any of `commands`, `path` (a regex) and `words`.
    Trigger = dict[str, Any]

# To name a dead end in prose is not to repeat it.
_PROSE = (".md", ".mdx", ".markdown", ".txt", ".rst", ".adoc")
_LARGEST_FILE_COMPARED = 4 << 20
# The name of every secret file holds one of these.
SECRET_HINTS = (".env", "id_", ".pem", ".key", ".p12", ".pfx", ".ppk")


def may_show_secrets(tool: object, given: "dict[str, Any]") -> bool:
    """Whether a tool that changes nothing is worth a look at the settings."""
    if tool == "Grep":
        return given.get("output_mode") == "content"
    path = given.get("file_path")
    if tool != "Read" or not isinstance(path, str):
        return False
    name = os.path.basename(path).lower()
    return any(hint in name for hint in SECRET_HINTS) or os.path.islink(path)


def set_off_by_command(triggers: "list[Trigger]", line: str) -> "list[Trigger]":
    """The triggers whose words open a command of the line."""
    bare = line.replace("\\\n", "")
    for mark in "\"'\\":
        bare = bare.replace(mark, "")
    possible = [
        trigger
        for trigger in triggers
        if "commands" in trigger and trigger["commands"][0][0].rpartition("/")[2] in bare
    ]
    if not possible:
        return []
    from strata_tui.documents.shell import readings, split_commands

    commands = [readings(command) for command in split_commands(line)]
    return [trigger for trigger in possible if _runs(trigger["commands"], commands)]


def _runs(wanted: list[list[str]], commands: list[list[list[str]]]) -> bool:
    """A trigger of several commands, such as a pipeline, needs them one after the other."""
    return any(
        all(
            any(_opens(words, reading) for reading in commands[first + n])
            for n, words in enumerate(wanted)
        )
        for first in range(len(commands) - len(wanted) + 1)
    )


def _opens(words: list[str], command: list[str]) -> bool:
    program = command[0] if "/" in words[0] else command[0].rpartition("/")[2]
    is_same = program.removeprefix("./") == words[0].removeprefix("./")
    return is_same and command[1 : len(words)] == words[1:]


def set_off_by_edit(
    triggers: "list[Trigger]", roots: list[str], given: "dict[str, Any]"
) -> "list[Trigger]":
    """The triggers that name the edited file, or text that the edit adds to it."""
    path = given.get("file_path") or given.get("notebook_path")
    if not isinstance(path, str) or "\0" in path:
        return []
    names = _names_of(path, roots)
    changes = given["edits"] if isinstance(given.get("edits"), list) else [given]
    added = _joined(changes, "new_string", "content", "new_source")
    is_prose = path.lower().endswith(_PROSE)
    found = []
    for trigger in triggers:
        if "path" in trigger and _is_named(trigger, names):
            found.append(trigger)
        elif not is_prose and "words" in trigger and trigger["words"] in added:
            before = text_of_file(path) if "content" in given else _joined(changes, "old_string")
            if _occurrences(trigger["words"], added) > _occurrences(trigger["words"], before or ""):
                found.append(trigger)
    return found


def _names_of(path: str, roots: list[str]) -> list[str]:
    """The path relative to its worktree, which a glob is written against, and as it is."""
    names = [os.path.normpath(path)]
    for whole in dict.fromkeys((names[0], os.path.realpath(path))):
        names += [whole[len(root) + 1 :] for root in roots if whole.startswith(root + "/")]
    return names


def _is_named(trigger: "Trigger", names: list[str]) -> bool:
    # Compiling a pattern costs more than the rest of the hook.
    if not (likely := [name for name in names if trigger["literal"] in name]):
        return False
    import re

    return any(re.fullmatch(trigger["path"], name) for name in likely)


def _joined(changes: "list[Any]", *keys: str) -> str:
    values = (change.get(key) for change in changes if isinstance(change, dict) for key in keys)
    return "\n".join(value for value in values if isinstance(value, str))


def text_of_file(path: str, most_bytes: int = _LARGEST_FILE_COMPARED) -> str | None:
    """The start of a regular file. Opening a named pipe would wait for ever."""
    try:
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return file.read(most_bytes).decode("utf-8", "replace")
    except OSError:
        pass
    return None


def _occurrences(words: str, text: str) -> int:
    """As whole words: `moment` does not occur in `momentum`."""
    import re

    opening = r"(?<!\w)" if re.match(r"\w", words[0]) else ""
    ending = r"(?!\w)" if re.match(r"\w", words[-1]) else ""
    return len(re.findall(opening + re.escape(words) + ending, text))
