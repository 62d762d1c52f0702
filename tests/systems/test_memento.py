import stores
from stores import DRAFT, items
from support import days_ago

from strata_tui.close.choices import Close, StepChoice
from strata_tui.close.planning import propose_close
from strata_tui.model.item import DebtInfo
from strata_tui.writing.writer import commit


def standing(project):
    loader = project.loader()
    lines = (line for system in loader.systems for line in system.standing(loader.load()))
    return [(line.group, line.text) for line in lines]


def test_a_lived_in_store_is_read(project):
    stores.memento(project)

    (session,) = items(project, "session")
    assert (session.title, str(session.date)) == ("Queue choice", "2025-03-14")
    assert session.values("decisions") == [
        "Queue: Redis streams — already deployed (considered: Kafka)"
    ]
    assert session.values("next_steps") == ["Finish the importer"]
    assert {debt.title: debt.info.revisit_when for debt in items(project, "debt")} == {
        "Retries are unbounded": "a second worker runs",
        "Logs are plain text": "we add search",
    }
    assert project.json("status")["next_steps"] == ["Finish the importer", "Load-test the queue"]


def test_a_close_carries_the_state_forward_and_reads_back(project):
    latest = stores.memento(project)
    carried = standing(project)
    project.close(**DRAFT)

    assert set(carried) < set(standing(project))
    assert ("Active Decisions", "Round per line") in standing(project)
    assert ("User Profile", "Preferences: Small commits") in standing(project)
    text = latest.read_text()
    assert "Halfway" not in text and "- Totals match the invoices" in text
    assert "1. Backfill old orders\n2. Finish the importer\n3. Load-test the queue\n" in text
    assert text.endswith("## Scratch\nAsk about the old exports.\n")
    session = items(project, "session")[-1]
    assert (session.title, session.date) == ("cart-rounding", days_ago(0).date())
    assert session.values("goal") == [DRAFT["goal"]]
    assert session.values("outcome") == [DRAFT["outcome"]]
    assert session.values("errors") == ["Float mismatch → Quantize first"]
    assert "  - *Why it failed*: Invoices disagreed" in session.path.read_text()
    assert items(project, "debt")[-1].info == DebtInfo("A second country")
    assert project.titles("dead-end") == ["Polling the database", "Rounding once"]
    assert not project.handoff.exists() and not project.working_memory.exists()


def test_a_retired_line_moves_to_the_chronicle(project):
    latest = stores.memento(project)
    close = Close.begin(project.loader())
    close.retired |= {"Queue: Redis streams", "Retries are unbounded"}
    commit(close.loader.workspace, propose_close(close))

    assert "Redis" not in latest.read_text() and "second worker" not in latest.read_text()
    assert "Sessions live in cookies" in latest.read_text()
    assert "a second worker runs" in items(project, "session")[-1].path.read_text()


def test_a_repeated_decision_is_carried_once(project):
    latest = stores.memento(project)
    project.close(id="one", decisions=["Round per line"])
    project.close(id="two", decisions=[{"text": "Round per line", "why": "The invoices do"}])

    assert latest.read_text().count("Round per line") == 1
    assert "The invoices do" in latest.read_text()
    assert project.titles("session") == ["Queue choice", "one", "two"]


def test_a_late_close_leaves_the_state_alone(project):
    latest = stores.memento(project)
    project.close(**DRAFT)
    before = latest.read_bytes()
    project.transcript("old", days_ago(6)).prompt("Rename the till module").edit("till.py").reply(
        "Done."
    )

    assert project.run("close", "--session", "old", "--yes").code == 0
    assert latest.read_bytes() == before
    assert days_ago(6).date() in [session.date for session in items(project, "session")]


def test_new_steps_alone_change_only_the_queue(project):
    latest = stores.memento(project)
    project.close(next_steps=["Call the bank"])

    queue = "1. Call the bank\n2. Finish the importer\n3. Load-test the queue"
    assert latest.read_text() == stores.LATEST.replace(
        "1. Finish the importer\n2. Load-test the queue", queue
    )


def test_the_plugin_alone_gets_a_whole_state_file(project):
    project.write(".claude/settings.json", '{"enabledPlugins": {"memento@market": true}}')
    project.close(**DRAFT)

    lines = (project.root / ".claude/chronicles/latest.md").read_text().split("\n")
    assert lines[0] == "# Current Project State" and lines[1].startswith("**Last updated:** ")
    assert sum(line.startswith("## ") for line in lines) == 6
    assert project.titles("debt") == ["VAT is hard-coded"]


def test_a_graveyard_alone_is_not_memento(project):
    project.write(project.graveyard, stores.GRAVEYARD)
    project.close(**DRAFT)

    assert project.handoff.exists()
    assert not project.graveyard.with_name("latest.md").exists()


def test_a_dead_end_may_be_named_like_a_label(project):
    stores.memento(project)
    project.run("bury", "Context", "--why", "Too many renders", "--yes")

    assert project.titles("dead-end") == ["Polling the database", "Context"]


def test_a_step_written_as_prose_goes_once_it_is_done(project):
    queue = "1. Finish the importer\n2. Load-test the queue"
    latest = stores.memento(project)
    latest.write_text(stores.LATEST.replace(queue, "Finish the importer\nbefore Friday."))
    close = Close.begin(project.loader())
    close.carried[0].choice = StepChoice.DONE
    close.set_intentions(["Call the bank"])
    commit(close.loader.workspace, propose_close(close))

    assert project.json("status")["next_steps"] == ["Call the bank"]


def test_someone_elses_latest_is_shown_and_left(project):
    latest = stores.memento(project)
    latest.write_text("# Release notes\n\n- Faster start\n")
    result = project.close(**DRAFT)

    assert latest.read_text() == "# Release notes\n\n- Faster start\n"
    assert "left as it is" in result.err
    assert [item.faults[0].check for item in items(project, "text")] == ["unreadable"]
