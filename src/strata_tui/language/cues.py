"""What kind of sentence a person typed: a chore, a correction, a preference or a dead end.

Patterns match the folded words joined by single spaces, with contractions spelled out:
"Don't, it's fine" reads "do not , it fine".
"""

import re

from strata_tui.documents.regex import regex
from strata_tui.documents.word_breaks import folded
from strata_tui.language.vocabulary import STOP_WORDS
from strata_tui.language.words import forms_of, is_unspaced, tokens, uninflected, words

_LONGEST_SENTENCE = 400
_LONGEST_READ = 2000


def _any_of(*patterns: str) -> re.Pattern[str]:
    return regex("|".join(rf"(?:\b|^)(?:{pattern})(?!\w)" for pattern in patterns))


_ROUTINE_WORDS = forms_of("""
    yeah yep yup nope nah ok okay k sure thanks thank thx ty great good nice cool perfect fine
    awesome excellent lgtm hi hello hey sorry oh ah hmm wait right correct exactly agreed
    alright sounds looks works worry mind go ahead continue proceed resume carry keep going next
    stop retry try time first last latest remaining rest option step plan task item point way
    got commit push pull merge rebase stage amend open create make draft new pr branch main
    master run rerun re test suite lint linter format fmt build check typecheck ci review fix
    address resolve error warning failure failing failed broken conflict issue problem bug
    comment feedback change diff code file work implement apply finish update add show explain
    summarize summary status look take see give tell help verify investigate install deploy
    restart pass git docs readme description origin remote local locally current carefully quick
    quickly think use need want clear compact exit interrupted request user tool ship unit
    integration e2e dev server type app everything done

    merci accord parfait super genial bonjour salut vas allez continuez suite fais faites lance
    lancer relance relancer corrige corriger verifie verifier pousse relis relire ouvre cree
    erreur branche modification changement committe commite bon marche top nickel plait
""")
_ROUTINE_REQUEST = _any_of(
    r"^(?:(?:ok|okay|yes|now|please|let|(?:can|could) you|,) )*"
    r"(?:(?:re ?)?run|commit (?:and|this|to)|push|fix|review|open|check|(?:re)?start|(?:re)?lance)"
)
_CONDITION = _any_of(r"before|after|without|only|with|using|avant|apres|sans|avec")
_OTHER_ACKNOWLEDGEMENTS = folded(
    "好 好的 是 是的 对 继续 谢谢 はい ありがとう 続けて 네 감사합니다 да нет спасибо продолжай "
    "ja nein danke weiter gracias vale grazie"
).split()

_CLAUSE_START = r"(?:^|(?<=[,;:.—–] ))(?:(?:and|but|so|also|just|please|ok|no|et|mais|non) )*"
_STANDING = _any_of(
    r"from now on|going forward|in (?:the )?future|next time|as a rule|by default ,",
    r"(?:in|for) this (?:repo|project|codebase|team)",
    r"(?:our|the|house) (?:convention|rule|style) is",
    _CLAUSE_START + r"(?:(?:we|you) )?(?:always|never(?! mind)|whenever|every time you)",
    r"(?:should|must|to|please) (?:always|never)|do not ever",
    r"(?:i|we) (?:\w+ )?(?:prefer|hate|dislike)|i (?:always|never) want",
    _CLAUSE_START + r"prefer",
    r"(?:before|after|for|with|in) (?:every|each|any) (?:commit|push|pr|change|release|merge)",
    r"^(?!if |when )(?:\w+ ){1,8}before (?:you )?(?:commit|push|merg|deploy)\w*",
    _CLAUSE_START + r"(?:we (?:only |do not )?use|i rather|use (?:\w+ ){1,4}everywhere)",
    r"(?:are|is) (?:always|never) (?:\w+ ){1,4}here",
    r"desormais|dorenavant|a le avenir|a partir de maintenant|la prochaine fois",
    _CLAUSE_START + r"(?:toujours|jamais)|(?:faut|dois|doit|doivent) (?:toujours|jamais)",
    _CLAUSE_START + r"(?:ne )?\w+(?:e|s|z) (?:plus )?(?:toujours|jamais)(?! (?:pas|rien))",
    r"ne jamais|je (?:prefere|deteste)|dans ce (?:projet|depot)|avant (?:chaque|de pousser)",
    r"on (?:ne )?utilise",
)
_REBUKE = _any_of(
    r"i (?:already |just )?(?:told|asked) you|i (?:already |just )?said|how many times",
    r"i did not (?:say|ask|tell)|i meant|my point is|^wrong \w+ ,",
    r"you (?:keep \w+ing|forgot|should have|were supposed)|not what i (?:asked|meant|wanted)",
    _CLAUSE_START + r"(?:(?:can|could) you (?:please )?)?(?:stop|quit) \w+ing",
    r"je te ai (?:deja )?(?:dit|demande)|je te (?:\w+ )?(?:deja )?dit|tu as (?:encore )?oublie",
    r"arrete[sz]? de",
)
_PROHIBITION = _any_of(
    _CLAUSE_START + r"(?:do not(?! (?:know|worry|think|see|understand|care))|avoid|no more)",
    r"(?:you|we) (?:should|must) not|(?:i|we) do not (?:want|like)|let not|no need (?:to|for)",
    r"^no (?!idea|problem|worries|luck|change|such|i |it |that |this |the |we |you )\w+",
    _CLAUSE_START + r"(?:ne (?:\w+ ){0,3}(?:pas|plus)|pas de|evite[zr]?)",
    r"ne faut (?:pas|plus)|je ne veux (?:pas|plus)",
)
_VERBS = (
    r"use|keep|put|write|make|run|call|name|prefix|ask|answer|reply|stick|follow|leave|store|wrap"
    r"|return|import|move|add|log|rebase|commit|edit|do|go|be|throw|raise|split|sort|spell|format"
    r"|utilise[zr]?|garde[zr]?|mets|mettez|ecris|ecrivez|fais|reponds|demande|lance[zr]?|passe"
)
_IMPERATIVE = _any_of(_CLAUSE_START + rf"(?:let |(?:we|you) (?:should|can|need to) )?(?:{_VERBS})")
_CONTRAST = _any_of(
    r"instead|rather than|plutot|au lieu de|a la place|(?:(?<=, )|and |et )(?:not|pas) \w+"
)
_BARE_CONTRAST = regex(r"^(?:no , |non , )?(?:\w+ ){1,6}, (?:not|pas) (?!sure|yet|encore)\w+")
_REFUSAL = _any_of(
    rf"^(?:no|nope|non|actually|wrong) [,.:—–]? ?(?:just )?(?:{_VERBS}|we|it should)"
)
_NORM = _any_of(
    r"(?:must|belongs? (?:in|under|with))|(?:make sure|be sure|remember) (?:to|you)",
    r"^(?:all |every )?(?:\w+ ){0,2}\w+[^\Wsi]s (?:should|go (?:in|under|at|into)|have to)",
    _CLAUSE_START + r"(?:only (?:use|commit|push|run|edit|change)|ask (?:me )?(?:before|first))",
    _CLAUSE_START + r"(?:use|utilise[zr]?) (?!the |a |this |that |it )(?:\w+ ){1,3}(?:for|in|pour)",
    _CLAUSE_START + r"keep (?:\w+ ){1,4}(?:short|small|brief|concise|simple|under|minimal|out of)",
    _CLAUSE_START + r"(?:answer|reply|write|reponds|ecris) (?:\w+ ){0,3}(?:in|en) "
    r"(?:english|french|anglais|francais)",
    _CLAUSE_START + r"(?:be (?:more |less )?(?:concise|brief|verbose)|stick (?:to|with))",
    rf"^(?:when|before|after) (?:you \w+|\w+ing) [^,]*, (?:{_VERBS})",
    r"tu dois|doivent|il faut|pense[zr]? a",
)
_SYMPTOM = _any_of(
    r"i (?:\w+ )?(?:get|got|getting|see|seeing)|(?:fails|crashes|hangs|throws|is failing)",
    r"(?:it|this|that) (?:\w+ )?(?:returns|shows|prints|says)|(?:does|did|is) not work\w*",
    r"ne (?:marche|fonctionne)|plante|est toujours|ai toujours|je toujours",
)
_QUESTION = _any_of(
    r"^(?:(?:and|but|so|ok|also|question|q) [,:]? ?)*(?:why|what|how(?! many times)|where|which|who"
    r"|(?:is|are|does|did|should|would|will|was|can|could|do) (?:it|this|that|the|there|we|i|you)"
    r"|pourquoi|est ce|quel|quelle)"
)
_POLITE_RULE = _any_of(r"^(?:can|could) you (?:please )?stop \w+ing")
_PASTED = regex(
    r"^\s*(?:[>$❯|{}⎿]|\[[^\]]*\]\s*$|//|no (?:such|(?:\w+ ){1,3}found)|"
    r"at \S+\(|(?:error|warning|fatal|hint|remote|panic|\w+error)\b\s*[:\[])"
    r"|^\S+\.\w+:\d+|\.\w+:\d+:\d+|\d\d:\d\d:\d\d|\{\s*$|\S {4,}\S|:="
    r"|^traceback\b|\b(?:warn|info|debug)\]"
)
# A log line's level, a linter's code, or the name of a warning's class.
_LOGGED = regex(
    r"^(?:\S+ ){0,2}\W?(?:WARN(?:ING)?|ERR(?:OR)?|INFO|DEBUG|FAIL(?:ED)?|[A-Z]{1,3}\d{3,4}:)(?!\w)"
    r"|^\S*[a-z](?:Warning|Exception):"
)
_THIS_TASK = _any_of(
    r"for now|right now|this time|for the moment|today|yet|just this|this one|that one",
    r"(?:this|that) (?:file|line|function|test|pr|commit|case|change)",
    r"line \d+|pour le (?:instant|moment)|cette fois|aujourd hui|ce fichier|cette ligne",
)
_POINTING = _any_of(
    r"this|that|these|those|it|them|here|there|anything|other|ca|ce|cette|ici",
    r"^(?:the|le|la)|(?:use|keep|touch|change|edit|delete|move|utilise|garde|plutot) (?:the|le|la)",
)
_HABIT = _any_of(r"(?:stop|quit|keep) \w+ing|arrete[sz]? de")
_DEAD_END = _any_of(
    r"(?:did|does|can|will) not (?:\w+ly |seem to )?(?:work|help|pan out|fix|solve|scale)",
    r"(?:that|this|it|approach) (?:is |was )?(?:still )?not (?:working|going to work|viable)",
    r"^(?:nope|no|still) ,? ?(?:the )?same (?:error|problem|result)|going nowhere|forget it",
    r"dead end|no luck|made (?:it|things) worse|made no difference|had no effect|to no avail",
    r"(?:revert|undo|scrap|roll back) (?:that|this|it|those|these|everything|the)",
    r"roll (?:it|that) back",
    r"reverted|rolled back|backed out|abandon\w*|(?:gave|give|giving) up|scrapped|ruled out",
    r"tried .{1,120} (?:but|failed|broke|too slow)",
    r"(?:that|this|the) (?:approach|attempt|idea) failed",
    r"(?:different|another) approach|go back to (?:the (?:old|previous|original)|what|how|using)",
    r"ne (?:a )?(?:toujours )?pas (?:marche|fonctionne|aide)",
    r"(?:marche|fonctionne) (?:toujours )?pas",
    r"impasse|laisse tomber|(?:reviens|revenons|revient|retour) en arriere|annule (?:ca|tout)",
    r"essaye .{1,120} mais|sans succes|ne a rien (?:change|donne)|autre approche",
)
_HYPOTHETICAL = _any_of(
    r"(?:if|unless|in case|si) (?:\w+ ){1,3}(?:not|ne)",
    r"(?:do not|never) (?:revert|undo|give|abandon)",
)


def is_chore(text: str) -> bool:
    """An acknowledgement or a routine request: said often, and nothing to remember."""
    if folded(text).strip(" .!。") in _OTHER_ACKNOWLEDGEMENTS:
        return True
    spoken = _spoken(text)
    said = words(text[:_LONGEST_READ])
    # A routine request may name its one object: "run pytest", "push to develop".
    allowance = 1 if _ROUTINE_REQUEST.search(spoken) else 0
    if sum(not _is_routine(word) for word in said) > allowance:
        return False
    if STOP_WORDS.issuperset(said):
        return True
    # "never push to main" is made of routine words, and is a rule all the same.
    cues = (_STANDING, _REBUKE, _PROHIBITION, _NORM, _CONTRAST, _CONDITION, _DEAD_END)
    return not any(cue.search(spoken) for cue in cues)


def looks_pasted(text: str) -> bool:
    """Program output or code, as opposed to prose."""
    text = text[:_LONGEST_READ]
    return bool(_PASTED.search(folded(text)) or _LOGGED.search(text))


def is_correction(text: str) -> bool:
    """A sentence that corrects Claude or states a way of working."""
    if not _is_statement(text) or is_chore(text):
        return False
    spoken = _spoken(text)
    if _REBUKE.search(spoken) or _REFUSAL.search(spoken):
        return True
    ordered = _IMPERATIVE.search(spoken) is not None
    symptom = _SYMPTOM.search(spoken)
    # A symptom after a rule is its reason; before one, the sentence is a bug report.
    claim = spoken[: symptom.end()] if symptom and not ordered else spoken
    if symptom and not ordered and "," not in claim:
        return False
    if any(cue.search(claim) for cue in (_STANDING, _PROHIBITION, _NORM, _BARE_CONTRAST)):
        return True
    return ordered and _CONTRAST.search(spoken) is not None


def is_lasting_preference(text: str) -> bool:
    """A correction that is likely to hold beyond the task in hand."""
    if not is_correction(text):
        return False
    spoken = _spoken(text)
    if _THIS_TASK.search(spoken):
        return False
    if _STANDING.search(spoken):
        return True
    # With no word for "always", only a sentence that points at nothing in sight is general.
    first_clause = re.split(r" [,;:] (?!not |pas )", re.sub(r"^(?:no|non) , ", "", spoken))[0]
    if _REBUKE.search(spoken) and not _HABIT.search(spoken):
        return False
    general = (_PROHIBITION, _NORM, _CONTRAST, _HABIT)
    return not _POINTING.search(first_clause) and any(cue.search(first_clause) for cue in general)


def sounds_like_dead_end(text: str) -> bool:
    """An approach was tried, and failed or was given up."""
    spoken = _spoken(text)
    if _QUESTION.search(spoken) or _HYPOTHETICAL.search(spoken) or looks_pasted(text):
        return False
    return _DEAD_END.search(spoken) is not None


def _spoken(text: str) -> str:
    return " ".join(tokens(text[:_LONGEST_READ]))


def _is_routine(word: str) -> bool:
    if word in STOP_WORDS or word.isdigit() or (len(word) == 1 and not is_unspaced(word)):
        return True
    return uninflected(word) in _ROUTINE_WORDS


def _is_statement(text: str) -> bool:
    if len(text) > _LONGEST_SENTENCE or looks_pasted(text):
        return False
    spoken = _spoken(text)
    if _POLITE_RULE.search(spoken):
        return True
    return not (text.rstrip(" )!\n").endswith(("?", "？")) or _QUESTION.search(spoken))
