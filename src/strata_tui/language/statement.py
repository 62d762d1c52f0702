"""One line, read for comparison: what it is about and what it wants or rejects."""

import enum
import re
from itertools import pairwise

from msgspec import Struct

from strata_tui.documents.regex import regex
from strata_tui.documents.sameness import signs
from strata_tui.language.vocabulary import EVERYDAY_WORDS, FRAMING_WORDS, STOP_WORDS, word_set
from strata_tui.language.words import forms_of, is_unspaced, is_word, stem, tokens, uninflected

# A point is made early, and the cost of indexing a line grows with the square of its length.
_MOST_TOKENS = 48
# Two paths share their folders without saying anything alike, so only the last part counts.
_DIRECTORIES = regex(r"(?<![\w.:~@/-])(?:[\w.:~@-]*/){2,}")


_FRAMING = frozenset(map(uninflected, FRAMING_WORDS))
_EVERYDAY = frozenset(map(uninflected, EVERYDAY_WORDS))
_FORBIDS = forms_of(
    "no not never avoid stop hate dislike ban instead rather pas jamais eviter deteste"
)
_UNDOES = forms_of("remove drop strip delete reject flag because retirer supprimer retire")
_DEMANDS = forms_of("always use prefer need want insist require toujours utiliser utilise veut")
_LACKS = forms_of("missing forgot forget forgotten without oubli oublie sans manque")
_RULE_WORDS = forms_of(
    "always every all never must should only no not avoid prefer need before instead "
    "forbidden keep use toujours jamais doit doivent faut pas avant plutot"
)
_FRICTION_WORDS = forms_of(
    "again mistake forgot broke broken fail reject remind ask told correct complain complaint hate "
    "want unwanted insist missing without because cause wrong flag upset redo redid "
    "encore oubli oublie erreur echoue casse demande veut refuse refait"
)
_PAST_VERBS = word_set("was were had did ran took went hit hung got found said ete etait avait")
_OCCASION_WORDS = word_set("also new today yesterday aussi nouveau nouvelle hier aujourd")
# Words that leave the object of a cue still to come: "removed every em dash".
_DETERMINERS = word_set(
    "a an the any all every each some more of than on these those that this "
    "le la les un une de du des que"
)


class Stance(enum.Enum):
    FORBIDS = enum.auto()
    UNDOES = enum.auto()
    DEMANDS = enum.auto()
    LACKS = enum.auto()


_STANCES = {
    form: stance
    for stance, forms in zip(Stance, (_FORBIDS, _UNDOES, _DEMANDS, _LACKS), strict=True)
    for form in forms
}


class Statement(Struct, frozen=True, eq=False):
    weights: dict[str, float]
    """How much each term says about the point, in order of appearance."""
    terms: frozenset[str]
    wording: tuple[str, ...]
    """The stem of every word, small ones included."""
    compounds: frozenset[tuple[str, str]]
    """Terms that stand side by side, as the words of one name do."""
    objects: tuple[tuple[Stance, frozenset[str]], ...]
    """Each phrase that the line takes a side on."""
    is_rule: bool
    has_friction: bool
    is_anecdote: bool
    signs: frozenset[str]

    def objects_of(self, *stances: Stance) -> list[frozenset[str]]:
        return [phrase for stance, phrase in self.objects if stance in stances]


def read_statement(text: str) -> Statement:
    line = tokens(_DIRECTORIES.sub("", text[: 20 * _MOST_TOKENS]))[:_MOST_TOKENS]
    weights = {stem(token): weight for token in line if (weight := _weight(token))}
    forms = set(map(uninflected, line))
    return Statement(
        weights=weights,
        terms=frozenset(weights),
        wording=tuple(stem(token) for token in line if is_word(token)),
        compounds=frozenset(
            (stem(left), stem(right))
            for left, right in pairwise(line)
            if _weight(left) and _weight(right)
        ),
        objects=_objects(line),
        is_rule=not forms.isdisjoint(_RULE_WORDS),
        has_friction=not forms.isdisjoint(_FRICTION_WORDS),
        is_anecdote=_is_anecdote(line),
        signs=frozenset(signs(text[: 20 * _MOST_TOKENS])),
    )


def _is_anecdote(line: tuple[str, ...]) -> bool:
    opens_with_past_verb = any(re.fullmatch(r"\w{2,}[^e]ed", token) for token in line[:2])
    return opens_with_past_verb or not (_PAST_VERBS | _OCCASION_WORDS).isdisjoint(line)


def _weight(token: str) -> float:
    if token in STOP_WORDS or not is_word(token):
        return 0.0
    form = uninflected(token)
    if form in _FRAMING:
        return 0.0
    return 0.5 if form in _EVERYDAY or is_unspaced(token) else 1.0


def _objects(line: tuple[str, ...]) -> tuple[tuple[Stance, frozenset[str]], ...]:
    found: list[tuple[Stance, frozenset[str]]] = []
    stance: Stance | None = None
    phrase: list[str] = []
    for token in (*line, "."):
        cue = _STANCES.get(uninflected(token))
        if cue is None and _weight(token):
            if stance:
                phrase.append(stem(token))
            continue
        if stance and phrase:
            found.append((stance, frozenset(phrase)))
            stance, phrase = None, []
        if stance is Stance.FORBIDS and cue is Stance.LACKS:
            stance = Stance.DEMANDS  # "don't forget"
        elif cue and stance is not Stance.FORBIDS:
            stance = cue
        elif not cue and token not in _DETERMINERS and uninflected(token) not in _FRAMING:
            stance = None
    return tuple(found)
