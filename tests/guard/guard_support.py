"""Choosing guards, and feeding them events. No command is ever run."""

import json

from hook_support import fire


def choose(project, *guards, **switches):
    rows = (
        f"{key} = {json.dumps(value)}\n" for key, value in {"guards": guards, **switches}.items()
    )
    project.write(project.home / ".config/strata-tui/config.toml", "".join(rows))


def verdict(project, tool, given, **more):
    """The decision and its reason, or two empty strings."""
    output = fire(project, "PreToolUse", tool_name=tool, tool_input=given, **more)
    said = output.get("hookSpecificOutput", {})
    return said.get("permissionDecision", ""), said.get("permissionDecisionReason", "")


def decisions(project, lines):
    return {line: verdict(project, "Bash", {"command": line})[0] for line in lines}


def rows(table):
    """One command a row; `⏎` stands for a line break."""
    return [row.replace("⏎", "\n") for row in table.strip().split("\n")]


def wrapped(line):
    """The same command, reached in other ways."""
    in_quotes = "'" + line.replace("'", "'\\''") + "'"
    plain = (
        "",
        "cd . && ",
        "false || ",
        "true; ",
        "true\n",
        "CI=1 ",
        "sudo -u dev ",
        "env -i A=1 ",
    )
    plain += ("timeout 5 ", "command ", "nohup nice -n 5 ", "time ", "stdbuf -o L ", "! ")
    return [
        *(opening + line for opening in plain),
        *(f"{opening} {in_quotes}" for opening in ("bash -c", "sh -ec", "eval", "bash <<<")),
        f"({line})",
        f"{{ {line}; }} 2>&1 | tail -5",
        f"if true; then {line}; fi",
        f'echo "$({line})"',
        f"echo {in_quotes} | sh",
        f"bash <<'END'\n{line}\nEND",
        f"cat <<'END' | bash\n{line}\nEND",
        f"find . -maxdepth 0 -exec {line} \\;",
    ]


def merely_quoted(line):
    in_quotes = "'" + line.replace("'", "'\\''") + "'"
    return [
        f"echo {in_quotes}",
        f"git commit -m {in_quotes}",
        f"grep -n {in_quotes} README.md",
        f"true # {line}",
        f"cat > notes.md <<'END'\n{line}\nEND",
        f"git commit -m \"$(cat <<'END'\n{line}\nEND\n)\"",
    ]
