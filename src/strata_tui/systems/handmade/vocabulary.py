"""The words by which a log of dead ends labels its fields. No two logs agree on them."""

from __future__ import annotations

from strata_tui.documents.fields import Labels
from strata_tui.documents.regex import regex
from strata_tui.documents.text import fold
from strata_tui.systems.graveyard import DEAD_END_SPELLINGS

_MORE = r"(?: \w+){0,6}"
# Each is matched against a whole folded label, in this order.
_PATTERNS = {
    "retry_when": rf"(?:do not|don t|never) (?:retry|repeat|revisit|reopen){_MORE}"
    r"|(?:retry|revisit|reopen|reconsider)"
    rf"(?: (?:only|if|when|unless|condition|criteri)\w*{_MORE})?"
    rf"|when to (?:try|retry|revisit|reconsider){_MORE}|what would{_MORE}|no repetir"
    r"|if it comes up again",
    "instead": rf"(?:\w+ ){{0,4}}instead|alternativ[ea]s?(?: that{_MORE})?"
    r"|what (?:\w+ )?work(?:s|ed)|what replace[sd] \w+"
    r"|(?:the )?(?:fix|solution|workaround|resolution|replacement)(?: applied| used)?"
    r"|(?:correct|better|working|right|current|final) (?:approach|solution|fix|way)"
    r"|(?:replaced|superseded) (?:by|with)|solucion|正确做法|解决方案|替代方案",
    "why": rf"why(?: (?:it|this|that|they|these|we|did|does|was|is|as|not$|\w+ed)\b{_MORE})?"
    r"|(?:\w+ ){1,3}because|(?:failure|rejection)(?: reason| mode| cause)?|failed|(?:root )?cause"
    rf"|reasons?(?: (?:for|it|why){_MORE})?|what went wrong"
    rf"|(?:pourquoi|warum){_MORE}|(?:cause|raison|motif) d[eu]{_MORE}|echec|grund"
    r"|fallo|por que fallo|motivo|原因|失败原因",
    "result": r"(?:observed |actual |measured )?(?:result|outcome|symptom|problem|issue|error)s?"
    r"(?: vs .*)?|what happened|what (?:it|we) (?:showed|saw|found)"
    r"|observed|observation|resultado|resultat|现象|结果|问题",
    "lesson": r"(?:key )?(?:lesson|takeaway|learning|conclusion)s?(?: learned)?|what we learned"
    r"|结论|教训",
    "tried": r"(?:failed |rejected |attempted )?"
    r"(?:approach|attempt|idea|hypothesis|experiment|change|method|strategy|route|dead end)"
    r"(?:e?s)?(?: tried)?|(?:what )?(?:\w+ )?tried|what|intento|essai|方案|尝试",
    "status": r"status|state|verdict|statut|estado|状态",
    "date": r"(?:\w+ )?date|when|fecha|datum|日期",
    "context": r"goal|intent|motivation|background|contexto",
    "aside": r"evidence|files(?: \w+)?|time spent|closed by|references?|commits?"
    r"|(?:re ?opened|update)(?: \d+)*",
}
_COMPILED = {name: regex(pattern) for name, pattern in _PATTERNS.items()}

# A heading about the log, or about all of its entries, is not itself an entry.
ABOUT_THE_LOG = regex(
    r"(?:(?:table of )?contents|index|summary|overview|introduction|purpose|scope|legend|notes?"
    r"|(?:entry |log )?(?:format|template)\w*|rules?|usage|conventions?|conclusions?|references?"
    r"|see also|next steps?|open questions?|background|root cause"
    r"|(?:key |general )?(?:lesson|takeaway|pattern)s?(?: learned| recognition)?"
    r"|current \w+|(?:what|\w+ that) (?:\w+ )?work(?:s|ed)"
    r"|(?:add|adding|writing) (?:an? )?(?:new )?entr(?:y|ies))$"
    r"|how to (?:use|add|read|write|log)|why (?:these|they|all|this file)"
)
# Headings under these are samples or successes, however much they look like entries.
SHOWS_THE_FORMAT = regex(r"\b(?:format|template|example|how to|entry|entries)")
SAYS_WHAT_WORKS = regex(r"\b(?:work(?:s|ed)|current|next|open)\b")
FAILURE = regex(
    r"\b(?:tried|fail\w*|ruled out|abandon\w*|rejected|revert\w*|attempts?|approach\w*|retry\w*"
    r"|(?:did|does|do)(?: not|n t) (?:work|help|repeat)|echou\w*|echec|essay\w*)\b|不可用|失败|失敗"
)


class LooseLabels(Labels):
    """The graveyard's labels, and any that read like one."""

    def __init__(self) -> None:
        super().__init__(DEAD_END_SPELLINGS)

    def name_of(self, label: str) -> str | None:
        if name := super().name_of(label):
            return name
        words = fold(label.partition("(")[0])
        return next((name for name, known in _COMPILED.items() if known.fullmatch(words)), None)
