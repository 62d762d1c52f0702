"""Memory does not grow with a transcript. The bounds are scaled down, and the files with them."""

import tracemalloc

import pytest

from strata_tui.close.choices import Close
from strata_tui.model.draft import Part
from strata_tui.transcripts import thinning
from strata_tui.transcripts.claude import conversation
from strata_tui.transcripts.id_set import IdSet

ASKED = "Fix the rounding of totals in the cart"
FLOODS = {
    "small records": lambda t, n: t.prompt("ok").reply("ok"),
    "long replies": lambda t, n: t.reply("Words 🙂 " * 300),
    "passing commands": lambda t, n: t.run(f"lint {n}", "fine " * 400),
    "failures": lambda t, n: t.run(f"check{n}", "Error: no " * 200, 1),
    "edits": lambda t, n: t.edit(f"{n}.py"),
    "pastes": lambda t, n: t.prompt(f'<pasted_content id="1">{"x" * 2000}</pasted_content id="1">'),
    "open calls": lambda t, n: t.record("assistant", [{"type": "tool_use", "id": f"t{n}"}]),
    "background": lambda t, n: t.run("make", f"Command running in background with ID: b{n}"),
    "queued": lambda t, n: t.raw(type="queue-operation", operation="enqueue", content="x" * 500),
    "progress": lambda t, n: t.raw(type="progress", uuid=f"p{n}", parentUuid=f"p{n - 1}"),
}


@pytest.fixture(autouse=True)
def small_bounds(monkeypatch):
    monkeypatch.setattr(thinning, "MOST", 200_000)
    monkeypatch.setattr(thinning, "BYTES_BETWEEN_CHECKS", 10_000)
    monkeypatch.setattr(conversation, "_MOST_RECORDS", 400)
    monkeypatch.setattr(thinning, "MOST_WAITING", 20)


def flooded(transcript, kind, numbers):
    for number in numbers:
        FLOODS[kind](transcript, number)
    return transcript


def peak(transcript):
    tracemalloc.start()
    try:
        conversation.read_transcript(transcript.path)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("kind", FLOODS)
def test_four_times_the_transcript_takes_no_more_memory(project, kind):
    transcript = flooded(project.transcript("s").prompt(ASKED), kind, range(600))
    short = peak(transcript)
    assert peak(flooded(transcript, kind, range(600, 2400))) < short * 1.3


@pytest.mark.parametrize("kind", ["small records", "long replies", "passing commands"])
def test_the_draft_keeps_what_the_middle_settled_and_says_that_it_is_thinned(project, kind):
    transcript = flooded(project.transcript("s").prompt(ASKED), kind, range(300))
    transcript.run("pytest", "AssertionError: 1 != 2", 1).edit("cart.py").run("pytest")
    transcript.run("git commit", "[main abc1234] Round per line").tasks(pending=["Backfill orders"])
    flooded(transcript, kind, range(300)).edit("last.py").reply("I changed the rounding of totals.")

    result = project.run("close", "--dry-run", "--json")
    draft = result.json["draft"]
    assert (draft["goal"], draft["files"]) == (ASKED, ["cart.py", "last.py"])
    assert {"text": "Round per line"} in draft["actions"]
    close = Close.begin(project.loader())
    close.gather()
    assert [entry.text for entry in close.draft.of(Part.NEXT_STEPS)] == ["Backfill orders"]
    assert close.draft.of(Part.OUTCOME)[0].quote == "I changed the rounding of totals."
    assert "too long to hold" in result.err


def test_the_compact_set_holds_its_ids_and_no_others():
    ids = IdSet()
    ids.update(map(str, range(0, 40_000, 2)))
    assert [n for n in range(40_000) if str(n) in ids] == list(range(0, 40_000, 2))


def test_a_giant_text_is_let_go_before_the_next_is_read(project):
    transcript = project.transcript("s").prompt(ASKED).reply("🙂" + "x" * 10_000_000)
    one = peak(transcript)
    assert peak(transcript.reply("🙂" + "x" * 10_000_000)) < one + 30_000_000
