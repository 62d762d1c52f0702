import pytest

from strata_tui.errors import BadInputError
from strata_tui.model.behaviours import BEHAVIOURS
from strata_tui.setup.config_text import chosen_behaviours, propose_behaviours
from strata_tui.writing.writer import commit

NAMES = {each.name for each in BEHAVIOURS}


def switch(project, names, is_on):
    workspace = project.loader().workspace
    commit(workspace, propose_behaviours(workspace, dict.fromkeys(names, is_on)))
    return chosen_behaviours(workspace)


@pytest.fixture
def path(project):
    return project.home / ".config/strata-tui/config.toml"


@pytest.mark.parametrize(
    "held",
    [
        None,
        "",
        "# mine",
        'theme = "light"',
        '[keys]\nsearch = "f"\n',
        '\ufefftheme="light" # why\r\n\r\n# My keys\r\n[keys]\r\nsearch = "f"\r\n',
        'sensitive_terms = ["""\n[a]\n"""]\n',
        "compact_gate   = false # not yet\nstart_line = false\nguards = []\n",
    ],
)
def test_on_and_off_again_restores_every_byte(project, path, held):
    if held is not None:
        project.write(path, held)
    before = project.memory_files()

    assert switch(project, NAMES, True) == NAMES
    assert switch(project, NAMES - {"zsh"}, False) == {"zsh"}
    assert switch(project, {"zsh"}, False) == set()
    assert project.memory_files() == before


def test_a_new_key_leaves_a_table_with_its_comment(project, path):
    project.write(path, 'theme = "light"\n\n# My keys\n[keys]\n')
    switch(project, {"start_line"}, True)
    assert path.read_text() == 'theme = "light"\nstart_line = true\n\n# My keys\n[keys]\n'


def test_the_comment_beside_a_guard_outlives_it(project, path):
    project.write(path, 'guards = [\n  "git", # after May\n  "zsh", # my shell\n]\n')
    assert switch(project, {"git"}, False) == {"zsh"}
    assert path.read_text() == 'guards = [\n  # after May\n  "zsh", # my shell\n]\n'


def test_a_config_that_broke_meanwhile_is_left(project, path):
    workspace = project.loader().workspace
    project.write(path, "guards = [")
    with pytest.raises(BadInputError, match="not TOML"):
        commit(workspace, propose_behaviours(workspace, {"git": True}))
    assert path.read_text() == "guards = ["
