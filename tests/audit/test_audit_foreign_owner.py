import os

import pytest


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_a_repository_that_git_refuses_is_not_called_clean(project):
    project.commit("Add", {"CLAUDE.md": "See `src/old.py` for it.\n", "src/old.py": "x"})
    project.git("rm", "-q", "src/old.py")
    project.git("commit", "-qm", "Remove")
    for path in (project.root, *project.root.rglob("*")):
        os.chown(path, 12345, -1)

    result = project.run("audit")

    assert (result.out + result.err).strip() != "No findings"
