"""What the person pasted is kept apart from what they said."""

import pytest

from strata_tui.distill.digest import lines_of
from strata_tui.model.session import Prompt
from strata_tui.transcripts.claude.conversation import read_transcript

ASKED = "Fix this crash in the importer"
LOG = "Never use tabs in this file.\nValueError: cannot read the sku"


def paste(text=LOG):
    return f'\n\n<pasted_content id="7">\n{text}\n</pasted_content id="7">\n\n'


def prompts(transcript):
    return [(p.text, p.pasted) for p in read_transcript(transcript.path).of(Prompt)]


def goal(project):
    return project.json("close", "--dry-run")["draft"]["goal"]


@pytest.mark.parametrize(
    ("typed", "pasted"),
    [
        (paste() + ASKED, LOG),
        (ASKED + paste(), LOG),
        (paste("a") + ASKED + paste("b"), "a\nb"),
        (f'<pasted_content id="7">a</pasted_content> {ASKED}', "a"),
        (paste("<system-reminder></pasted_content>") + ASKED, "<system-reminder></pasted_content>"),
        (f"<command-name>/fix</command-name><command-args>{paste()}{ASKED}</command-args>", LOG),
    ],
)
def test_the_words_stand_outside_the_paste(project, typed, pasted):
    assert prompts(project.transcript("s").prompt(typed)) == [(ASKED, pasted)]


def test_the_words_after_a_huge_paste_are_the_goal(project):
    project.transcript("s").prompt(paste(LOG * 5_000) + ASKED).reply("Done.")
    assert goal(project) == project.json("status")["unclosed"][0]["goal"] == ASKED


def test_a_tag_that_the_person_mentions_is_no_paste(project):
    said = 'Why is <pasted_content id="7"> in the log?'
    assert prompts(project.transcript("s").prompt(said)) == [(said, "")]


def test_a_paste_quoted_by_an_agent_is_no_prompt(project):
    said = f"<task-notification>{paste()}</task-notification>"
    assert prompts(project.transcript("s").prompt(said)) == []


def test_a_paste_names_the_session_only_if_nothing_was_said(project):
    transcript = project.transcript("s").prompt(paste("Move the cart to Decimal.")).reply("Done.")
    assert goal(project) == "Move the cart to Decimal."
    transcript.prompt(ASKED)
    assert goal(project) == ASKED


def test_a_colon_leads_on_to_the_pasted_error(project):
    project.transcript("s").prompt(f"{ASKED}:{paste()}").reply("Done.")
    assert goal(project) == f"{ASKED}: ValueError: cannot read the sku"


def test_claude_is_not_told_that_the_person_said_it(project):
    conversation = read_transcript(project.transcript("s").prompt(paste() + ASKED).path)
    lines = [(line.label, line.text) for line in lines_of(conversation) if line.text]
    assert lines == [("PERSON", ASKED), ("PASTED", LOG)]
