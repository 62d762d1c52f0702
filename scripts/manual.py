"""Rewrite the tables of commands, keys and stores in the manual from the code."""

import re
from pathlib import Path

from strata_tui.cli.parser import build_parser
from strata_tui.store.table import CODE, STORES
from strata_tui.ui.actions import SCOPES, keys_of

DOCS = Path(__file__).parents[1] / "docs"
_FORMS = {"?": "[{}]", "*": "[{}…]", "+": "{}…"}
_COMMON = {"--help", "--read-only", "--json", "--yes", "--dry-run"}


def command_table():
    rows = ["| Command | Does | Own flags |", "|---|---|---|"]
    # argparse has no public way to list what a parser takes.
    (commands,) = (action for action in build_parser()._actions if action.dest == "command")
    for name, parser in commands.choices.items():
        places = (action for action in parser._actions if not action.option_strings)
        arguments = (_FORMS.get(a.nargs, "{}").format(a.metavar or a.dest.upper()) for a in places)
        spellings = (s for action in parser._actions for s in action.option_strings if s[1] == "-")
        flags = " ".join(f"`{flag}`" for flag in spellings if flag not in _COMMON)
        summary = parser.description.partition("\n")[0].rstrip(".")
        rows.append(f"| `{' '.join([name, *arguments])}` | {summary} | {flags} |")
    return rows


def key_table():
    rows = ["| Where | Keys | Does | Action |", "|---|---|---|---|"]
    for scope, actions in SCOPES.items():
        for action in actions:
            keys = " ".join(f"`{key}`" for key in keys_of(action.name, {}))
            where = scope if action is actions[0] else ""
            rows.append(f"| {where} | {keys} | {action.help} | `{action.name}` |")
    return rows


def store_table(is_cache):
    rows = ["| Store | Holds | One for | Format | Bound | Purged |", "|---|---|---|---|---|---|"]
    for store in STORES:
        if store.is_cache == is_cache:
            version = "the code's" if store.version == CODE else store.version
            cells = (
                store.holds,
                store.scope,
                version,
                store.bound,
                "Yes" if store.holds_text else "No",
            )
            rows.append(f"| `{store.name}` | {' | '.join(map(str, cells))} |")
    return rows


TABLES = {
    "commands.md": {"commands": command_table, "keys": key_table},
    "storage.md": {"state": lambda: store_table(False), "cache": lambda: store_table(True)},
}


def current(page):
    """A page's text, with its tables as the code has them."""
    text = (DOCS / page).read_text()
    for name, rows in TABLES[page].items():
        marks = re.search(rf"<!-- {name} -->\n(.*)<!-- /{name} -->", text, re.DOTALL)
        text = text[: marks.start(1)] + "\n".join(rows()) + "\n" + text[marks.end(1) :]
    return text


if __name__ == "__main__":
    for page in TABLES:
        (DOCS / page).write_text(current(page))
