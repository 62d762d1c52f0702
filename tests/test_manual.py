import re
from pathlib import Path

import pytest
from msgspec.structs import fields

from scripts import manual
from strata_tui.host.config import Config
from strata_tui.ui.actions import ACTIONS, SCOPES

ROOT = Path(__file__).parents[1]
PAGES = sorted((ROOT / "docs").glob("*.md"))


@pytest.mark.parametrize("page", manual.TABLES)
def test_the_tables_match_the_code(page):
    assert (manual.DOCS / page).read_text() == manual.current(page), "run: python -m scripts.manual"


def test_every_config_key_is_in_the_manual():
    text = (ROOT / "docs/configuration.md").read_text()
    assert [field.name for field in fields(Config) if f"| `{field.name}` |" not in text] == []


def test_no_two_actions_share_a_name():
    assert len(ACTIONS) == sum(map(len, SCOPES.values()))


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def exists(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"^#+ (.*)", prose_of(target).lower(), flags=re.MULTILINE)
    return anchor in (re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings)


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)", re.sub(r"`[^`]*`", "", prose_of(page)))
    assert [link for link in links if not exists(page, link)] == []


def test_the_readme_lists_every_page():
    text = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES if f"](docs/{page.name}) |" not in text] == []
