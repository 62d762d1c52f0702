import re
from pathlib import Path

import pytest
from msgspec.structs import fields

from scripts import manual
from strata_tui.host.config import Config
from strata_tui.ui.actions import ACTIONS, SCOPES

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("page", manual.TABLES)
def test_the_tables_match_the_code(page):
    assert (manual.DOCS / page).read_text() == manual.current(page), "run: python -m scripts.manual"


def test_every_config_key_is_in_the_manual():
    text = (ROOT / "docs/configuration.md").read_text()
    assert [field.name for field in fields(Config) if f"| `{field.name}` |" not in text] == []


def test_no_two_actions_share_a_name():
    assert len(ACTIONS) == sum(map(len, SCOPES.values()))


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
