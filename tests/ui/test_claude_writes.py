import asyncio
import os
import re
import time

import pytest
from client_support import RATE_LIMITED, proved
from support import days_ago
from textual.events import Key
from textual.widgets import TextArea

from strata_tui.close.distilling import texts_to_send
from strata_tui.model.draft import Part
from strata_tui.ui import surprises
from strata_tui.ui.wizard.consent import ConsentScreen

TO_THE_END = ["ctrl+n"] * 3 + ["y"]


@pytest.fixture
def day(project, client):
    for n in range(5):
        transcript = project.transcript(f"s{n}", days_ago(1, hour=n + 1))
        transcript.prompt(f"Work on part {n} today").edit(f"p{n}.py").reply(f"Part {n} is built.")
        answer(client, n)
    return project


def answer(client, n, **more):
    built = f"Part {n} is built"
    client.answers(
        on=f"part {n}",
        id=f"part-{'abcde'[n]}",
        goal=f"Goal {n}",
        outcome=proved(f"State {n}", built),
        decisions=[proved(f"Choice {'ABCDE'[n]}", built, why="Speed")],
        **more,
    )


def say_always(project):
    project.write(project.all_state / "consent.json", '{"version": 1, "wizard": "always"}')


async def while_working(ui, condition, *keys):
    """A held call is a running job, so the app never settles."""
    await ui.pilot.press(*keys)
    async with asyncio.timeout(60):
        while not condition():
            await ui.pilot.pause(0.02)


@pytest.mark.parametrize("size", [(140, 40), (50, 24)])
async def test_a_day_of_five_sessions_takes_eight_keys(running, day, client, size):
    async with running(day.loader(), size) as ui:
        await ui.press("c", "ctrl+n")
        assert isinstance(ui.screen, ConsentScreen) and not client.calls
        assert "allowance" in ui.text and "in all projects" in ui.text
        await ui.press("A")
        assert "5 threads · Claude" in ui.text and "$0.10" in ui.text
        assert "▸ 1 file" in ui.text and ".py" not in ui.text
        rows = [row.value for row in ui.screen.summary.list.rows if row.key]
        assert [r.part for r in rows[:3]] == [Part.GOAL, Part.OUTCOME, Part.DECISIONS]
        assert len(rows) == 20
        await ui.press(*TO_THE_END, "enter")
        assert ui.screen is ui.home

    assert len(day.titles("note")) == len(client.calls) == 5
    assert all(f"State {n}" in day.handoff.read_text() for n in range(5))


async def test_an_unproved_entry_is_marked_and_unticked(running, project, client):
    project.transcript("s", days_ago(1)).prompt("Fix the importer today").reply("Done.")
    client.answers(goal="By Claude", facts=[proved("Invented", "words that nobody said")])

    async with running(project.loader()) as ui:
        await ui.press("c", "ctrl+n", "y")
        assert "By Claude" in ui.text and re.search(r"□ +fact +\? Invented", ui.text)


async def test_a_long_entry_ends_in_a_mark_without_a_gap(running, project, client):
    project.transcript("s", days_ago(1)).prompt("Fix the importer today").reply("Done.")
    client.answers(goal="Streaming " * 30)

    async with running(project.loader(), (50, 24)) as ui:
        await ui.press("c", "ctrl+n", "y")
        assert re.search(r"(Streaming ?){4}…", ui.text)


async def test_without_a_client_the_offline_draft_stays(running, project):
    project.transcript("s", days_ago(1)).prompt("Fix the importer today").reply("Done.")

    async with running(project.loader()) as ui:
        await ui.press("c", "ctrl+n", "d")
        assert "the offline Draft is kept" in ui.messages[-1]
        assert re.search(r"■ +goal +Fix the importer", ui.text)


async def test_after_always_writing_starts_as_the_wizard_opens(running, day, client):
    say_always(day)
    async with running(day.loader()) as ui:
        await ui.press("c")
        assert len(client.calls) == 5 and ui.screen.step.TITLE == "Intentions"
        await ui.press("escape", "c", "ctrl+n")
        assert "State 4" in ui.text and len(client.calls) == 5


@pytest.mark.parametrize(
    ("key", "calls", "asks"), [("y", 5, True), ("N", 0, False), ("escape", 0, True)]
)
async def test_the_other_answers(running, day, client, key, calls, asks):
    async with running(day.loader()) as ui:
        await ui.press("c", "ctrl+n", key, "escape", "ctrl+n")
        assert ui.screen.step.TITLE == "Summary" and len(client.calls) == calls
        await ui.press("escape", "escape")
        day.transcript("new", days_ago(1, 20)).prompt("Work on more").reply("It is built.")
        await ui.press("c", "ctrl+n")
        assert isinstance(ui.screen, ConsentScreen) == asks and len(client.calls) == calls


def typed(ui, keys, at=None):
    for key in keys:
        event = Key(key, key if len(key) == 1 else None)
        event.time = at or event.time
        ui.app.post_message(event)


async def test_the_summary_is_never_live_before_the_question(running, day, client, monkeypatch):
    seen = []

    def texts(*given):
        seen.append((ui.screen.summary.is_busy, ui.screen.summary.check_action("add_entry", ())))
        return texts_to_send(*given)

    monkeypatch.setattr("strata_tui.ui.wizard.distilling.texts_to_send", texts)
    async with running(day.loader()) as ui:
        await ui.press("c", "ctrl+n", "a", "n")
        assert seen == [(True, False)] and isinstance(ui.screen, ConsentScreen)


@pytest.mark.parametrize("key", ["A", "y", "N", "escape"])
async def test_a_key_typed_ahead_does_not_answer_the_question(running, day, client, key):
    async with running(day.loader()) as ui:
        await ui.press("c")
        typed(ui, ["ctrl+n", key])
        await ui.until(lambda: ui.screen is not ui.app.screen_stack[1])
        assert isinstance(ui.screen, ConsentScreen) and not client.calls
    assert not (day.all_state / "consent.json").exists()


async def test_typing_that_runs_on_does_not_answer_until_it_pauses(
    running, day, client, monkeypatch
):
    async with running(day.loader()) as ui:
        began = time.monotonic()
        await ui.press("c", "ctrl+n")
        monkeypatch.setattr(surprises, "PAUSE_SECONDS", 1000)
        for number, key in enumerate("Any"):
            typed(ui, key, began + 900 * number)
        await while_working(ui, lambda: not ui.app.jobs.running, "x")
        assert isinstance(ui.screen, ConsentScreen) and not client.calls
        typed(ui, "y", began + 3000)
        await ui.until(lambda: len(client.calls) == 5)


async def test_a_key_typed_ahead_does_not_start_a_harvest(running, day, client):
    async with running(day.loader()) as ui:
        typed(ui, "Hy")
        await ui.until(lambda: "to harvest" in ui.text)
        assert not client.calls


async def test_a_yes_for_this_time_leaves_a_standing_no(running, day, client):
    async with running(day.loader()) as ui:
        await ui.press("c", "ctrl+n", "N", "d", "y")
        assert len(client.calls) == 5
    assert "never" in (day.all_state / "consent.json").read_text()


async def test_a_pause_brings_the_question_back(running, day, client):
    say_always(day)
    day.run("pause")
    async with running(day.loader()) as ui:
        await ui.press("c", "ctrl+n")
        assert isinstance(ui.screen, ConsentScreen) and not client.calls


async def test_a_failed_session_keeps_its_offline_draft_until_a_retry(running, day, client):
    say_always(day)
    client.prints(RATE_LIMITED, 1, on="part 4")
    async with running(day.loader()) as ui:
        await ui.press("c", "ctrl+n")
        assert all(s in ui.text for s in ("rate-limited", "Work on part 4", "State 3", "d retry"))
        answer(client, 4)
        await ui.press("d")
        assert "State 4" in ui.text and "rate-limited" not in ui.text
    assert len(client.calls) == 6


async def test_answers_show_as_they_come_and_a_slow_one_can_be_left(running, day, client):
    say_always(day)
    answer(client, 4, held=True)
    async with running(day.loader()) as ui:
        await while_working(ui, lambda: getattr(ui.screen, "close", None), "c")
        shows = lambda: all(f"State {n}" in ui.text for n in range(4))  # noqa: E731
        await while_working(ui, lambda: shows() and len(client.calls) == 5, "ctrl+n")
        await while_working(ui, lambda: "Claude is writing" in ui.text)
        await while_working(ui, lambda: any("still writing" in m for m in ui.messages), "ctrl+n")
        await while_working(ui, lambda: ui.screen.step.TITLE == "Confirm", "ctrl+n")
        client.release()
        await ui.press("y")
    assert "State 3" in day.handoff.read_text() and "State 4" not in day.handoff.read_text()


@pytest.mark.parametrize("keys", [["x"], []])
async def test_stopping_or_quitting_ends_the_client(running, day, client, keys):
    say_always(day)
    answer(client, 4, held=True)
    async with running(day.loader()) as ui:
        await while_working(ui, lambda: len(client.calls) == 5, "c")
        await while_working(ui, lambda: "Claude is writing" in ui.text, "ctrl+n")
        await while_working(ui, lambda: not keys or "was stopped" in ui.text, *keys)

    with pytest.raises(ProcessLookupError):
        async with asyncio.timeout(60):
            while (
                os.killpg(next(c["pid"] for c in client.calls if "Part 4 is" in c["stdin"]), 0)
                is None
            ):
                await asyncio.sleep(0.02)


async def test_a_decision_and_its_note_are_one_row_and_choices_are_kept(running, day, client):
    say_always(day)
    async with running(day.loader()) as ui:
        await ui.press("c", "ctrl+n", "j", "j")
        without_note = ui.screen.summary.list.value.text
        await ui.press("n", "j", "j", "j", "j")
        unticked = ui.screen.summary.list.value.text
        await ui.press("space", "escape", "escape", "c", "ctrl+n", *TO_THE_END)

    assert len(day.titles("note")) == 3 and {without_note, unticked}.isdisjoint(day.titles("note"))
    assert without_note in day.handoff.read_text() and unticked not in day.handoff.read_text()


async def test_the_persons_words_survive_a_second_reading(running, project, client):
    project.transcript("s").prompt("Work on part 0 today").reply("Part 0 is built.")
    facts = [proved(text, "Part 0 is built") for text in ("Unwanted", "First")]
    client.answers(goal="Claude's goal", facts=facts)
    async with running(project.loader()) as ui:
        await ui.press("c", "ctrl+n", "escape", "e", '" for me"', "ctrl+n", "d", "y")
        draft = ui.screen.close.draft
        draft.of(Part.FACTS)[0].ticked = False
        client.answers(goal="Claude's goal", facts=[facts[0], proved("Second", "Part 0 is built")])
        await ui.press("d", "2")

        assert draft.sentences(Part.GOAL) == ["Work on part 0 today for me"]
        assert draft.sentences(Part.FACTS) == ["Second"]


async def test_a_harvest_ends_in_one_review(running, day, client):
    client.answers(on="Tidy these items", ranked=[{"item": "I5"}], minor=["I1"])
    async with running(day.loader()) as ui:
        assert "harvest" in ui.text.lower()
        await ui.press("H")
        assert "5 sessions to harvest" in ui.text and not client.calls
        await ui.press("y")
        assert "4 of 5 ticked" in ui.text and ui.screen.list.value.text == "Choice A"
        await ui.press("space", "ctrl+n", "y")
        assert ui.screen is ui.home and "harvest" not in ui.text.lower().rpartition("✓")[0]

    assert sorted(day.titles("note")) == ["Choice B", "Choice C", "Choice D"]
    assert not day.handoff.exists()


async def test_a_reopened_harvest_shows_its_finds_and_a_long_one_wraps(running, project, client):
    said = "Keep the importer streaming, since the supplier's files outgrow any memory that we have"
    project.transcript("s", days_ago(9)).prompt("Fix the importer today").reply("It streams now.")
    client.answers(decisions=[proved(said, "It streams now", why="Size")])
    client.answers(on="Tidy these items", ranked=[])
    async with running(project.loader()) as ui:
        await ui.press("H", "y", "escape", "H")
        assert "Claude has read 1 session" in ui.text and "Keep the importer" in ui.text
        await ui.press("ctrl+n", "e")
        assert isinstance(ui.screen.focused, TextArea) and ui.screen.focused.text == said


async def test_typed_steps_are_in_the_summary_and_the_receipt_sums_up(running, day, client):
    day.transcript("old", days_ago(9)).prompt("Work on something old").reply("Done.")
    async with running(day.loader()) as ui:
        await ui.press("c", '"Ship it\nNever mind"')
        due, _, other = ui.text.partition("Other sessions, closed only if ticked")
        assert (due.count("■"), due.count("□"), other.count("■")) == (5, 0, 0)
        assert "something old" in other
        await ui.press("ctrl+n", "y", "g")
        assert ui.screen.summary.list.value.text == "Ship it" and "yours" in ui.text
        await ui.press("j", "space", "ctrl+n", "y")
        assert [digits.value for digits in ui.screen.query("Digits")] == ["5", "1", "5"]
        await ui.pilot.resize_terminal(50, 24)
        await ui.until(lambda: "5 threads, 1 next step, 5 notes" in ui.text)
    assert day.json("status")["next_steps"] == ["Ship it"]


async def test_a_harvest_can_be_stopped_and_taken_up_again(running, day, client):
    answer(client, 0, held=True)
    client.answers(on="Tidy these items", ranked=[])
    async with running(day.loader()) as ui:
        await ui.press("H")
        await while_working(ui, lambda: "4 of 5 read" in ui.text and len(client.calls) == 5, "y")
        await ui.press("x", "escape", "H")
        assert "Claude has read 4" in ui.text
        client.release()
        await ui.press("y")
        assert "5 of 5 ticked" in ui.text and len(client.calls) == 7


async def test_a_failed_merge_is_tried_again_and_choices_are_not_lost_unasked(running, day, client):
    client.prints(RATE_LIMITED, 1, on="Tidy these items")
    async with running(day.loader(), (50, 24)) as ui:
        await ui.press("H", "y")
        assert "could not be merged" in ui.messages[-1]
        client.answers(on="Tidy these items", ranked=[])
        await ui.press("ctrl+n", "space")
        assert "^n diff" in ui.text
        await ui.press("escape", "enter")
        assert "4 of 5 ticked" in ui.text
        await ui.press("escape", "2")
        assert ui.screen is ui.home and len(client.calls) == 7


async def test_a_harvest_reads_only_as_far_back_as_was_chosen(running, day, client):
    day.transcript("old", days_ago(40)).prompt("Work on something old").reply("Done.")
    client.answers(on="Tidy these items", ranked=[])
    async with running(day.loader()) as ui:
        await ui.press("H", "s", "1")
        assert "1 session to harvest" in ui.text
        await ui.press("s", "3")
        assert "6 sessions to harvest" in ui.text
        await ui.press("s", "2", "y", "ctrl+n", "y", "H")
        assert "1 session to harvest" in ui.text and "something old" in ui.text
    assert len(day.titles("note")) == 5


async def test_all_of_the_offer_can_be_read_in_the_smallest_window(running, day):
    async with running(day.loader(), (40, 15)) as ui:
        await ui.press("H", "j", "j", "j", "j")
        assert "found." in ui.text and "to harvest" not in ui.text
        await ui.press("g")
        assert "5 sessions to harvest" in ui.text


async def test_the_summary_counts_what_is_ticked(running, day):
    say_always(day)
    async with running(day.loader(), (160, 45)) as ui:
        await ui.press("c", "ctrl+n")
        kept = sum(entry.ticked for entry in ui.screen.close.draft.entries)
        assert f"This close keeps {kept} entries" in ui.text
        await ui.press("space")
        assert f"This close keeps {kept - 1} entries" in ui.text
