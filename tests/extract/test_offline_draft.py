"""Each kind of entry that the offline Draft draws from a transcript."""

import json
from datetime import timedelta

import pytest
from support import days_ago

from strata_tui.close.choices import Close
from strata_tui.model.draft import Part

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


def entries(project, part, ticked=True):
    close = Close.begin(project.loader())
    close.gather()
    return [entry.sentence() for entry in close.draft.of(part) if entry.ticked is ticked]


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
            "Totals drift. Find the cause",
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


def test_a_request_that_only_points_to_a_pull_request_gets_its_subject(project, session):
    session.prompt("Go through the comments on the PR.").reply(
        "## What needs a change\n\nRounding."
    )
    session.run("git commit -am x", "[main 1a2b3c4] Round each line of the cart")
    goal = "Go through the comments on the PR: Round each line of the cart"
    assert entries(project, Part.GOAL) == [goal]


def test_a_bare_request_borrows_the_answers_heading(project, session):
    session.prompt(command("/review", "12")).reply("# Totals are rounded per line\n\nLooks fine.")
    assert entries(project, Part.GOAL) == ["Review 12: Totals are rounded per line"]


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (
            "Done! Totals now match the invoices. Want me to commit?",
            ["Totals now match the invoices."],
        ),
        (
            "Here's what changed:\n\n- Moved totals to Decimal\n\nAll tests pass.",
            ["Moved totals to Decimal", "All tests pass."],
        ),
        (
            "All three comments are settled:\n\n- **2 accepted** (naming)\n- **1 turned down** (wrong)",
            ["All three comments are settled: 2 accepted; 1 turned down"],
        ),
        (
            "Summary:\n\n### 1. `cart.py` — Added a rounding helper\nIt is small.",
            ["`cart.py` — Added a rounding helper"],
        ),
        (
            "| File | Fix |\n|---|---|\n| cart.py | Replaced floats with Decimal |",
            ["Replaced floats with Decimal"],
        ),
        (
            "The plan is in `plan.md`. Two options:\n\n**Now** - I do it all today\n\nWhich one?",
            ["The plan is in `plan.md`."],
        ),
        ("Done.", []),
    ],
)
def test_the_outcome_is_what_the_closing_reply_states(project, asked, reply, outcome):
    asked.reply("Let me read the cart first.").edit("cart.py").reply(reply)
    assert entries(project, Part.OUTCOME) == outcome


def test_the_outcome_has_the_cause_the_work_and_the_last_change_but_no_aside(project, asked):
    cause = "The problem is that the cart sums floats before it rounds them."
    asked.reply(f"{cause} Let me fix it.").edit("cart.py").reply(
        "Totals now use Decimal throughout."
    )
    asked.prompt("Do the same for the tax module").edit("tax.py").reply(
        "Tax now uses Decimal as well."
    )
    asked.prompt("What is banker's rounding, by the way?").reply("It rounds halves to even. " * 20)
    assert entries(project, Part.OUTCOME) == [
        cause,
        "Totals now use Decimal throughout.",
        "On “Do the same for the tax module”: Tax now uses Decimal as well.",
    ]


def test_a_question_has_its_answer_as_outcome(project, session):
    session.prompt("Why do the totals drift by a cent?").reply(
        "The cart sums floats before rounding."
    )
    assert entries(project, Part.OUTCOME) == ["The cart sums floats before rounding."]


def test_files_are_the_successful_edits_relative_to_the_project(project, asked):
    asked.edit("src/cart.py").edit("src/cart.py").edit(project.claude / "plans/p.md").edit(
        "/var/tmp/x.py"
    )
    asked.call("NotebookEdit", {"notebook_path": str(project.root / "a.ipynb")}).edit(
        "/etc/shop.conf"
    )
    asked.call("Read", {"file_path": str(project.root / "read.py")})
    asked.call(
        "Edit",
        {"file_path": str(project.root / "no.py")},
        "<tool_use_error>String to replace not found",
        True,
    )
    assert entries(project, Part.FILES) == ["src/cart.py", "a.ipynb", "/etc/shop.conf"]
    assert entries(project, Part.ERRORS) == entries(project, Part.ERRORS, ticked=False) == []


def test_actions_are_own_commits_pull_requests_and_finished_tasks(project, asked):
    during = days_ago(1) + timedelta(minutes=3)
    project.commit("Earlier work", {"a": ""}, days_ago(3))
    project.commit("Round per line", {"b": ""}, during)
    project.git(
        "commit",
        "--allow-empty",
        "-m",
        "Theirs",
        "--author",
        "O <o@example.com>",
        "--date",
        during.isoformat(),
    )
    asked.run("git commit -am x", "[main 1a2b3c4] Round per line").run(
        "git commit -am x", "[fix 2a2b3c4] Cover refunds"
    )
    asked.run("cd /tmp/x && git init && git commit", "[main 3a2b3c4] Scratch")
    asked.run("gh pr create", "https://example.com/pull/9").tasks(
        completed=["Task 1: Add a helper", "Run the tests"]
    )
    assert entries(project, Part.ACTIONS) == [
        "Round per line",
        "Cover refunds",
        "Pull request https://example.com/pull/9",
        "Add a helper",
    ]


def test_reported_changes_and_new_files_fill_in_for_commits(project, asked):
    asked.call("Write", {"file_path": str(project.root / "money.py")}, "File created successfully")
    asked.call("Write", {"file_path": str(project.root / "cart.py")}, "The file has been updated.")
    asked.reply(
        f"{'Totals match the invoices in each of the orders that we have on record' * 2}.\n\n- Removed the float helper"
    )
    assert entries(project, Part.ACTIONS) == ["Removed the float helper", "Created money.py"]


@pytest.mark.parametrize("approved", [True, False])
def test_decisions_come_from_approved_plans_only(project, asked, approved):
    asked.call(
        "ExitPlanMode",
        {"plan": PLAN},
        "" if approved else "The user doesn't want to proceed",
        not approved,
    )
    decisions = [
        "Quantize each line before summing — Totals drift by a cent. Customers have noticed.",
        "Keep Decimal — floats drift",
    ]
    assert entries(project, Part.DECISIONS) == (decisions if approved else [])


def test_an_answered_question_is_a_decision_unless_it_only_steers(project, asked):
    answers = {"Where to round?": "On each line (Recommended)", "Ready to proceed?": "Yes"}
    questions = [
        {"options": [{"label": "On each line (Recommended)", "description": "As invoices do"}]}
    ]
    asked.call("AskUserQuestion", {"questions": questions}, toolUseResult={"answers": answers})
    assert entries(project, Part.DECISIONS) == [
        "On each line (asked: Where to round?) — As invoices do"
    ]
    assert entries(project, Part.DECISIONS, ticked=False) == ["Ready to proceed? Yes"]


def test_an_error_is_a_command_that_failed_and_later_passed(project, asked):
    why = "The total is a float while the invoice holds a Decimal"
    asked.run("pytest -q | tail", "\x1b[31mE   AssertionError: 10.01 != 10", 1).reply(
        f"{why}. Let me fix it."
    )
    asked.edit("cart.py").run("pytest tests/test_cart.py")
    asked.run("npm test", "Error: Cannot find module", 1).run("npm install").run("npm test")
    assert entries(project, Part.ERRORS) == [
        f"`pytest -q` failed: AssertionError: 10.01 != 10 → {why} (edited cart.py)",
        "`npm test` failed: Error: Cannot find module → ran `npm install` first",
    ]


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("ls build", "error: missing"),
        ("pytest --x", "error: unrecognized arguments"),
        ("python -c 'x'", "NameError: x"),
    ],
)
def test_a_wrong_guess_is_no_error(project, asked, line, output):
    asked.run(line, output, 2).run(line)
    assert entries(project, Part.ERRORS) == []


def test_open_tasks_are_next_steps_in_both_forms_of_list(project, asked):
    asked.tasks(pending=["Dropped later"]).tasks(
        pending=["Backfill old orders", "Run the tests"]
    ).run("pytest")
    for number, subject in enumerate(["Tell support", "Add a helper", "Deleted"]):
        asked.call("TaskCreate", {"subject": subject}, toolUseResult={"task": {"id": str(number)}})
    asked.call("TaskUpdate", {"taskId": "1", "status": "completed"}).call(
        "TaskUpdate", {"taskId": "2", "status": "deleted"}
    )
    assert entries(project, Part.NEXT_STEPS) == ["Backfill old orders", "Tell support"]
    assert entries(project, Part.ACTIONS) == ["Add a helper"]


def test_a_failing_check_named_steps_and_an_unanswered_request_are_next_steps(project, asked):
    asked.reply("Totals are right.\n\n## Next steps\n\n- Backfill old orders")
    asked.prompt("Add refunds to the cart as well").run("pytest", "FAILED test_refund", 1)
    assert entries(project, Part.NEXT_STEPS) == [
        "Get `pytest` passing: FAILED test_refund",
        "Backfill old orders",
        "Finish the last request: Add refunds to the cart as well",
    ]


def test_a_compaction_summary_gives_its_pending_tasks_and_errors(project, asked):
    summary = "4. Errors and fixes:\n   - Totals overflowed, fixed by widening\n   - The old_string was not found\n\n7. Pending Tasks:\n   - Backfill old orders"
    asked.reply("Working.").record("user", summary, isCompactSummary=True)
    assert entries(project, Part.NEXT_STEPS) == ["Backfill old orders"]
    assert entries(project, Part.ERRORS, ticked=False) == ["Totals overflowed, fixed by widening"]
    asked.edit("orders.py")
    assert entries(project, Part.NEXT_STEPS) == []


@pytest.mark.parametrize(
    ("words", "part", "text"),
    [
        ("Never use floats for money.", Part.PREFERENCES, "Never use floats for money."),
        (
            "N'utilise jamais de float pour les prix.",
            Part.PREFERENCES,
            "N'utilise jamais de float pour les prix.",
        ),
        ("Remember that prices are in cents", Part.FACTS, "prices are in cents"),
        ("We will do refunds tomorrow.", Part.NEXT_STEPS, "We will do refunds tomorrow."),
        (
            "We tried Redis for the cart and it didn't work.",
            Part.DEAD_ENDS,
            "We tried Redis for the cart and it didn't work.",
        ),
    ],
)
def test_cue_phrases_are_offered_unticked(project, asked, words, part, text):
    asked.reply("Done.").prompt(words).reply("Noted.")
    assert (entries(project, part), entries(project, part, ticked=False)) == ([], [text])


def test_refusals_and_reverts_are_offered_unticked(project, asked):
    project.commit(
        'Revert "Cache totals"\n\nThey went stale.', {"a": ""}, days_ago(1) + timedelta(minutes=2)
    )
    asked.refuse("pip install x", "This project is managed with uv").reply("Too slow.").run(
        "git restore cart.py"
    )
    assert entries(project, Part.PREFERENCES, ticked=False) == ["This project is managed with uv"]
    assert entries(project, Part.DEAD_ENDS, ticked=False) == [
        "Cache totals — They went stale.",
        "Work undone by `git restore cart.py` — Too slow.",
    ]


def test_a_long_session_still_makes_a_short_draft(project, asked):
    for number in range(40):
        text = f"Part {number} " + "of the cart with a long description " * 6
        asked.call("ExitPlanMode", {"plan": f"# {text}\n## Context\n{text}"}).tasks(
            completed=[text]
        )
        asked.run(f"make t{number}", f"Error: {text}", 1).edit(f"{number}.py").run(
            f"make t{number}"
        )
    draft = project.json("close", "--dry-run")["draft"]
    assert len(json.dumps(draft, indent=2)) <= 6000
    assert len(draft["files"]) == 40
    assert all(draft[part] for part in ("goal", "actions", "decisions", "errors"))
