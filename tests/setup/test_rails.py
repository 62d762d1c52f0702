import json
from itertools import permutations

import pytest
from test_setup import everything

from strata_tui.setup.rails import RAILS, has_rails


def permissions(path):
    return json.loads(path.read_text("utf-8-sig"))["permissions"]


@pytest.mark.parametrize("flags", [(), ("--project",)])
@pytest.mark.parametrize(
    "held",
    [
        None,
        "",
        "{ }",
        '{"permissions": {"deny": [ ], "ask": ["Bash(gh pr merge *)", 3]}}',
        '\ufeff{\r\n\t"permissions": {\r\n\t\t"deny": [\r\n\t\t\t"Read(**/.env)"\r\n\t\t]\r\n\t}\r\n}',
    ],
)
def test_removal_and_undo_restore_every_byte(project, held, flags):
    local = project.root / ".claude/settings.local.json"
    path = local if flags else project.claude / "settings.json"
    project.claude.mkdir()
    if held is not None:
        project.write(path, held)
    before = everything(project)

    for back in (("setup", "--rails", "--remove", *flags), ("undo",)):
        assert project.run("setup", "--rails", "--yes", *flags).code == 0
        for kind, rules in RAILS.items():
            assert [permissions(path)[kind].count(rule) for rule in rules] == [1] * len(rules)
        assert "hooks" not in path.read_text() and "allow" not in permissions(path)
        assert has_rails(project.loader().workspace, bool(flags))
        assert project.json("setup", "--rails", "--yes", *flags)["changes"] == []
        assert project.run(*back, "--yes").code == 0
        assert everything(project) == before


PARTS = {
    "hooks": (("--project",), ("--project", "--remove")),
    "rails": (("--project", "--rails"), ("--project", "--rails", "--remove")),
}


@pytest.mark.parametrize("adding", list(permutations(PARTS)))
@pytest.mark.parametrize("removing", list(permutations(PARTS)))
def test_hooks_and_rails_share_a_file_and_go_in_any_order(project, adding, removing):
    project.claude.mkdir()
    before = everything(project)
    for part in adding:
        assert project.run("setup", "--yes", *PARTS[part][0]).code == 0

    assert project.run("setup", "--yes", *PARTS[removing[0]][1]).code == 0
    text = (project.root / ".claude/settings.local.json").read_text()
    assert ("deny" in text, "hooks" in text) == (removing[1] == "rails", removing[1] == "hooks")
    assert project.git("status", "--porcelain") == ""

    assert project.run("setup", "--yes", *PARTS[removing[1]][1]).code == 0
    assert everything(project) == before


def test_rules_added_later_stay(project):
    project.run("setup", "--rails", "--yes")
    path = project.claude / "settings.json"
    values = json.loads(path.read_text())
    values["permissions"]["deny"].insert(1, "Bash(rm *)")
    project.write(path, json.dumps(values))

    project.run("setup", "--rails", "--remove", "--yes")

    assert permissions(path) == {"deny": ["Bash(rm *)"]}


def test_rules_that_we_did_not_add_are_never_removed(project):
    path = project.write(project.claude / "settings.json", json.dumps({"permissions": RAILS}))
    result = project.run("setup", "--rails", "--remove", "--yes")
    assert permissions(path) == RAILS and "on record" in result.err


@pytest.mark.parametrize("held", ["{", '{"permissions": {"ask": "Bash"}}', '{"permissions": []}'])
def test_a_file_of_another_shape_is_refused(project, held):
    path = project.write(project.claude / "settings.json", held)
    result = project.run("setup", "--rails", "--yes")
    assert result.code == 2 and "left as it is" in result.err and path.read_text() == held
