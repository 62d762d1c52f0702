import pytest
from guard_support import choose, decisions, merely_quoted, rows, verdict, wrapped

STOPPED = rows(r"""
git push --force
git push origin main -f
git push -uf origin main
git push origin +main
git push --force-with-lease --force
git push --force-with-lease origin +HEAD:main
git push --mirror
git push --mirr backup
git push origin --delete topic
git push origin :topic
git push --prune origin
git push -n --no-dry-run -f
git -C ../other -c core.pager=cat --no-pager push -f
/usr/bin/git --git-dir .git reset --hard
git reset HEAD~2 --hard
git reset --har
uv run --no-sync git reset --hard
direnv exec . git push -f
g"it" re\set '--hard'
git clean -fdx
git clean -d --forc
git clean -f -enode_modules
git -c clean.requireForce=false clean -d
git branch -D topic
git branch topic --delete --force
git branch -fd topic
git branch --merged | xargs git branch -D
git checkout .
git checkout HEAD -- ./
git checkout -- '*'
git checkout -f main
git switch --discard-changes main
git switch main -f
git restore :/
git restore ..
git restore -SW .
git restore --source HEAD~1 .
git stash drop
git stash clear
flag=--force; git push $flag
g="git reset"; $g --hard
git -c alias.wipe='reset --hard' wipe
git submodule foreach --recursive 'git clean -fd'
""")
PASSED = rows(r"""
git push
git push -u origin feature-f
git push --force-with-lease
git push --force-with-lease=main:abc --force-if-includes origin main
git push --follow-tags origin HEAD:main
git push --force --dry-run
git push -nf
git push -f --no-force
git push -ofast origin
git push -o +x origin :
git push --force --help
git reset --soft HEAD~1
git reset --keep origin/main
git reset -- --hard
git clean -n
git clean -fdn
git clean -i -f
git clean -efoo
git branch -d topic
git branch -f topic main
git branch --format -D
git checkout -b fix
git checkout -bfix
git checkout -- src/app.py
git checkout -p .
git switch -c fix
git restore --staged .
git restore ./src/app.py 'src/*.py'
git stash pop
git stash push -m drop
git log --grep 'reset --hard'
git add -f . && git fetch -f && git rm -f old
command -v git push -f
legit push --force
""")


@pytest.fixture(autouse=True)
def chosen(project):
    choose(project, "git")


def test_the_forms_that_it_stops_and_passes(project):
    expected = dict.fromkeys(STOPPED, "ask") | dict.fromkeys(PASSED, "")
    assert decisions(project, expected) == expected


@pytest.mark.parametrize("line", ["git push origin -f", "git reset --hard", "git checkout -- ."])
def test_behind_wrappers_but_not_in_quotes(project, line):
    expected = dict.fromkeys(wrapped(line), "ask") | dict.fromkeys(merely_quoted(line), "")
    expected |= dict.fromkeys(wrapped("git push --force-with-lease"), "")
    assert decisions(project, expected) == expected


def test_aliases_are_followed_from_when_they_are_set(project):
    lines = ["git p -f", "git nuke", "git p", "git loop"]
    assert set(decisions(project, lines).values()) == {""}
    project.git("config", "alias.p", "push")
    project.git("config", "alias.loop", "loop")
    project.git("config", "--global", "alias.nuke", "!git fetch && git reset --hard")

    assert list(decisions(project, lines).values()) == ["ask", "ask", "", ""]


def test_it_says_what_it_stopped_the_safer_form_and_the_switch(project):
    _, reason = verdict(project, "Bash", {"command": "make && git push -f origin \x1b[2Jmain"})

    assert "`git push -f origin ?[2Jmain`" in reason
    assert "--force-with-lease" in reason
    assert '"git" out of guards in ~/.config/strata-tui/config.toml' in reason
