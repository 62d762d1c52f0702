import base64
import random
import re

import pytest
from support import days_ago

from strata_tui.audit.finding import Finding, Severity
from strata_tui.ui.pages.dead_ends import card_lines
from strata_tui.ui.pages.findings import finding_page
from strata_tui.ui.pages.handoffs import by_thread
from strata_tui.ui.pages.markdown.inline import inline, without_marks
from strata_tui.ui.pages.markdown.stretches import markdown_lines
from strata_tui.ui.pages.page import Look, callout, prose, unfolded
from strata_tui.ui.styles import plain
from strata_tui.ui.widgets.reader import wrapped

ENTRY = """## Polling
Tried in the spring.
**Added:** 2026-05-03
- **Pourquoi :** Too slow,
  and it cost money
**Owner:** Stock team
**Do instead:**
- Use webhooks
```
**Why:** only an example
```
<!-- a remark -->
**Retry when:**
"""


def card_of(text):
    return "\n".join(line.text.plain for line in card_lines(text, lambda _: None, 60))


def test_a_dead_ends_card_leads_with_the_reason_and_hides_no_word():
    card = card_of(ENTRY)
    order = ["Polling", "✗ Pourquoi", "→ Do instead", "in the spring", "Retry when", "Added"]
    assert sorted(order, key=card.index) == order
    assert sorted(re.findall(r"\w+", card)) == sorted(re.findall(r"\w+", ENTRY))


@pytest.mark.parametrize("text", ["## Polling\nIt was too slow.\n", ENTRY + "word " * 2_000])
def test_an_entry_without_labels_or_a_long_one_has_no_card(text):
    assert card_of(text) == ""


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("## The **cart**", "The cart"),
        ("    - > Run `make seed`", "Run make seed"),
        ("Match *.py,*.js in __init__", "Match *.py,*.js in __init__"),
        ("<!-- hidden -->", "<!-- hidden -->"),
    ],
)
def test_a_snippet_loses_its_marks_and_nothing_else(line, said):
    assert without_marks(line) == said


async def test_a_hit_in_a_session_stands_between_its_neighbours(running, project):
    session = project.transcript("talk", days_ago(3)).prompt("Hello").reply("Hello there")
    session.prompt("Why is it slow?").reply("## Cause\n\nThe **zeppelin** cache was `cold`.")
    session.prompt("Warm it, then").reply("Done")
    async with running(project.loader()) as ui:
        await ui.press("/", '"zeppelin"')
        assert "reply: The zeppelin cache was cold." in ui.text and "**" not in ui.text
        page = ui.screen.reader.text
        assert page.index("You  Why is it slow?") < page.index("zeppelin") < page.index("Warm it")
        assert "Hello" not in page and "Done" not in page


async def test_the_glance_takes_only_room_that_the_page_leaves(running, project):
    project.close(goal="A", next_steps=["Backfill orders"], dead_ends=["Polling"])
    async with running(project.loader(), (160, 45)) as ui:
        assert "At a glance" in ui.text and "1 dead end · 1 record" in ui.text
        assert "At a glance" not in ui.home.reader.text
        await ui.pilot.resize_terminal(160, 12)
        await ui.until(lambda: "At a glance" not in ui.text)
        assert "Backfill orders" in ui.home.reader.text


@pytest.mark.parametrize(("width", "is_in_band"), [(160, True), (50, False)])
async def test_a_files_name_ends_the_band_or_stands_under_it(running, project, width, is_in_band):
    name = "how-the-provider-is-called.md"
    project.write(project.auto_memory / name, "Text\n")
    async with running(project.loader(), (width, 24)) as ui:
        await ui.press("2", "j")
        card, lines = ui.home.reader.region, ui.text.split("\n")
        assert lines[card.y if is_in_band else card.bottom - 1].rstrip().endswith(name)


def test_a_label_under_a_list_is_not_drawn_as_part_of_its_last_item():
    text = "**Decisions:**\n- Round\n  **Why:** drift\n**Outcome:** Totals match\n"
    lines = [line.text.plain for line in unfolded(markdown_lines(text), Look(60))]
    assert lines == ["Decisions:", "• Round", "  Why: drift", "Outcome: Totals match"]


async def test_without_colour_a_pane_of_one_line_has_none(running, project, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with running(project.loader()) as ui:
        pane = ui.home.graveyard
        [line] = pane.render_lines(pane.outer_size.region)
        colours = [c for each in line for c in (each.style.color, each.style.bgcolor) if c]
        assert "3 Graveyard" in line.text and all(colour.is_default for colour in colours)


def test_the_tasks_of_a_plan_keep_their_own_lines():
    tasks = ["Ignore the webhook events that were already handled", "Replay those of yesterday"]
    drawn = unfolded(markdown_lines("\n".join(tasks)), Look(200, reflows=False))
    assert [line.text.plain for line in drawn] == tasks


def test_words_keep_a_cell_from_the_edge_of_their_card():
    [line] = callout("", prose("a b " * 30))
    assert all(row.cell_len == 21 and row.plain.endswith(" ") for row in wrapped(line, 21))


def test_commands_side_by_side_keep_their_marks():
    assert inline("Run `make up` `make test`, then `make down`").plain == (
        "Run `make up` `make test`, then make down"
    )


def test_a_line_that_is_cut_says_so():
    assert plain("word " * 1000).plain.endswith("…")


def test_a_record_opens_with_its_own_goal_and_not_with_a_guests_step():
    record = "## A day\n**Goal:** Own goal\n\n**Next steps:**\n- Own step\n- [thread: x] Guest\n"
    shown = by_thread(record)
    assert shown.index("Own goal") < shown.index("Own step") < shown.index("## x")
    assert "Guest" in shown and "The rest" not in shown


def test_a_finding_beside_a_private_key_shows_none_of_it(project):
    body = [base64.b64encode(random.Random(n).randbytes(48)).decode() for n in range(25)]
    begin, end = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))
    path = project.auto_memory / "key.md"
    project.write(path, "\n".join([begin, *body, end, "See gone.md"]))
    finding = Finding(
        check="broken-link", severity=Severity.WARNING, path=path, line=28, message=""
    )
    page = finding_page(project.loader().workspace, finding, None)
    shown = "\n".join(line.text.plain for line in page.lines(100))
    assert "28▸ See gone.md" in shown and not any(line in shown for line in body)
