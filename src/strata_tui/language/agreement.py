"""Whether two or three statements make one point, or only share a subject.

A point joins two ideas ("prices" and "cents") or takes one side on one thing ("no em-dashes").
A subject is one idea, however many words its name has ("the staging database").
"""

from collections.abc import Sequence
from itertools import combinations

from strata_tui.language.statement import Stance, Statement

_LEAST_SHARED_WEIGHT = 1.5
_LEAST_COVERAGE = 0.2
_LEAST_MEAN_COVERAGE = 0.45
# Less than this in common is thin evidence, and has to fill most of each line.
_SOLID_WEIGHT = 2.0
_LEAST_THIN_COVERAGE = 0.7
_RESTATED_COVERAGE = 0.85
_SIDES = ((Stance.FORBIDS, Stance.UNDOES), (Stance.DEMANDS, Stance.LACKS))


def agreement(
    group: Sequence[Statement], *, subject_is_common: bool = False, could_be_chance: bool = False
) -> float:
    """From 0, for different points, to 1, for one point in the same words.

    Both flags come from the other lines, and raise the bar. Among many lines on one subject, some
    pairs share a second word by chance; and frequent words meet by chance in the first place.
    """
    core = frozenset.intersection(*[statement.terms for statement in group])
    if not core:
        return 0.0
    pairs = list(combinations(group, 2))
    echoed = frozenset().union(*[a.terms & b.terms for a, b in pairs])
    coverages = [_coverage(statement, echoed) for statement in group]
    coverage = sum(coverages) / len(group)
    if min(coverages) < _LEAST_COVERAGE:
        return 0.0
    is_thin = could_be_chance or _weight(group[0], core) < _SOLID_WEIGHT
    stated = coverage >= (_LEAST_THIN_COVERAGE if is_thin else _LEAST_MEAN_COVERAGE) and (
        _is_restated(group, coverages) or _joins_ideas(group, core, echoed, subject_is_common)
    )
    if not (stated or _takes_one_side(group, core, echoed)):
        return 0.0
    if any(_fill_one_template(a, b) or _contradict(a, b) for a, b in pairs):
        return 0.0
    return coverage


def is_within_reach(statement: Statement, seed: Sequence[Statement]) -> bool:
    """Whether a newcomer has what the seed agrees on, and not just one member's side remark."""
    agreed = frozenset().union(*(a.terms & b.terms for a, b in combinations(seed, 2)))
    core = frozenset.intersection(*(member.terms for member in seed))
    needed = _LEAST_SHARED_WEIGHT if core <= statement.terms else _SOLID_WEIGHT
    return agreed <= statement.terms or _weight(statement, agreed) >= needed


def _weight(statement: Statement, terms: frozenset[str]) -> float:
    return sum(map(statement.weights.__getitem__, statement.terms & terms))


def _coverage(statement: Statement, terms: frozenset[str]) -> float:
    return _weight(statement, terms) / sum(statement.weights.values())


def _is_restated(group: Sequence[Statement], coverages: list[float]) -> bool:
    if min(coverages) < _RESTATED_COVERAGE:
        return False
    # Framing words carry no weight, so "fixed the parser" and "broke the parser" look alike.
    return all(s.is_rule for s in group) or len({s.wording for s in group}) == 1


def _joins_ideas(
    group: Sequence[Statement], core: frozenset[str], echoed: frozenset[str], strictly: bool
) -> bool:
    joined = _has_two_ideas(group, core) or (not strictly and _is_chained(group, core, echoed))
    return joined and not _is_heading(group, core)


def _is_chained(group: Sequence[Statement], core: frozenset[str], echoed: frozenset[str]) -> bool:
    """Each line shares a second idea with at least one of the others."""
    if _weight(group[0], core) < 1 or sum(s.is_rule or s.has_friction for s in group) < 2:
        return False
    if any(_coverage(statement, echoed) < _LEAST_MEAN_COVERAGE for statement in group):
        return False
    return sum(_has_two_ideas((a, b), a.terms & b.terms) for a, b in combinations(group, 2)) >= 2


def _is_heading(group: Sequence[Statement], core: frozenset[str]) -> bool:
    """A set phrase ("deploy to staging") of which each line goes on to say something else."""
    phrases = set()
    for statement in group:
        others = frozenset().union(*(s.terms for s in group if s is not statement))
        if statement.terms <= others or any(core & phrase for _, phrase in statement.objects):
            return False
        places = [place for place, word in enumerate(statement.wording) if word in core]
        phrases.add(statement.wording[places[0] : places[-1] + 1])
    return len(phrases) == 1 and len(core) <= 3


def _has_two_ideas(group: Sequence[Statement], shared: frozenset[str]) -> bool:
    if _weight(group[0], shared) < _LEAST_SHARED_WEIGHT:
        return False
    names = frozenset.intersection(*(statement.compounds for statement in group))
    ideas = len(shared) - len(names)
    # Names are seldom longer than three words; a longer run includes what is said of them.
    return ideas >= 2 or _weight(group[0], shared) > 3


def _takes_one_side(
    group: Sequence[Statement], core: frozenset[str], echoed: frozenset[str]
) -> bool:
    if _weight(group[0], core) < 1 or not any(s.is_rule or s.has_friction for s in group):
        return False
    for side in _SIDES:
        taking = [
            any(core <= phrase <= echoed for phrase in statement.objects_of(*side))
            for statement in group
        ]
        rest_is_engaged = all(
            takes
            or statement.has_friction
            or (statement.terms & echoed) > core
            or (statement.is_rule and _coverage(statement, core) >= 0.5)
            for takes, statement in zip(taking, group, strict=True)
        )
        if sum(taking) >= 2 and rest_is_engaged:
            return True
    return False


def _fill_one_template(a: Statement, b: Statement) -> bool:
    """The same sentence with another thing in its slot: "a migration for the ___ table"."""
    if a.terms <= b.terms or b.terms <= a.terms:
        return False
    shared = a.terms & b.terms
    return _frame(a, shared) == _frame(b, shared)


def _frame(statement: Statement, shared: frozenset[str]) -> list[str]:
    frame: list[str] = []
    for word in statement.wording:
        if word in ("the", "a", "an", "le", "la", "les", "un", "une"):
            continue
        part = "_" if word in statement.terms and word not in shared else word
        if part != "_" or frame[-1:] != ["_"]:
            frame.append(part)
    return frame


def _contradict(a: Statement, b: Statement) -> bool:
    if a.signs - b.signs and b.signs - a.signs:
        return True
    return _forbids_what_is_demanded(a, b) or _forbids_what_is_demanded(b, a)


def _forbids_what_is_demanded(a: Statement, b: Statement) -> bool:
    # "used npm by mistake" reports a slip; it does not ask for npm.
    if a.has_friction or b.has_friction:
        return False
    return not set(a.objects_of(Stance.FORBIDS)).isdisjoint(b.objects_of(Stance.DEMANDS))
