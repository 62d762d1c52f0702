import json

import pytest
from recordings import RELEASES, OldHome


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def release(request, monkeypatch):
    monkeypatch.setenv("STRATA_TUI_DEBUG", "1")
    return request.param


@pytest.fixture
def crashed(release, home):
    """The home exactly as the release left it: killed in the middle of a change."""
    return OldHome(release, home)


@pytest.fixture
def old(crashed):
    """The same, once that change has been taken back."""
    assert crashed.webshop.run("history").code == 0
    return crashed


@pytest.fixture
def surface(release):
    return json.loads((release / "surface.json").read_text(encoding="utf-8"))
