import asyncio

import pytest

from strata_tui.ui.flows.deep_audit import DeepAuditOffer

SIDES = {"wrong": ("N1", "Deploy on Fridays"), "against": ("N1", "Never ship before a weekend")}


@pytest.fixture
def rules(project):
    project.write("CLAUDE.md", "Deploy on Fridays.\n\nNever ship before a weekend.\n")
    return project


@pytest.mark.parametrize("size", [(140, 40), (50, 24)])
async def test_claude_reads_only_after_a_yes(running, rules, client, size):
    sides = {name: {"source": source, "quote": quote} for name, (source, quote) in SIDES.items()}
    client.answers(findings=[{"kind": "contradiction", "why": "Friday is both.", **sides}])
    async with running(rules.loader(), size) as ui:
        await ui.press("4", "C")
        assert isinstance(ui.screen, DeepAuditOffer) and "allowance" in ui.text
        await ui.press("escape")
        assert not client.calls
        await ui.press("C", "y")
        assert [f.message for f in ui.home.view.findings] == ["Claude: Friday is both."]
        await ui.press("C")
        assert len(client.calls) == 1 and "has not read" in ui.messages[-1]


async def test_the_key_stops_a_reading(running, rules, client):
    client.answers(held=True, findings=[])
    async with running(rules.loader()) as ui:
        await ui.press("4", "C")
        await ui.pilot.press("y")
        async with asyncio.timeout(60):
            while not client.calls:
                await ui.pilot.pause(0.02)
        assert "Claude reading 0/1" in ui.text
        await ui.press("C")
        assert ui.messages == ["Nothing was read."] and "Claude reading" not in ui.text
