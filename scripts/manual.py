"""Rewrite the tables of commands and keys in the manual from the code."""

import re
from pathlib import Path

from strata_tui.cli.parser import outline
from strata_tui.ui.actions import SCOPES, keys_of

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
_COMMON = {"--help", "-C", "--read-only", "--json", "--yes", "--dry-run"}


def command_table():
    rows = ["| Command | Does | Own flags |", "|---|---|---|"]
    for command in outline()[1:]:
        usage = " ".join([command.name, *command.arguments])
        flags = " ".join(f"`{flag.name}`" for flag in command.flags if flag.name not in _COMMON)
        rows.append(f"| `{usage}` | {command.summary.rstrip('.')} | {flags} |")
    return rows


def key_table():
    rows = ["| Where | Keys | Does | Action |", "|---|---|---|---|"]
    for scope, actions in SCOPES.items():
        for action in actions:
            keys = " ".join(f"`{key}`" for key in keys_of(action.name, {}))
            where = scope if action is actions[0] else ""
            rows.append(f"| {where} | {keys} | {action.help} | `{action.name}` |")
    return rows


def current(text):
    """The page with both tables as the code has them."""
    for name, rows in (("commands", command_table()), ("keys", key_table())):
        marks = re.search(rf"<!-- {name} -->\n(.*)<!-- /{name} -->", text, re.DOTALL)
        text = text[: marks.start(1)] + "\n".join(rows) + "\n" + text[marks.end(1) :]
    return text


if __name__ == "__main__":
    PAGE.write_text(current(PAGE.read_text()))
