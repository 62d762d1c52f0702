import pytest
from support import days_ago

from strata_tui.close.choices import Close
from strata_tui.close.planning import propose_close
from strata_tui.notes.patterns import Mention, Pattern
from strata_tui.notes.promotion import Promotion, Target
from strata_tui.writing.writer import commit


@pytest.mark.parametrize("share", [False, True])
@pytest.mark.parametrize("system", ["stratavarious", "memory-kit"])
def test_a_promoted_rule_stays_out_of_git_until_it_is_shared(project, system, share):
    project.write(project.home / ".config/strata-tui/config.toml", f'write_to = ["{system}"]')
    said = tuple(Mention("Use pnpm", days_ago(n).date(), project.handoff) for n in (1, 2, 3))
    close = Close.begin(project.loader())
    close.share, close.promotions = share, [Promotion.of(Pattern("Use pnpm", said))]
    close.promotions[0].target = Target.RULE

    commit(close.loader.workspace, propose_close(close))

    assert (project.root / ".claude/rules/use-pnpm.md").exists()
    assert project.git("status", "--porcelain", "-uall") == "?? .claude/rules/use-pnpm.md\n" * share
