import shutil
import subprocess

import pytest

BASH = shutil.which("bash")


@pytest.mark.skipif(not BASH, reason="needs bash")
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("cl", "close"),
        ("close --dr", "--draft --dry-run"),
        ("list --kind dea", "dead-end"),
        ("-C x completions f", "fish"),
        ("--de", "--demo"),
        ("scan no", "notes.md"),
        ("close --draft no", "notes.md"),
    ],
)
def test_bash_completes_commands_flags_and_values(project, line, expected):
    (project.home / "notes.md").touch()
    script = project.run("completions", "bash").out
    asking = f'COMP_WORDS=(strata-tui {line}); COMP_CWORD={len(line.split())}; _shtab_strata_tui; echo "${{COMPREPLY[@]}}"'
    done = subprocess.run(
        [BASH, "-c", f"{script}\n{asking}"], capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == expected
