import datetime
import random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from language.labelled_lines import judge, load

from strata_tui.language.repetition import find_repeats

START = datetime.date(2026, 1, 1)
BASIC_PATTERNS = {f"p{number}" for number in range(1, 9)}


def daily(*texts):
    return [(text, START + datetime.timedelta(day)) for day, text in enumerate(texts)]


def noise(count):
    """Lines of made-up words, a few of them common, as in real text."""
    chance = random.Random(1)
    vocabulary = ["".join(chance.choices("bcdfgklmnprtaiou", k=7)) for _ in range(5000)]
    frequencies = [1 / rank for rank in range(10, 5010)]
    return [
        (
            "-",
            " the ".join(chance.choices(vocabulary, frequencies, k=7)),
            START + datetime.timedelta(chance.randrange(300)),
        )
        for _ in range(count)
    ]


def test_finds_every_basic_pattern_and_no_decoy():
    assert judge(load("basic")) == (BASIC_PATTERNS, [])


@pytest.mark.parametrize("group", sorted(BASIC_PATTERNS))
def test_finds_a_pattern_given_alone(group):
    assert judge([row for row in load("basic") if row[0] == group]) == ({group}, [])


def test_finds_the_basic_patterns_among_unrelated_lines():
    decoys = [row for row in load("tuning", "held_out") if row[0].startswith("n")]
    assert judge(load("basic") + decoys + noise(500)) == (BASIC_PATTERNS, [])


@pytest.mark.parametrize(
    ("name", "least_found", "most_wrong"),
    [("tuning", 19, 0), ("held_out", 18, 0), ("harder", 11, 2)],
)
def test_labelled_sets(name, least_found, most_wrong):
    found, wrong = judge(load(name))
    assert len(found) >= least_found
    assert len(wrong) <= most_wrong


def test_members_come_by_date_and_the_rule_represents_them():
    lines = daily(
        "squashed a migration on staging by mistake",
        "never squash migrations on staging",
        "squashing the staging migration broke the deploy",
    )
    (repeat,) = find_repeats(lines[::-1])
    assert repeat.members == (2, 1, 0)
    assert repeat.representative == 1


def test_a_point_made_on_thirty_dates_is_one_repeat():
    wordings = [text for group, text, _ in load("basic") if group == "p1"]
    (repeat,) = find_repeats(daily(*wordings * 10))
    assert len(repeat.members) == 30


@pytest.mark.parametrize(("dates", "min_dates", "found"), [(2, 2, 1), (2, 3, 0), (3, 4, 0)])
def test_min_dates(dates, min_dates, found):
    assert len(find_repeats(daily(*["use pnpm, not npm"] * dates), min_dates)) == found


def test_opposite_rules_are_not_one_point():
    assert not find_repeats(
        daily("use tabs, not spaces", "use spaces, not tabs", "tabs, no spaces")
    )


def test_patterns_are_found_among_ten_thousand_lines():
    rows = noise(10_000) + load("basic")
    found, _ = judge(rows)
    assert found == BASIC_PATTERNS


@settings(deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.text(), max_size=5))
def test_any_text_gives_disjoint_repeats(texts):
    members = [line for repeat in find_repeats(daily(*texts * 3)) for line in repeat.members]
    assert len(members) == len(set(members))
