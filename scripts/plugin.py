"""Rewrite the files of the plugin that repeat what `setup` installs."""

import json
import re
from importlib.metadata import metadata
from pathlib import Path

from strata_tui.claude.hook_settings import EVENTS, PLUGIN
from strata_tui.setup.install import skill_text
from strata_tui.setup.settings_text import hook_groups

FOLDER = Path(__file__).parents[1] / "plugin"
# With braces the client would paste the path in, and a quote in it would end the word.
HOOK_LINE = '"$CLAUDE_PLUGIN_ROOT/launch" hook --plugin'


def generated() -> dict[str, str]:
    package = metadata("strata-tui")
    manifest = {
        "name": PLUGIN,
        "version": package["Version"],
        "description": "The project's memory in each session: a brief, recall, a guard and search",
        "author": {"name": PLUGIN},
        "license": "MIT",
    }
    hooks = {event: [group] for event, group in hook_groups(EVENTS, HOOK_LINE).items()}
    return {
        ".claude-plugin/plugin.json": json.dumps(manifest, indent=2) + "\n",
        "hooks/hooks.json": json.dumps({"hooks": hooks}, indent=2) + "\n",
        "skills/strata/SKILL.md": re.sub(r"<!-- Installed by .*\n", "", skill_text("strata-tui")),
    }


if __name__ == "__main__":
    for name, text in generated().items():
        (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        (FOLDER / name).write_text(text, "utf-8")
