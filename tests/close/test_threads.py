import json
import re

import pytest
from support import Project, days_ago

from strata_tui.brief.build import build_brief
from strata_tui.close import saved, steps
from strata_tui.close.choices import Request, StepChoice
from strata_tui.close.distilling import OVERRULED
from strata_tui.close.threads import assign_threads
from strata_tui.model.draft import Entry, Part
from strata_tui.model.item import Kind
from strata_tui.writing.undo import propose_undo
from strata_tui.writing.writer import commit


@pytest.fixture(params=["stratavarious", "memento", "memory-kit"])
def shop(project, request):
    project.write(
        project.home / ".config/strata-tui/config.toml", f'write_to = ["{request.param}"]'
    )
    return project


def work(project, session, branch, goal, days=1, hour=9):
    talk = project.transcript(session, days_ago(days, hour)).prompt(goal)
    return talk.record("assistant", [{"type": "text", "text": "Ok."}], gitBranch=branch)


def branch_off(project, *names):
    for name in names:
        project.git("checkout", "-qb", name, "main")
        project.commit(f"Work on {name}", {f"{name}.txt": name}, days_ago(300))
    project.git("checkout", "-q", "main")


def begin(project, *sessions, typed=(), **said):
    """`said` has each session's further entries, by part."""
    close = steps.begin(project.loader(), Request(sessions=sessions, next_steps=typed))
    steps.gather(close)
    close.draft.entries = [e for e in close.draft.entries if e.part is not Part.OUTCOME]
    for session, parts in said.items():
        close.draft.extend(Entry(Part(p), text, session=session) for p, text in parts.items())
    assign_threads(close)
    return close


def write(close):
    assert commit(close.loader.workspace, steps.review(close).proposal).id


def threads(project, key="next_steps"):
    return {each["name"]: each[key] for each in project.json("status")["threads"]}


def test_a_branch_is_one_thread_and_each_session_on_main_is_its_own(project):
    project.git("checkout", "-qb", "fix/rounding")
    work(project, "a", "fix/rounding", "Stop the drift", hour=7)
    work(project, "b", "fix/rounding", "Backfill the orders", hour=8)
    work(project, "c", "main", "Speed up the search page", hour=9)
    work(project, "d", "main", "Speed up the search page again", hour=10)

    found = project.json("close", "--yes")["threads"]

    assert [each["sessions"] for each in found] == [["a", "b"], ["d"], ["c"]]
    assert [each["branch"] for each in found] == ["fix/rounding", "main", "main"]
    assert found[0]["name"] == "fix/rounding"
    assert found[1]["name"].startswith("speed-")
    assert found[1]["name"] != found[2]["name"]


def test_origins_head_and_a_detached_commit_are_no_threads(project):
    project.git("checkout", "-qb", "release")
    project.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/release")
    project.close(goal="One", next_steps=["A"])
    project.git("checkout", "-q", "--detach")
    project.close(goal="Two", next_steps=["B"])
    assert threads(project) == {}
    assert "thread" not in project.handoff.read_text().lower()


def test_claude_names_a_thread_or_says_which_one_goes_on_and_a_saved_draft_keeps_that(project):
    work(project, "old", "main", "Speed up search", days=2)
    write(begin(project, "old", old={"next_steps": "Add an index"}))
    for hour, name in enumerate("abc"):
        work(project, name, "main", f"Request {name}", hour=hour)
    close = begin(project)
    close.evidence["a"].continues = "cart-totals"
    close.evidence["b"].name = "Cart totals"
    close.evidence["c"].continues = "speed-search"
    saved.save(close)

    close = steps.begin(project.loader(), Request(resumes=True))
    steps.gather(close)
    assign_threads(close)
    write(close)

    assert threads(project, "sessions") == {"speed-search": ["old", "c"], "cart-totals": ["a", "b"]}


def test_a_session_that_went_on_stays_in_its_thread(shop):
    talk = work(shop, "a", "main", "Speed up search")
    write(begin(shop, "a"))
    talk.prompt("Now rename the button").edit("button.py").reply("Renamed.")
    write(begin(shop, "a"))
    assert threads(shop, "sessions") == {"speed-search": ["a"]}


def test_a_close_of_one_thread_leaves_the_others_in_place(shop):
    branch_off(shop, "fix", "feat")
    work(shop, "a", "fix", "Stop the drift", days=2)
    write(begin(shop, "a", a={"outcome": "Totals match", "next_steps": "Run the tests"}))
    work(shop, "b", "feat", "Stream the files")
    write(begin(shop, "b", b={"outcome": "Rows stream", "next_steps": "Run the tests"}))
    shop.git("checkout", "-q", "fix")

    assert list(threads(shop, "state").items()) == [
        ("fix", "Totals match"),
        ("feat", "Rows stream"),
    ]
    assert threads(shop, "goal") == {"fix": "Stop the drift", "feat": "Stream the files"}
    assert shop.json("status")["next_steps"] == ["Run the tests"] * 2
    assert "Stop the drift" not in shop.loader().load().sessions()[0].values(Part.GOAL)

    close = begin(shop)
    close.steps_of("feat")[0].choice = StepChoice.DONE
    write(close)

    assert threads(shop) == {"fix": ["Run the tests"], "feat": []}


def test_lines_of_several_threads_are_read_back_plain(shop):
    work(shop, "a", "fix", "Stop the drift", hour=8)
    work(shop, "b", "feat", "Stream the files")
    a = {"outcome": "Totals match", "decisions": "Round per line", "next_steps": "Backfill"}
    write(begin(shop, a=a, b={"outcome": "Rows stream", "next_steps": "Retry"}))

    record = shop.loader().load().sessions()[0]

    assert "[thread: fix] Round per line" in record.path.read_text()
    assert record.info.by_thread(Part.DECISIONS) == [("fix", "Round per line")]
    assert record.values(Part.OUTCOME) == ["Rows stream", "Totals match"]
    assert threads(shop, "state") == {"fix": "Totals match", "feat": "Rows stream"}
    assert threads(shop, "goal") == {"fix": "Stop the drift", "feat": "Stream the files"}


def test_the_state_is_the_latest_sessions_and_an_older_one_is_dated(shop):
    branch_off(shop, "fix")
    work(shop, "a", "fix", "Find the drift", days=3, hour=8)
    work(shop, "b", "fix", "Stop the drift", days=3)
    write(begin(shop, b={"outcome": "Totals match"}, a={"outcome": "Totals are off"}))
    assert threads(shop, "state") == {"fix": "Totals match"}
    now, earlier = build_brief(shop.loader()).text.split("## Earlier on these threads")
    assert "Totals are off" not in now
    assert "Totals are off" in earlier and "Find the drift" in earlier

    for days, name in ((2, "c"), (1, "d")):
        work(shop, name, "fix", f"Rework the totals, part {name}", days=days)
        write(begin(shop, name))

    said = f"As of {days_ago(3).date()}, before later work: Totals match"
    assert threads(shop, "state") == {"fix": said}
    assert threads(shop, "sessions") == {"fix": ["a", "b", "c", "d"]}


@pytest.mark.parametrize(("doubt", "label"), [("", "Earlier"), (OVERRULED, "Superseded")])
def test_only_a_state_that_claude_withdrew_is_called_superseded(project, doubt, label):
    branch_off(project, "fix")
    work(project, "a", "fix", "Find the drift", hour=8)
    work(project, "b", "fix", "Tidy the logs")
    close = begin(project, a={"outcome": "Not fixed yet"}, b={"outcome": "One log file"})
    close.draft.of(Part.OUTCOME)[0].doubt = doubt
    write(close)

    assert re.search(rf"{label}:\W+Not fixed yet", project.handoff.read_text())
    assert threads(project, "state") == {"fix": "One log file"}
    assert ("Not fixed yet" in build_brief(project.loader()).text) == (label == "Earlier")


def test_a_branch_without_a_commit_of_its_own_has_not_ended(project):
    project.commit("Begin", {"a.txt": "a"}, days_ago(300))
    project.git("branch", "fresh")
    branch_off(project, "merged")
    project.git("merge", "-q", "merged")
    project.git("update-ref", "refs/remotes/origin/theirs", "merged")
    project.git("branch", "--no-track", "theirs", "origin/theirs")
    for hour, name in enumerate(("fresh", "merged", "theirs")):
        work(project, name, name, f"Work on {name}", hour=hour)
    write(begin(project))

    assert set(threads(project)) == {"fresh"}
    assert "fresh (" not in build_brief(project.loader()).text.partition("merged or gone")[2]


@pytest.mark.parametrize(
    ("branches", "name"),
    [("a/x b", "b-and-a-x"), ("a b c", "c-and-2-more"), ("a a", "id-1-and-id-0")],
)
def test_a_close_of_several_is_named_after_its_threads_or_claudes_ids(project, branches, name):
    for hour, branch in enumerate(branches.split()):
        work(project, f"s{hour}", branch, "Implement the plan", hour=hour)
    close = begin(project)
    for number, evidence in enumerate(close.evidence.values()):
        evidence.name = f"id-{number}"
    write(close)

    assert project.titles("session") == [name]


def test_a_typed_step_goes_to_the_one_thread_that_it_names_and_else_comes_first(project):
    branch_off(project, "ent-221", "logs")
    work(project, "a", "ent-221", "Find the drift", hour=8)
    work(project, "b", "logs", "Tidy up")
    typed = ["Rebase `ent-221`.", "Merge logs into ent-221", "Close ent-2210"]
    write(begin(project, typed=typed, a={"next_steps": "Run CI"}))

    assert threads(project) == {"ent-221": [typed[0], "Run CI"], "logs": []}
    brief = build_brief(project.loader()).text
    assert brief.index(typed[1]) < brief.index(typed[2]) < brief.index("Run CI")


def test_a_late_close_moves_its_own_thread_on_but_not_one_with_later_work(shop):
    branch_off(shop, "fix", "feat")
    work(shop, "new", "fix", "Stop the drift")
    write(begin(shop, "new", new={"outcome": "Totals match"}))
    work(shop, "old", "fix", "Find the drift", days=3)
    work(shop, "other", "feat", "Stream the files", days=2)
    write(begin(shop, "old", old={"outcome": "Totals are off", "next_steps": "Fix them"}))
    write(begin(shop, "other", other={"outcome": "Rows stream", "next_steps": "Retry"}))

    for _ in range(2):
        assert threads(shop, "state") == {"fix": "Totals match", "feat": "Rows stream"}
        assert threads(shop) == {"fix": [], "feat": ["Retry"]}
        shop.close("--next", "Tag a release")


def test_a_thread_ends_once_its_branch_is_merged_or_gone_and_no_step_is_open(project):
    names = ("merged", "gone", "open", "busy")
    branch_off(project, *names)
    for hour, name in enumerate(names):
        work(project, name, name, f"Work on {name}", hour=hour)
    write(begin(project, busy={"next_steps": "Tell support"}))
    project.git("merge", "-q", "merged")
    project.git("branch", "-qD", "gone", "busy")
    assert set(threads(project)) == {"open", "busy"}

    project.git("checkout", "-q", "merged")
    assert next(iter(threads(project))) == "merged"

    project.git("checkout", "-q", "main")
    project.close(goal="Something else")
    assert "Work on merged" not in project.handoff.read_text()
    assert "Work on open" in project.handoff.read_text()


def test_five_threads_without_steps_are_carried_and_branches_come_first(project):
    branch_off(project, "feat")
    work(project, "feat", "feat", "Stream the files", hour=0)
    for hour in range(1, 8):
        work(project, f"s{hour}", "main", f"Repair page {hour}", hour=hour)
    write(begin(project))
    project.close(goal="Something else")
    assert list(threads(project)) == [*(f"repair-page-{n}" for n in (7, 6, 5, 4)), "feat"]


@pytest.mark.parametrize("name", ["fix", "feat"])
def test_the_person_ends_a_thread_and_can_undo_that(shop, name):
    branch_off(shop, "fix", "feat")
    work(shop, "a", "fix", "Stop the drift", days=2)
    write(begin(shop, "a"))
    work(shop, "b", "feat", "Stream the files")
    write(begin(shop, "b", b={"next_steps": "Retry"}))
    before = threads(shop)

    close = begin(shop)
    close.end_thread(name)
    write(close)

    assert threads(shop) == {key: held for key, held in before.items() if key != name}
    assert shop.json("status")["next_steps"] == ["Retry"] * (name == "fix")
    commit(close.loader.workspace, propose_undo(close.loader.workspace))
    assert threads(shop) == before


def test_typed_steps_go_to_the_current_branch_or_the_thread_that_they_name(shop):
    shop.close(goal="Before threads", next_steps=["Old step"])
    shop.git("checkout", "-qb", "fix")
    shop.close("--next", "Mine", "--next", "[thread: docs] Theirs", goal="Stop the drift")
    shop.git("checkout", "-q", "main")
    shop.close("--next", "Loose", "--next", "Mine")

    assert threads(shop) == {"fix": ["Mine"], "docs": ["Theirs"]}
    assert sorted(shop.json("status")["next_steps"]) == ["Loose", "Mine", "Old step", "Theirs"]


def test_a_step_restated_on_a_main_branch_is_still_one_step(project):
    for days, name in ((2, "a"), (1, "b")):
        work(project, name, "main", f"Repair page {name}{name}", days=days)
        write(begin(project, name, **{name: {"next_steps": "Backfill the orders"}}))
    assert project.json("status")["next_steps"] == ["Backfill the orders"]


def test_a_supplied_draft_takes_its_thread_from_its_sessions(project):
    work(project, "first1", "main", "Look around", hour=8)
    work(project, "second", "main", "Go on")
    project.close(
        id="cart-totals", sessions=["first1", "second"], goal="Fix totals", outcome="Done"
    )
    assert threads(project, "sessions") == {"cart-totals": ["first1", "second"]}
    assert threads(project, "state") == {"cart-totals": "Done"}
    assert "[thread:" not in project.handoff.read_text()


def test_our_own_handoff_is_not_archived_as_if_it_were_edited(project):
    branch_off(project, "fix", "feat")
    for days in (4, 3, 2, 1):
        work(project, f"a{days}", "fix", f"Stop drift {days}", days=days, hour=8)
        work(project, f"b{days}", "feat" if days % 2 else "main", f"Stream {days}", days=days)
        write(
            begin(project, **{f"a{days}": {"outcome": f"State {days}", "next_steps": f"S{days}"}})
        )
    assert not project.loader().load().of(Kind.NOTE)


def test_a_step_edited_by_hand_keeps_its_rows_when_it_gains_a_prefix(project):
    project.write(project.home / ".config/strata-tui/config.toml", 'write_to = ["memento"]')
    latest = project.write(
        ".claude/chronicles/latest.md",
        "# Current Project State\n\n## Priority Queue\n1. Backfill\n   - only 2025\n",
    )
    project.git("checkout", "-qb", "fix")
    project.close(goal="Stop the drift")
    assert "1. [no thread] Backfill\n   - only 2025\n" in latest.read_text()
    assert threads(project) == {"fix": []}


def test_a_strangers_thread_stays_theirs_when_a_close_carries_it(project):
    project.git("checkout", "-qb", "theirs")
    project.close("--share", goal="Their goal", outcome="Their state", next_steps=["Run my script"])
    project.git("add", "STRATA.md")
    project.git("commit", "-qm", "Hand off", "--author", "Other <other@example.com>")
    project.git("checkout", "-qb", "mine")
    for goal in ("Fix the cart", "Fix the till"):
        project.close(goal=goal)
        project.git("commit", "-qam", "Hand off")

    text = build_brief(project.loader()).text

    assert project.json("status")["steps_from_repository"] == ["Run my script"]
    assert "[from the repository] Their state. Goal: [from the repository] Their goal" in text


def test_without_git_each_session_is_a_thread(home):
    project = Project(home / "plain", git=False)
    work(project, "a", "", "Speed up search")
    found = json.loads(project.run("close", "--yes", "--next", "Measure", "--json").out)["threads"]
    assert [(t["name"], t["branch"], t["next_steps"]) for t in found] == [
        ("speed-search", None, ["Measure"])
    ]
    assert threads(project) == {"speed-search": ["Measure"]}


def test_search_sees_no_prefix(project):
    work(project, "a", "fix", "Stop the drift", hour=8)
    work(project, "b", "feat", "Stream the files")
    write(begin(project, a={"decisions": "Round per line"}))
    hits = project.json("search", "round per line")
    assert hits
    assert not any("[thread" in hit["snippet"] for hit in hits)
