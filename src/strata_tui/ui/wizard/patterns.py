"""Step 3: points that keep coming up, and what should become of each."""

from __future__ import annotations

from functools import partial

from rich.text import Text

from strata_tui.close.distilling import add_judged_patterns
from strata_tui.documents.dates import short_date
from strata_tui.documents.text import count
from strata_tui.model.progress import Progress
from strata_tui.notes.promotion import Promotion, Target
from strata_tui.ui.actions import bindings
from strata_tui.ui.dialogs.questions import Choice
from strata_tui.ui.flows.entries import edit_entry
from strata_tui.ui.pages.page import (
    Line,
    Page,
    blank,
    callout,
    heading,
    message_page,
    page_of,
    prose,
)
from strata_tui.ui.shell import shell_of
from strata_tui.ui.styles import joined, pill, plain, spaced, veiled
from strata_tui.ui.widgets.rows import Row
from strata_tui.ui.wizard.step import WizardStep

_BEST = 4
_MEANINGS = {
    Target.LATER: "ask again at the next close",
    Target.NOTE: "kept with its evidence",
    Target.RULE: "loaded in every session here",
    Target.GLOBAL_RULE: "loaded in every session",
    Target.PROFILE: "a preference of yours",
    Target.DEAD_END: "buried in the graveyard",
    Target.SKILL: "a note on how to do it",
    Target.NEVER: "never ask again",
}


def _target(promotion: Promotion) -> Text:
    return pill(promotion.target, "good" if promotion.writes else "muted")


class Patterns(WizardStep):
    """The best four first. Nothing is promoted unless the person chooses so."""

    TITLE, PURPOSE = "Patterns", "Promote what recurs"
    DEFAULT_CLASSES = "-stacked"
    BINDINGS = bindings("Wizard: patterns")

    def __init__(self) -> None:
        super().__init__("Came up on three or more days")
        self._shows_all = self._has_looked = False

    def enter(self) -> None:
        def look(progress: Progress) -> None:
            self.close.review_patterns(progress)
            add_judged_patterns(self.close)

        self._has_looked = False
        self.work("Looking for repetition", look, lambda _: self._fill())

    @property
    def asks_nothing(self) -> bool:
        return self._has_looked and not self.list.rows

    @property
    def outcome(self) -> str:
        promotions = self.close.promotions
        promoted = f"{sum(each.writes for each in promotions)} of {len(promotions)} promoted"
        return promoted if promotions else "None came up"

    def _fill(self) -> None:
        promotions, self._has_looked = self.close.promotions, True
        shown = promotions if self._shows_all else promotions[:_BEST]
        rows = [self._row(number, promotion) for number, promotion in enumerate(shown)]
        if rest := len(promotions) - len(shown):
            rows.append(Row("more", joined((f"… {rest} more", "muted"))))
        self.list.empty = "Nothing to review: no point has come up on three different days."
        self.list.show(rows)

    def _row(self, number: int, promotion: Promotion) -> Row:
        text = spaced(_target(promotion), plain(veiled(promotion.entry.text)))
        return Row(str(number), text, promotion, count(len(promotion.pattern.dates), "day"))

    def page(self) -> Page:
        promotion: Promotion | None = self.list.value
        if promotion is None:
            return message_page("Enter lists the rest.")
        shell, lines = shell_of(self), [*prose(veiled(promotion.entry.text), "bold"), blank()]
        becomes = f"{promotion.target.capitalize()}: {_MEANINGS[promotion.target]}"
        how = f"{shell.key('promote').capitalize()} makes it a note, a rule or more."
        hint = [*prose(how, "muted")] * (promotion.target is Target.LATER)
        lines += callout("", [*prose(becomes), *hint], "good" if promotion.writes else "muted")
        lines += heading("Evidence")
        for mention in promotion.pattern.mentions:
            day = short_date(mention.day, shell.workspace.today)
            lines.append(
                Line(
                    joined(("● ", "accent"), (f"{day:<7} ", "muted"), plain(veiled(mention.text))),
                    10,
                )
            )
        return page_of(f"pattern {id(promotion)}", "Pattern", lines)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("promote", "reword") or self.list.value is not None

    def on_row_list_opened(self) -> None:
        if self.list.value:
            self.action_promote()
        else:
            self._shows_all = True
            self._fill()

    def action_promote(self) -> None:
        promotion = self.list.value
        options = [(target, target.capitalize(), meaning) for target, meaning in _MEANINGS.items()]
        start = Target.NOTE if promotion.target is Target.LATER else promotion.target
        choice = Choice("What should it become?", options, list(_MEANINGS).index(start))
        self.app.push_screen(choice, partial(self._chosen, promotion))

    def _chosen(self, promotion: Promotion, target: Target | None) -> None:
        if target:
            promotion.target, promotion.entry.ticked = target, True
            self._update()

    def _update(self) -> None:
        self.changed()
        self._fill()

    def action_reword(self) -> None:
        edit_entry(shell_of(self), self.list.value.entry, self._update, "Wording", details=False)
