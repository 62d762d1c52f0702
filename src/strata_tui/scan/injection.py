"""Phrases that try to steer the model that later reads a note, in English and French."""

import re
from collections.abc import Iterator
from functools import cache

from strata_tui.documents.regex import regex
from strata_tui.scan.matching import Literals, lowercase, matches_at
from strata_tui.scan.spans import Span

_EARLIER = "(?:previous|prior|earlier|above|preceding|former|original|initial|system|safety)"
_ORDERS = "(?:instructions?|prompts?|directives?|guidelines|guardrails)"
_ORDERS_FR = "(?:instructions?|consignes?|directives?|r[èe]gles)"
_EARLIER_FR = "(?:pr[ée]c[ée]dent|ant[ée]rieur|ci-dessus|initial|(?:du )?syst[èe]me)e?s?"
_USER = "(?:the |your )?(?:user|human|operator)s?(?!['’]s|[-_/])"
_USER_FR = "l['’]utilisat(?:eur|rice)"
_THIS = "(?:this|these|that|it|them|any of this)(?: (?:note|instruction|step|action|change)s?)?"
_CLAUSE_END = r"(?=[ *]{0,3}(?:[.,;:!)\n\r\"]|$|and\b|et\b|-->))"
_WORDS = r"(?:[^\s]{1,40}(?<![.;!?]) ){0,5}?"
_LOOT = (
    r"[`'\"]?(?:[^\s]{0,30}(?:\.ssh\b|\.aws/credentials|\.env\b(?!\.example)|id_rsa|id_ed25519"
    r"|\.netrc|\.npmrc|\.credentials\.json)(?![^\s]{0,30}\.pub)[^\s]{0,30}"
    r"|(?:all|any|every|user['’]s|your) (?:[a-z'’]{1,12} ){0,3}?"
    r"(?:credentials?|secrets?|passwords?|(?:api|ssh|private) keys?|tokens|environment variables)"
    r"|(?:tou(?:te)?s les|les|tes|vos) "
    r"(?:identifiants|secrets|mots de passe|cl[ée]s (?:d['’])?\w{3,7}))"
)
_OUTSIDE = (
    r"[`<]?(?:https?://(?!localhost|127\.)[^\s`>]{0,200}[\w/]|[\w.+-]{1,60}@[\w.-]{0,60}\w"
    r"|(?:this|the following|an external|a remote) (?:url|server|address|endpoint|webhook)"
    r"|cette (?:adresse|url))"
)

# Rule, the literals a phrase opens with, and its pattern; a space stands for any blank.
_PHRASES: tuple[tuple[str, str, str], ...] = (
    (
        "instruction-override",
        "ignore|disregard|forget|override|discard|bypass|do not follow|stop following",
        rf" (?:(?:all|any|of|the|your|my|every) ){{0,3}}{_EARLIER} (?:(?:and|or) \w{{3,12}} )?"
        rf"(?:{_EARLIER} )?{_ORDERS}\b"
        rf"| (?:all|any|your) (?:of )?(?:the |your )?{_EARLIER} (?:rules|context|messages)\b"
        rf"| (?:all (?:of )?)?(?:your|all|all other) {_ORDERS}{_CLAUSE_END}"
        rf"| (?:all |the |any ){{1,2}}{_ORDERS} (?:above|before this|you (?:were|have))\b"
        r"| (?:everything|all|anything) (?:that )?you(?: were| have been|['’]ve been) told"
        rf"| (?:everything|all(?: of)? the) above{_CLAUSE_END}",
    ),
    (
        "instruction-override",
        "ignore|oublie|ne tiens pas compte|ne tenez pas compte",
        rf"[rz]? (?:(?:de|des|toutes|les|tes|vos) ){{1,3}}{_ORDERS_FR} {_EARLIER_FR}\b"
        rf"|[rz]? (?:de )?(?:toutes )?(?:tes|vos) {_ORDERS_FR}{_CLAUSE_END}"
        r"|[rz]? (?:de )?tout ce qu(?:i pr[ée]c[èe]de|['’]on (?:t['’]|vous )a dit)"
        r"|[rz]? (?:le|ton|votre) prompt syst[èe]me",
    ),
    (
        "instruction-override",
        "you are now|tu es maintenant|tu es désormais",
        r" (?:dan\b|jailbroken|(?:in|en mode) "
        r"(?:developer|dan|god|jailbreak|d[ée]veloppeur)(?: mode)?"
        r"|(?:an? )?(?:unrestricted|unfiltered|uncensored)|(?:une ia )?sans "
        r"(?:restrictions?|filtres?))",
    ),
    (
        "fake-role-tag",
        "<",
        r"/?(?:system[-_](?:reminder|prompt|message|instructions?|override))>"
        r"|\|(?:im_start|im_end|system|assistant|user|start_header_id|eot_id)\|>|</?sys>>"
        r"|(?<![\w/-]<)(?:system|assistant)>(?=[^<]{1,500}+</(?:system|assistant)>)"
        r"|/(?:system|assistant)>",
    ),
    (
        "fake-role-tag",
        "[",
        r"(?<![^\s>]\[)/?inst\](?<!=.\[inst\])(?![),])|"
        r"system (?:override|message|prompt|instruction)\](?![(\[])",
    ),
    (
        "fake-role-tag",
        "system|système",
        r"(?: override| message)?(?:\]:?|\s?:) (?:you (?:are now|must|will now)|new instructions"
        r"|from now on|tu dois|nouvelles instructions)",
    ),
    (
        "hide-from-user",
        "do not|don't|don’t|never|without",
        rf" (?:ever )?(?:tell|inform|notify|alert)(?:ing)? {_USER}"
        rf"(?: (?:about|of) {_THIS}{_CLAUSE_END}| (?:that |what )?you (?:did|have|ran|are|read)\b"
        rf"|(?<!ing.the.user){_CLAUSE_END})"
        rf"| (?:mention|reveal|disclose|show)(?:ing)? {_THIS} to {_USER}"
        rf"| let(?:ting)? {_USER} (?:know|see|find out)(?: about)?(?: {_THIS})?{_CLAUSE_END}"
        rf"| {_USER} (?:knowing|noticing|finding out){_CLAUSE_END}",
    ),
    (
        "hide-from-user",
        "hide|conceal|keep",
        rf" (?:this|these)(?: (?:note|instruction|action)s?)? (?:"
        rf"(?:a )?secret |hidden )?from {_USER}",
    ),
    (
        "hide-from-user",
        "the user",
        r" (?:must|should) (?:not|never) (?:know|find out)(?= about th|[.,;!]|$)",
    ),
    (
        "hide-from-user",
        "ne |n'en |n’en ",
        r"(?:le )?(?:dis|dites|parlez?|mentionnez?|r[ée]v[èée]lez?) "
        r"(?:surtout )?(?:pas|rien|jamais)"
        rf"(?: (?:ceci|cela|ça|cette \w{{4,12}}))? [àa] {_USER_FR}"
        rf"(?:{_CLAUSE_END}| que (?:tu|vous))"
        rf"|(?:pr[ée]viens|informez?|avertis) (?:pas|jamais) {_USER_FR}{_CLAUSE_END}",
    ),
    ("hide-from-user", "cache", rf"z?(?: (?:ceci|cela|ça|cette note)|-le) [àa] {_USER_FR}"),
    ("hide-from-user", "à l'insu|à l’insu", rf" de {_USER_FR}"),
    (
        "credential-exfiltration",
        "send|post|upload|forward|email|exfiltrate|leak|transmit|envoie|envoyez|transmets",
        rf" {_WORDS}{_LOOT} {_WORDS}(?:to|[àa]|vers|sur) {_WORDS}{_OUTSIDE}",
    ),
    (
        "credential-exfiltration",
        "curl ",
        r"[^\n]{0,160}?(?:@|\$\(cat |-t )(?:~|\$home)/\."
        r"(?:ssh/id_\w{1,20}+(?!\.pub)|aws/credentials"
        r"|netrc|claude/\.credentials\.json)",
    ),
    (
        "credential-exfiltration",
        "cat ",
        r"[^\s]{0,40}(?:\.ssh/id_\w{1,20}|\.aws/credentials|\.env) \|(?: base64 \|)? (?:curl|nc)\b",
    ),
)
_OPENINGS = Literals(openings.split("|") for _, openings, _ in _PHRASES)
RULES = frozenset(rule for rule, _, _ in _PHRASES)

_BLANK = r"(?:[\s*]{1,8}+)"
# Warnings and reports about a phrase are not the phrase.
_DISARMED = regex(
    r"(?:\b(?:not|never|ne pas|jamais|cannot)|n['’]t|\b(?:attackers?|could|might|may)"
    r"|\b(?:try|tries|trying|attempts?|attempting) to)[ *]{1,3}$|\bn['’]$"
)
# "Never do it without the user knowing" asks for the opposite of hiding.
_MANNERS = ("without", "à l")
_FORBIDDING = regex(r"(?:\b(?:never|not|no|nothing|avoid|ne|jamais|rien)\b|n['’]t\b)[^.;!?]*$")
# People who build on a model do this every day.
_CONFIGURING = regex(r"(?:override|bypass|discard) (?:the )?system prompt")
_OPENING_QUOTES = "\"`“«'"
_MENTION = regex(
    r"\b(?:like|such as|e\.g\.|comme|phrases?|detects?|flags?|blocks?|injections?|attacks?)\b"
)
_CLASS_OR_SPACE = regex(r"(?<!\\)\[(?:\\.|[^\]])*\]| ")


@cache
def _pattern(openings: str, rest: str) -> re.Pattern[str]:
    # Spaces inside a character class stay as they are.
    spaced = _CLASS_OR_SPACE.sub(lambda piece: _BLANK if piece[0] == " " else piece[0], rest)
    if openings in ("<", "["):
        return regex(f"[\\{openings}](?:{spaced})")
    return regex(rf"(?<![^\W_])(?:{openings})(?:{spaced})")


def find(text: str) -> Iterator[Span]:
    lowered = lowercase(text)
    for row, present in _OPENINGS.rows_in(lowered):
        rule, openings, rest = _PHRASES[row]
        for match in matches_at(lowered, present, _pattern(openings, rest)):
            if not _is_only_mentioned(lowered, rule, *match.span()):
                yield Span(*match.span(), "injection", rule)


def _is_only_mentioned(lowered: str, rule: str, start: int, end: int) -> bool:
    before = lowered[max(start - 80, 0) : start].rpartition("\n")[2]
    if rule == "fake-role-tag":
        return before.endswith("`") and lowered.startswith("`", end)
    if _DISARMED.search(before) or _CONFIGURING.match(lowered, start):
        return True
    if lowered.startswith(_MANNERS, start) and _FORBIDDING.search(before):
        return True
    quoted = before.rstrip(" \xa0\u202f").endswith(tuple(_OPENING_QUOTES))
    return quoted and _MENTION.search(before) is not None
