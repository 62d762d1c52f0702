"""A large vault is summarised by other processes, and its first findings come early."""

import shutil

import pytest
from support import made_up_token

from strata_tui.audit.run import first_findings, run_audit
from strata_tui.host import workers


@pytest.fixture
def vault(project):
    project.close(goal="Fix totals", next_steps=["Backfill"])
    body = "Round each line of an order before adding them up, as the tax office asks us to do."
    for number in range(12):
        project.write(project.auto_memory / f"n{number}.md", f"# Note\n\n{body * (number % 6)}\n")
    project.write(project.auto_memory / "key.md", f"# Key\n\nUse {made_up_token()} to deploy.\n")
    project.write(project.auto_memory / "MEMORY.md", "- [Note](n1.md)\n" * 250)
    return project


def findings_afresh(project):
    shutil.rmtree(project.home / ".cache", ignore_errors=True)
    return project.run("audit", "--json").json


@pytest.mark.parametrize("python", [workers.sys.executable, shutil.which("true"), "/no/python"])
def test_workers_change_no_finding_even_if_they_fail(vault, monkeypatch, python):
    alone = findings_afresh(vault)
    assert {"secret", "duplicate"} <= {finding["check"] for finding in alone}
    monkeypatch.setattr("strata_tui.audit.summarising._FILES_FOR_A_WORKER", 2)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    monkeypatch.setattr("sys.executable", python)
    assert findings_afresh(vault) == alone


def test_a_copy_that_is_edited_is_no_longer_called_one(vault):
    def copies():
        found = vault.run("audit", "--json", "--check", "duplicate").json
        return {path.rpartition("/")[2] for f in found for path in (f["path"], *f["related"])}

    assert "n7.md" in copies()
    vault.write(vault.auto_memory / "n7.md", "# Note\n\nRefunds go back to the card that paid.\n")
    assert "n7.md" not in copies()


def test_the_first_findings_are_among_the_later_ones(vault):
    loader = vault.loader()
    first = first_findings(loader, loader.load_working())
    assert [(finding.check, finding.fix) for finding in first] == [("over-limit", None)]
    assert first[0].id in {finding.id for finding in run_audit(loader, loader.load())}


def test_only_many_unparsed_files_make_a_long_load(vault, monkeypatch):
    shutil.rmtree(vault.home / ".cache", ignore_errors=True)
    assert not vault.loader().long_load_ahead()
    monkeypatch.setattr("strata_tui.memory.loader._MANY_FILES", 5)
    assert vault.loader().long_load_ahead()
    vault.loader().load()
    assert not vault.loader().long_load_ahead()


def test_summaries_made_beside_the_first_load_change_no_finding(vault, monkeypatch):
    vault.commit("Add", {"src/cart_totals.py": "x = 1\n"})
    vault.git("rm", "-q", "src/cart_totals.py")
    vault.git("commit", "-qm", "Remove")
    vault.write(vault.auto_memory / "cart.md", "# Cart\n\nTotals are in `src/cart_totals.py`.\n")
    in_turn = findings_afresh(vault)
    assert {"secret", "duplicate", "stale-path"} <= {finding["check"] for finding in in_turn}
    monkeypatch.setattr("strata_tui.memory.loader._MANY_FILES", 5)
    assert findings_afresh(vault) == in_turn
    assert vault.run("audit", "--json").json == in_turn
