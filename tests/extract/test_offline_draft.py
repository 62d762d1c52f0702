"""Each kind of entry that the offline Draft draws from a transcript."""

from datetime import timedelta

import pytest
from support import days_ago

from strata_tui.close.choices import Close
from strata_tui.model.draft import THIS_PROJECT, Part

PLAN = """# Plan: Round totals per line

## Context

Totals drift by a cent. Customers have noticed.

## Approach

Quantize each line before summing.

## Decisions

- Keep Decimal, because floats drift
"""


@pytest.fixture
def session(project):
    return project.transcript("s")


@pytest.fixture
def asked(session):
    return session.prompt("Fix the rounding of totals in the cart")


def gathered(project):
    close = Close.begin(project.loader())
    close.gather()
    return close


def entries(project, part, ticked=True):
    return [e.sentence() for e in gathered(project).draft.of(part) if e.ticked is ticked]


def commit(session, subject, key="1a2b3c4", command="git commit -am x"):
    return session.run(command, f"[main {key}] {subject}\n 1 file changed")


def during(minutes):
    return days_ago(1) + timedelta(minutes=minutes)


def command(name, words=""):
    return f"<command-name>{name}</command-name><command-args>{words}</command-args>"


@pytest.mark.parametrize(
    ("prompts", "goal"),
    [
        (["Okay, can you fix the rounding of totals?"], "Fix the rounding of totals"),
        (
            [command("/clear"), "yes", "Move totals to Decimal in the cart"],
            "Move totals to Decimal in the cart",
        ),
        (
            [command("/model", "the largest one there is now"), "Add VAT to the invoices"],
            "Add VAT to the invoices",
        ),
        (
            [command("/team:code-review", "the cart and its tests")],
            "Code review: The cart and its tests",
        ),
        (
            ["Have a look at https://example.com/a/b/pull/12/files today"],
            "Have a look at PR #12 today",
        ),
        ([f"Implement the following plan:\n\n{PLAN}"], "Round totals per line"),
        (
            ["Totals drift. It began in May. Can you find the cause?"],
            "Totals drift. It began in May. Find the cause",
        ),
        (
            ["Add export formats for:\n\n- CSV\n- PDF\n\nThanks."],
            "Add export formats for: CSV; PDF",
        ),
        (
            ["The deploy stops here: $ make ship\n  uploading\n  ✗ error: bucket is gone"],
            "The deploy stops here: error: bucket is gone",
        ),
        (
            ["The import dies with:\n```\nreading\nfatal: bad row\n```"],
            "The import dies with: fatal: bad row",
        ),
        (["Peux-tu corriger les arrondis du panier ?"], "Corriger les arrondis du panier"),
        (["请修复购物车的金额舍入问题"], "请修复购物车的金额舍入问题"),
    ],
)
def test_the_goal_is_the_first_real_request(project, session, prompts, goal):
    for prompt in prompts:
        session.prompt(prompt).reply("Done.")
    assert entries(project, Part.GOAL) == [goal]


def test_a_title_is_the_best_goal(project, asked):
    asked.reply("Done.").raw(type="custom-title", customTitle="Cart rounding")
    assert entries(project, Part.GOAL) == ["Cart rounding"]


def test_a_plans_heading_is_better_than_a_title_made_of_it_or_a_bare_request(project, session):
    session.prompt("yes").run("ls").prompt("ok").prompt("go on")
    session.call("ExitPlanMode", {"plan": PLAN}).raw(type="custom-title", customTitle="round-it")
    assert entries(project, Part.GOAL) == ["Round totals per line"]


@pytest.mark.parametrize(
    ("first", "offered"),
    [
        (command("/review", "12"), "Review 12"),
        ("cart.py:3:1: error: unused import\n    import os", "cart.py:3:1: error: unused import"),
        ("commit and push", "Do the same for the tax module"),
    ],
)
def test_a_session_that_does_not_say_what_it_is_for_has_no_goal(project, session, first, offered):
    session.prompt(first).edit("cart.py").prompt("Do the same for the tax module").reply("Done.")
    assert (entries(project, Part.GOAL), entries(project, Part.GOAL, False)) == ([], [offered])
    assert project.run("close", "--yes").code == 0
    assert "cart.py" in project.working_memory.read_text()


def test_nothing_that_is_only_said_is_ticked(project, asked):
    asked.call("ExitPlanMode", {"plan": PLAN}).run("pytest", "FAILED test_total", 1).run("pytest")
    asked.tasks(completed=["Add a helper"]).run("ruff check", "a.py:1:1: F401 unused", 1)
    asked.reply("Added a helper.\n\n## Next steps\n\n- Backfill old orders")
    asked.record("user", "7. Pending Tasks:\n   - Tell support", isCompactSummary=True)
    asked.prompt("Never use floats for money. Add refunds tomorrow.")
    assert [e.part for e in gathered(project).draft.entries if e.ticked] == [Part.GOAL]


def test_files_are_the_successful_edits_relative_to_the_project(project, asked):
    for name in ("src/cart.py", "src/cart.py", project.claude / "plans/p.md", "/var/tmp/x.py"):
        asked.edit(name)
    asked.call("NotebookEdit", {"notebook_path": str(project.root / "a.ipynb")})
    asked.edit("/etc/shop.conf").edit(".git/hooks/pre-push").edit(".claude/plans/p.md")
    asked.call("Read", {"file_path": str(project.root / "read.py")})
    asked.call("Edit", {"file_path": str(project.root / "no.py")}, "<tool_use_error>No match", True)
    assert entries(project, Part.FILES) == ["src/cart.py", "a.ipynb", "/etc/shop.conf"]


BOTH = ["src/cart.py", "tax.py"]


@pytest.mark.parametrize(
    ("lines", "files"),
    [
        (["git checkout -- tax.py"], ["src/cart.py"]),
        (["git restore src"], ["tax.py"]),
        (["cd src", "git -c a=b restore cart.py"], ["tax.py"]),
        (["git -C src checkout ."], ["tax.py"]),
        (["git reset --hard"], []),
        (["rm -f t*.py && ls"], ["src/cart.py"]),
        (["git mv tax.py vat.py"], ["src/cart.py", "vat.py"]),
        (["mv tax.py src/"], ["src/cart.py", "src/tax.py"]),
        (["mv src lib"], ["tax.py", "lib/cart.py"]),
        (["mv tax.py /var/tmp/"], ["src/cart.py"]),
        (["git stash"], []),
        (["git stash && pytest", "git stash pop"], BOTH),
        (["git restore --staged tax.py", "git rm --cached tax.py", "git checkout -b fix"], BOTH),
        (["cd /var/tmp/x && git reset --hard", "cd $DIR; rm tax.py"], BOTH),
        (["echo 'git reset --hard; rm tax.py'"], BOTH),
    ],
)
def test_a_file_counts_while_its_edit_stands(project, asked, lines, files):
    asked.edit("src/cart.py").edit("tax.py")
    for line in lines:
        asked.run(line)
    assert entries(project, Part.FILES) == files


def test_a_restore_takes_nothing_committed_refused_or_edited_again(project, asked):
    asked.edit("a.py").edit("b.py").edit("c.py")
    commit(asked, "Add a", command="git add a.py && git commit -m x").run("git checkout .")
    asked.edit("c.py").refuse("git restore c.py", "")
    assert entries(project, Part.FILES) == ["a.py", "c.py"]


def test_actions_are_the_commits_that_git_reported_and_pull_requests(project, asked):
    project.commit("Round per line", {"b": ""}, during(3))
    commit(asked, "Round per line")
    commit(asked, "Merge branch 'main'", "2a2b3c4")
    commit(asked, "Scratch", "3a2b3c4", "cd /var/tmp/x && git init && git commit")
    commit(asked, "Only shown", "4a2b3c4", "cat log; git status")
    asked.run("gh pr create", "https://example.com/pull/9")
    assert entries(project, Part.ACTIONS) == [
        "Pull request https://example.com/pull/9",
        "Round per line",
    ]


@pytest.mark.parametrize(
    ("line", "output", "actions", "files"),
    [
        ("git revert HEAD", '[main 3a2b3c4] Revert "Cache"', ["Round"], ["cart.py"]),
        ("git reset --hard HEAD~1", "", ["Round"], ["cart.py"]),
        ("git reset --hard 1a2b3c4", "", ["Round"], ["cart.py"]),
        ("git reset --soft HEAD^^", "", [], ["cart.py", "cache.py"]),
        ("git reset --hard origin/main", "", [], ["cart.py", "cache.py"]),
        ("git reset HEAD cart.py", "", ["Round", "Cache"], ["cart.py", "cache.py"]),
        ("git commit --amend", "[main 3a2b3c4] Keep", ["Round", "Keep"], ["cart.py", "cache.py"]),
    ],
)
def test_a_commit_that_was_undone_is_not_work_done(project, asked, line, output, actions, files):
    commit(asked.edit("cart.py"), "Round")
    commit(asked.edit("cache.py"), "Cache", "2a2b3c4").run(line, output)
    assert (entries(project, Part.ACTIONS), entries(project, Part.FILES)) == (actions, files)


def test_a_commit_of_the_same_hours_needs_a_tie_to_the_session(project, asked):
    asked.edit("cart.py").run("git commit -qm 'Quiet one'").reply("Done.")
    project.commit("Before the edit", {"cart.py": "0"}, during(1))
    project.commit("By hand", {"cart.py": "1"}, during(8))
    project.commit("Quiet one", {"made.py": ""}, during(9))
    project.commit("Parallel work", {"mail.py": ""}, during(10))
    assert entries(project, Part.ACTIONS) == ["By hand", "Quiet one"]
    assert entries(project, Part.ACTIONS, False) == ["Before the edit", "Parallel work"]
    assert len(gathered(project).evidence["s"].commits) == 2


def test_commits_are_those_of_the_sessions_branch(project, asked):
    asked.edit("cart.py").record("assistant", [{"type": "text", "text": "Done."}], gitBranch="fix")
    project.git("checkout", "-qb", "fix")
    project.commit("Ours", {"cart.py": "1"}, during(8))
    project.git("checkout", "-q", "main")
    project.commit("Theirs", {"cart.py": "2"}, during(9))
    assert entries(project, Part.ACTIONS) == ["Ours"]


def test_a_revert_by_hand_undoes_a_commit_too(project, asked):
    commit(asked.edit("cart.py"), "Cache totals")
    project.commit('Revert "Cache totals"', {"cart.py": ""}, during(8))
    assert entries(project, Part.ACTIONS) == []
    assert entries(project, Part.DEAD_ENDS, False) == ["Cache totals"]


def test_an_answered_question_is_a_decision_unless_it_only_steers(project, asked):
    asked.call("AskUserQuestion", {}, toolUseResult={"answers": {"Where to round?": "At the end"}})
    answers = {"Where to round?": "On each line (Recommended)", "Ready to proceed?": "Yes"}
    questions = [
        {"options": [{"label": "On each line (Recommended)", "description": "As invoices do"}]}
    ]
    asked.call("AskUserQuestion", {"questions": questions}, toolUseResult={"answers": answers})
    assert entries(project, Part.DECISIONS) == [
        "On each line (asked: Where to round?) — As invoices do"
    ]
    assert entries(project, Part.DECISIONS, ticked=False) == ["Ready to proceed? Yes"]


def create(session, *subjects):
    for number, subject in enumerate(subjects):
        session.call("TaskCreate", {"subject": subject}, toolUseResult={"task": {"id": number}})
    return session


def update(session, number, status):
    return session.call("TaskUpdate", {"taskId": str(number), "status": status})


def test_open_tasks_are_next_steps_in_both_forms_of_list(project, asked):
    asked.tasks(pending=["Dropped later"]).edit("cart.py").tasks(pending=["Backfill old orders"])
    create(asked, "Tell support", "Add a helper", "Deleted")
    update(update(asked, 1, "completed"), 2, "deleted").reply("That is all for today.")
    assert entries(project, Part.NEXT_STEPS) == ["Backfill old orders", "Tell support"]


def test_a_task_is_open_if_the_work_was_cut_off_and_doubtful_once_it_is_reported(project, asked):
    asked.tasks(in_progress=["Add a helper"]).reply("Starting.").edit("cart.py")
    assert entries(project, Part.NEXT_STEPS) == ["Add a helper"]
    asked.reply("The helper is in.")
    assert entries(project, Part.NEXT_STEPS, False) == ["Add a helper"]


def test_a_task_that_the_work_passed_over_is_doubtful(project, asked):
    create(asked, "Add a helper", "Use it", "Tell support").edit("cart.py")
    update(asked, 1, "completed").reply("Done.")
    assert entries(project, Part.NEXT_STEPS) == ["Tell support"]
    assert entries(project, Part.NEXT_STEPS, False) == ["Add a helper"]


@pytest.mark.parametrize(
    ("reply", "passage"),
    [
        ("Totals match. **Refunds** do not.", "Totals match. Refunds do not."),
        ("## Summary\n\nChanged:\n\n- Totals\n- Tax", "Changed: Totals. Tax"),
        ("Run:\n```\nmake\n```\nIt still fails.", "Run: […] It still fails."),
        ("The results:\n\n| a | b |\n|---|---|", "The results: […]"),
        ("`★ Insight ─────`\nFloats drift.\n`──────────`\n\nTotals match.", "Totals match."),
        ("Totals match. " + "word " * 80, "Totals match."),
    ],
)
def test_the_last_report_is_offered_as_a_quote(project, asked, reply, passage):
    asked.reply("An earlier state.").prompt("go on").reply("Reading.").edit("cart.py").reply(reply)
    (entry,) = gathered(project).draft.of(Part.OUTCOME)
    assert (entry.text, entry.quote, entry.ticked) == (f"“{passage}”", passage, False)
    assert entry.source.startswith("Claude's last report (turn 2")
    assert entry.excerpt == reply.strip()


def test_a_report_on_the_work_follows_a_last_one_that_is_an_aside(project, asked):
    asked.edit("cart.py").reply("Totals match.").prompt("push").run("git push").reply("Pushed.")
    assert entries(project, Part.OUTCOME, False) == ["“Pushed.”", "“Totals match.”"]
    asked.prompt("Now the tax").edit("tax.py")
    (entry,) = gathered(project).draft.of(Part.OUTCOME)
    assert entry.doubt == "Files were edited after this."


@pytest.mark.parametrize("approved", [True, False])
def test_only_an_approved_plan_is_offered(project, asked, approved):
    result = "" if approved else "The user doesn't want to proceed"
    asked.call("ExitPlanMode", {"plan": PLAN.partition("## Approach")[0]}, result, not approved)
    quote = "“Round totals per line: Totals drift by a cent. Customers have noticed.”"
    assert entries(project, Part.DECISIONS, False) == [quote] * approved


def test_corrections_are_ranked_quotes_and_few(project, asked):
    asked.reply("I used floats.").prompt("N'utilise jamais de float pour les prix.")
    asked.refuse("pip install x", "This project is managed with uv").prompt("commit this")
    asked.prompt("No, keep the helper in this file")
    for name in ("one", "two", "three"):
        queued = {"type": "queued_command", "prompt": f"the ledger has column {name} too"}
        asked.raw(type="attachment", attachment=queued)
    offered = gathered(project).draft.of(Part.PREFERENCES)
    assert [entry.quote for entry in offered] == [
        "N'utilise jamais de float pour les prix.",
        "No, keep the helper in this file",
        "This project is managed with uv",
        "the ledger has column three too",
        "the ledger has column two too",
    ]
    assert all(not e.ticked and e.details == {"scope": THIS_PROJECT} for e in offered)
    assert offered[0].excerpt.startswith("Claude: I used floats.\n\nYou: N'utilise")
    assert offered[2].source.startswith("you, refusing a call (turn 2")


def test_a_refusal_of_what_failed_before_is_offered_as_a_dead_end(project, asked):
    asked.refuse("pip install pandas", "We tried pandas and it didn't work")
    (entry,) = gathered(project).draft.of(Part.DEAD_ENDS)
    assert (entry.text, entry.ticked) == ("“We tried pandas and it didn't work”", False)
    assert entry.details == {"triggers": "pip install pandas"}


def test_a_long_session_still_makes_a_short_draft(project, asked):
    for number in range(40):
        commit(asked.edit(f"{number}.py"), f"Part {number} of the cart", f"{number:07}")
    draft = project.json("close", "--dry-run")["draft"]
    assert (len(draft["actions"]), len(draft["files"])) == (10, 40)


def test_a_poor_goal_is_ticked_where_nothing_else_would_close_the_session(project, session):
    session.prompt(command("/review", "12")).reply("It looks fine.")
    assert project.json("close", "--yes")["draft"]["goal"] == "Review 12"
    assert gathered(project).backlog.unclosed == ()


def test_a_plan_that_was_turned_down_still_names_a_session_with_no_request(project, session):
    session.prompt(command("/debug"))
    session.call("ExitPlanMode", {"plan": PLAN}, "The user doesn't want to proceed", True)
    assert entries(project, Part.GOAL) == ["Round totals per line"]


def test_an_answer_keeps_its_whole_question_and_is_doubtful_after_a_second_plan(project, asked):
    answers = {"Totals drift. Is there a helper? Or do we write one?": "Write one"}
    asked.call("AskUserQuestion", {}, toolUseResult={"answers": answers})
    asked.call("ExitPlanMode", {"plan": PLAN})
    assert entries(project, Part.DECISIONS) == ["Is there a helper? Or do we write one? Write one"]
    asked.call("ExitPlanMode", {"plan": PLAN})
    assert entries(project, Part.DECISIONS) == []
