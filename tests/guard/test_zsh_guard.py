import shutil
import string
import subprocess

import pytest
from guard_support import choose, decisions, merely_quoted, rows

ZSH, BASH = shutil.which("zsh"), shutil.which("bash")
# `show` prints its arguments, so that the real shells can be asked what each line does.
STOPPED = rows(r"""
flags="-l -a"; show $flags
flags='-l -a' && show x ${flags} y
export names=a\ b; show $names
run="show -l"; $run x
a="one two"; b=$a; show $b
a=one; b="$a two"; show $b
a=one; a+=" two"; show $a
files="./a.py ./b.py"; show $files
files="src/a.py src/b.py"; CI=1 show $files
list="a b"; for x in $list; do show "$x"; done
list=$(echo a b); for x in $list; do show "$x"; done
pair=`echo a b`; set -- $pair; show "$1"
for pair in "a 1" "b 2"; do show $pair; done
if true; then v="a b"; fi; echo "$(show $v)"
rev=main; show $rev:src/app.py
rev=main; show "$rev:tests/a.py"
image=shop; show $image:latest
rev=main; show $rev:frontend/a.js
""")
PASSED = rows(r"""
flags="-l -a"; show "$flags" '$flags' \$flags
flags=(-l -a); show "${flags[@]}"
name=one; show $name
v="a b"; v=c; show $v
v="a b"; unset v; show $v
v="a b" show $v
v="a b"; echo $v; [[ -n $v ]]; w=$v
v="a b"; eval show $v
n=$(echo 1); show $n
for x in $(echo a b); do show $x; done
for x in a b; do show $x; done
v=${unset:-$(echo a)}; show $v
rev=main; show ${rev}:src "$rev":src '$rev:src' $rev\:src $rev:docs/a $rev:8080 $rev:/x
""")
# These differ from bash, as their author wants.
MEANT = rows(r"""
flags="-l -a"; show ${=flags}
flags=(-l -a); show $flags
dir="/tmp/My Documents"; show $dir
dir="my notes"; show $dir $dir/a
text="fix the bug"; show -m $text
file=a/b.c; show $file:t $file:h/x
setopt sh_word_split; v="a b"; show $v
v="a b"; show $v # zsh-split-ok
v="a b"; show x > $v
bash -c 'v="a b"; show $v'
bash <<'END'⏎v="a b"; show $v⏎END
""")


@pytest.fixture(autouse=True)
def shells(project, monkeypatch):
    choose(project, "zsh")
    project.write("my notes/a", "")
    for name in ("zsh", "bash"):
        project.write(project.home / name, "").chmod(0o700)
    monkeypatch.setenv("SHELL", str(project.home / "zsh"))


def differs_in_zsh(line):
    script = 'show() { printf "<%s>" "$@"; }\n' + line
    zsh, bash = (
        subprocess.run([*shell, "-c", script], capture_output=True, stdin=subprocess.DEVNULL).stdout
        for shell in ([ZSH, "-f"], [BASH, "--norc"])
    )
    return zsh != bash


def test_the_forms_that_it_stops_and_passes(project):
    expected = dict.fromkeys(STOPPED, "deny") | dict.fromkeys(PASSED + MEANT, "")
    expected |= dict.fromkeys(merely_quoted(STOPPED[0]), "")
    expected |= {f'v="a b"; {w} show $v': "deny" for w in ("sudo -u dev", "timeout 5", "env A=1")}
    assert decisions(project, expected) == expected


@pytest.mark.skipif(not (ZSH and BASH), reason="needs zsh and bash")
def test_the_real_shells_agree(project):
    assert [line for line in STOPPED if not differs_in_zsh(line)] == []
    assert [line for line in PASSED if differs_in_zsh(line)] == []
    # What `:W` does depends on the letters after it, and the guard leaves it alone.
    letters = [*string.ascii_letters.replace("W", ""), *(a + b for a in "gfw" for b in "abehior")]
    found = decisions(project, [f'rev=a/Bc.d; show "$rev:{each}xy/z"' for each in letters])
    assert {line: "deny" * differs_in_zsh(line) for line in found} == found


@pytest.mark.parametrize(
    ("own", "login", "is_installed", "expected"),
    [
        ("", "bash", True, ""),
        ("zsh", "bash", False, "deny"),
        ("bash", "zsh", True, ""),
        ("gone/zsh", "bash", True, ""),
        ("", "fish", True, "deny"),
        ("", "fish", False, ""),
    ],
)
def test_only_where_the_shell_is_zsh(project, monkeypatch, own, login, is_installed, expected):
    monkeypatch.setenv("CLAUDE_CODE_SHELL", own and str(project.home / own))
    monkeypatch.setenv("SHELL", str(project.home / login))
    if is_installed:
        monkeypatch.setenv("PATH", str(project.home), prepend=":")

    assert decisions(project, STOPPED[:1]) == {STOPPED[0]: expected}
