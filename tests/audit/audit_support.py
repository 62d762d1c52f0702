"""Writing memory files, and taking a finding through its fix and back."""

from support import days_ago

from strata_tui.audit.run import CHECK_NAMES, propose_fixes, run_audit
from strata_tui.writing.writer import commit

DEPLOY = (
    "Deploys go through the blue cluster first, then wait ten minutes for the canary alarms.\n"
    "If the error rate stays flat, promote the green cluster and tag the release in git.\n"
    "Never deploy on a Friday afternoon, because nobody watches the alarms at the weekend."
)
INVOICES = (
    "Invoices round each line to the cent before adding them up, as the tax office demands.\n"
    "Totals computed from floats drifted by one cent on about two orders in a thousand."
)


def findings(project, check=None, all_projects=False):
    loader = project.loader()
    found = run_audit(loader, loader.load(), all_projects)
    assert {finding.check for finding in found} <= set(CHECK_NAMES)
    return [finding for finding in found if check in (None, finding.check)]


def faults(project):
    return [(f.check, f.message) for f in findings(project) if f.severity != "info"]


def apply(project, *fixes):
    assert commit(project.loader().workspace, propose_fixes(project.loader(), fixes)).id


def settles_and_undoes(project, check, choice=0):
    """Fix all of a check's findings at once, and return the text of every file before the undo."""
    before, found, wrong = project.memory_files(), findings(project, check), faults(project)
    assert found
    apply(project, *(finding.fixes[choice] for finding in found))
    assert findings(project, check) == []
    assert set(faults(project)) <= set(wrong)
    fixed = {path: data.decode() for path, data in project.memory_files().items()}
    assert project.run("undo", "--yes").code == 0
    assert project.memory_files() == before
    assert [f.id for f in findings(project, check)] == [f.id for f in found]
    return fixed


def claude_note(project, stem, body=DEPLOY, listed=True, name=None, folder=None):
    folder = folder or project.auto_memory
    if listed:
        add_lines(project, folder / "MEMORY.md", f"- [{stem}]({stem}.md) — a hint")
    header = f"---\nname: {name or stem}\ndescription: A note\ntype: project\n---\n\n"
    return project.write(folder / f"{stem}.md", f"{header}{body}\n")


def vault_note(project, stem, body=DEPLOY, title=None, age=3, category="decision", owner="webshop"):
    index = project.store / "MEMORY.md"
    if not index.exists():
        project.write(index, "# StrataVarious Vault — Index\n\n## Decisions\n\n")
    add_lines(project, index, f"- `{stem}.md` — {title or stem}")
    header = f'date: {days_ago(age).date()}\ncategorie: {category}\ntags: "#ops"\nprojet: {owner}'
    text = f"---\n{header}\n---\n\n# {title or stem}\n\n{body}\n"
    return project.write(project.vault / f"{category}s/{stem}.md", text)


def add_lines(project, path, *lines):
    held = path.read_text() if path.exists() else ""
    return project.write(path, held + "".join(f"{line}\n" for line in lines))
