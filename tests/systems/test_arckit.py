import re

import pytest
import stores
from stores import items
from support import days_ago, made_up_token

from strata_tui.close.choices import Close
from strata_tui.close.planning import propose_close
from strata_tui.model.draft import Draft, Entry, Part
from strata_tui.systems.arckit.log import artifacts_in, session_class
from strata_tui.writing.writer import commit


def headings(path):
    return re.findall(r"^#{2,3} (.*)", path.read_text(), re.MULTILINE)


def test_a_close_logs_the_new_commits_and_reads_back(project):
    log = stores.arckit(project)
    project.commit("docs: before the marker", {"old.md": "x"}, days_ago(6))
    project.commit("docs: needs", {"projects/002-app/ARC-002-REQ-v1.0.md": "x"}, days_ago(2))
    files = ["ARC-001-GLOS-v1.0.md", "ARC-001-RISK-v1.0.md", "decisions/ARC-001-ADR-001-v1.0.md"]
    project.commit("docs: risks", {f"projects/001-till/{name}": "x" for name in files}, days_ago(1))
    project.close(goal="Write the register")

    header, entry, rest = log.read_text().split("### ", 2)
    assert f"{header}### {rest}" == stores.arckit_log(3)
    assert entry[len("2025-01-01 00:00") :] == (
        " — governance\n\n- **Commits:** 2 | **Files changed:** 4\n- **Artifacts:**\n"
        "  - [001] Governance: Glossary, Risk Register | Architecture: Architecture Decision Records\n"
        "  - [002] Discovery: Requirements\n- **Summary:**\n  - docs: risks\n  - docs: needs\n\n"
    )
    assert items(project, "session", "arckit")[-1].title == "governance — docs: risks"
    marker = log.with_name(".last-session").read_text()
    assert re.fullmatch(r"[\d-]{10}T[\d:]{8}\.\d{3}Z", marker)
    assert project.git("log", f"--since={marker}") == ""


def test_no_commit_is_logged_twice_or_missed(project):
    log = stores.arckit(project)
    for close, commits in enumerate([10, 1, 0, 2, 1]):
        for number in range(commits):
            project.commit("wip", {f"{close}-{number}.txt": "x"})
        project.close(goal=f"Step {close}")

    assert re.findall(r"Commits:\*\* (\d+)", log.read_text())[:-3] == ["1", "2", "1", "10"]
    assert log.read_text().count("  - wip") == 1 + 2 + 1 + 8


def test_what_the_hook_logged_in_the_markers_second_stays_logged(project):
    log = stores.arckit(project)
    project.commit("docs: change 3", {"a": "x"}, days_ago(5))
    project.commit("docs: a moment later", {"b": "x"}, days_ago(5))
    project.close(goal="Tidy")

    assert log.read_text().count("docs: change 3") == log.read_text().count("a moment later") == 1


@pytest.mark.parametrize("marker", [None, "soon", "2999-01-01T00:00:00.000Z"])
def test_without_a_usable_marker_the_log_tells(project, marker):
    logged = f"{days_ago(3):%Y-%m-%d %H:%M}"
    log = project.write(
        ".arckit/memory/sessions.md", stores.arckit_log(1).replace("2025-01-01 09:12", logged)
    )
    if marker:
        project.write(".arckit/memory/.last-session", marker)
    project.commit("docs: change 1", {"a": "x"}, days_ago(3))
    project.commit("docs: since", {"b": "x"}, days_ago(2))
    project.close(goal="Tidy")

    assert re.findall(r"  - (.*)", log.read_text()) == ["docs: since", "docs: change 1"]


def test_a_first_log_has_a_header_and_no_secret(project):
    (project.root / ".arckit").mkdir()
    project.commit(f"Use {made_up_token()}", {"a": "x"})
    project.close(goal="Start")

    text = (project.root / ".arckit/memory/sessions.md").read_text()
    assert text.startswith("# Session Log\n") and "- **Artifacts:** none detected" in text
    assert "  - Use " in text and made_up_token() not in text


def test_the_oldest_entries_move_to_the_archive(project):
    log = stores.arckit(project, 30)
    stuck = "## 2024-12-01 08:00 — general\n\n- **Summary:**\n  - chore: stuck\n\n"
    log.write_text(log.read_text().replace("### ", f"{stuck}### ", 1))
    project.commit("docs: new", {"a": "x"})
    project.close(goal="Tidy")

    assert len(headings(log)) == 30
    assert headings(log) == sorted(headings(log), reverse=True)
    archive = log.with_name("sessions-archive.md")
    assert [heading[:10] for heading in headings(archive)] == ["2025-01-01", "2024-12-01"]
    assert len(items(project, "session", "arckit")) == 32


def test_the_previewed_plan_is_the_one_written(project):
    log = stores.arckit(project)
    project.commit("docs: new", {"a": "x"}, days_ago(1))
    close = Close.begin(project.loader())
    close.supply(Draft(entries=[Entry(Part.GOAL, "Tidy")]))
    proposal = propose_close(close)
    commit(close.loader.workspace, proposal, proposal.plan())

    assert "docs: new" in log.read_text()


def test_a_log_that_cannot_be_written_keeps_its_marker(project):
    log = stores.arckit(project)
    log.unlink()
    log.mkdir()
    marker = log.with_name(".last-session").read_text()
    project.commit("docs: new", {"a": "x"})

    assert "Not written" in project.close(goal="Tidy").err
    assert project.handoff.exists() and log.with_name(".last-session").read_text() == marker


def test_repeated_headings_and_failures_are_each_a_session(project):
    failure = "### 2025-01-01 09:12 — failure (rate_limit)\n\n- **Status:** interrupted\n\n"
    project.write(
        ".arckit/memory/sessions.md", stores.arckit_log(1).replace("### ", f"{failure * 2}### ")
    )

    assert [item.category for item in items(project, "session")] == [
        "general",
        "failure",
        "failure",
    ]


@pytest.mark.parametrize(
    ("path", "found", "kind"),
    [
        (
            "projects/1/ARC-001-PRIN-COMP-v1.0.md",
            {"Governance": ["Principles Compliance"]},
            "governance",
        ),
        (
            "projects/1/ARC-001-SECD-MOD-v1.0.md",
            {"Compliance": ["MOD Secure by Design"]},
            "compliance",
        ),
        ("projects/a-RISK-b/ARC-001-PRES-v1.0.md", {"Reporting": ["Presentation"]}, "general"),
        ("projects/1/ARC-001-NEWER-v1.0.md", {"Other": ["NEWER"]}, "general"),
        ("tests/ARC-001-REQ-v1.0.md", None, "general"),
    ],
)
def test_the_longest_code_in_the_file_name_decides(path, found, kind):
    assert artifacts_in([path]).get("001") == found
    assert session_class(artifacts_in([path])) == kind
