"""`profile.md`: what holds for the person in every project."""

from __future__ import annotations

import re
from collections.abc import Sequence

from strata_tui.documents.fields import bullet_lines
from strata_tui.documents.markdown import Markdown, with_rows_under
from strata_tui.documents.sameness import wording

_TITLE = "# User Profile\n"
_SECTION_CUES = {
    "Communication Style": r"answer|repl(?:y|ies)|explain|explanation|concise|terse|verbose|tone|"
    r"emoji|summar|french|english|r[ée]pon|fran[cç]ais|anglais",
    "Working Patterns": r"commit|branch|pull request|\bPRs?\b|review|\bplan|\bask|push|rebase|"
    r"before|avant|demande",
}


def with_preferences(text: str, preferences: Sequence[str]) -> str:
    """The profile with each preference that it lacks, under the heading that suits it."""
    for preference in preferences:
        if wording(preference) not in {wording(bullet.text) for bullet in Markdown(text).bullets()}:
            fitting = (s for s, cue in _SECTION_CUES.items() if re.search(cue, preference, re.I))
            heading = f"## {next(fitting, 'Coding Preferences')}"
            text = with_rows_under(text or _TITLE, heading, bullet_lines([preference]))
    return text
