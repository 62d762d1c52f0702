"""What a rule file says about when it applies."""

from __future__ import annotations

from strata_tui.documents.fields import Fields, split_label
from strata_tui.documents.markdown import BULLET
from strata_tui.systems.graveyard import triggers_in
from strata_tui.systems.markdown_files import MarkdownFile


def rule_fields(page: MarkdownFile) -> Fields:
    """Its `paths:` and `globs:` keys, and its `**Trigger:**` lines."""
    fields = {key: page.header.get_list(key) for key in ("paths", "globs")}
    triggers = []
    for _, line in page.body.prose():
        if "rigger" in line.lower():
            bullet = BULLET.match(line)
            label = split_label(bullet[3] if bullet else line.strip())
            if label and label[0].lower() in ("trigger", "triggers") and "`" in label[1]:
                triggers.append(label[1])
    fields["triggers"] = triggers_in(triggers)
    return {name: values for name, values in fields.items() if values}
