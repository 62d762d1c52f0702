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
    ],
)
def test_bash_completes_commands_flags_and_values(project, line, expected):
    script = project.run("completions", "bash").out
    asking = f'COMP_WORDS=(strata-tui {line}); COMP_CWORD={len(line.split())}; _strata_tui; echo "${{COMPREPLY[@]}}"'
    done = subprocess.run(
        [BASH, "-c", f"{script}\n{asking}"], capture_output=True, text=True, check=True
    )
    assert done.stdout.strip() == expected
