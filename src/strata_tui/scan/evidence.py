"""Weigh what the words around a value say about it."""

from enum import IntEnum
from itertools import pairwise

from strata_tui.documents.regex import regex
from strata_tui.scan import cues
from strata_tui.scan.layout import (
    LINK,
    REACH,
    SENTENCE_END,
    VALUE,
    Word,
    column_heading,
    introduction,
    is_linked,
    line_after,
    line_before,
    sentence_after,
    sentence_before,
    words_of,
)


class Strength(IntEnum):
    LABELLED = -2  # called a digest, an ID or a public key
    THING = -1  # follows a noun such as "request"
    NONE = 0
    HINT = 1  # the sentence is about credentials
    MENTION = 2  # it has a credential for a subject or an object
    NAMED = 3  # it says that this value is one


_CLAUSE_END = regex(r"[,;:=|\"]")
_SUBJECT = regex(r"\W*[(—–-] ?[A-Z][a-z]++ ")
_PROSE = regex(r"[ -]{1,3}+[A-Za-z]++ [A-Za-z]")
_SUBJECT_BEFORE = regex(r"\W*+[A-Z][a-z]++ (?:an?|the) .*(?:: |\(|[—–-] )`?$|.* \w++ \w++ \(`?$")
# What is created, retried or failed is a record; a credential is leaked, revoked or used.
_DOES_SOMETHING = regex(
    r"`? (?:was |is |has been )?"
    r"(?!leak|revok|rotat|us|expir|unlock|authentic|past|generat)[a-z]{3,}ed "
)
_APPOSITION = regex(
    r"""["'`*)\],;]*+\s*+(?:(?:is|was|as|est|comme|c['’]est|pour|for) |[(#—–←]|//|<-|- )"""
    r"|[^#]{1,30} # "
)
_CERTAIN_SLOT = regex(r"""(?: -k |(?i:login|authenticate)\((?:[^()]{1,60}, ?)["'])$""")
# Places that often hold a credential: some short flags, and the argument after an account's ID.
_LIKELY_SLOT = regex(
    r"""(?:(?:^| )-[kKpPwaut] ["']?|\( ?["'](?=[\w-]*\d|[\w.]++@)[\w.@-]{6,80}+["'], ?["']"""
    r"""|(?i:sign|verify|hmac|crypt|auth|login|cipher|encode|decode)\w{0,20}+"""
    r"""\((?:[^()]{1,60}, ?)?b?["'])$"""
)
# Any other flag, a custom header, the first argument of a constructor, a variable, or the
# end of a pair.
_POSSIBLE_SLOT = regex(
    r"""(?:(?:^| )-[a-zA-Z] |\b[Xx]-[\w-]{1,40}+: ?|\b[A-Z]\w{1,30}+(?:\.\w{1,20}+)?\("""
    r"""|\w:|\w / |[A-Z]{3}=)["']?$"""
)
_PUBLIC_KEY_FIELD = regex(r'(?:"[xyn]": ?"|v=DKIM1.*; ?p=)$')
_PLAIN_FIELDS = frozenset({"value", "default", "string", "val", "data", "current", "new", "old"})
# These carry on from the sentence before: "Use …", "The new one is …".
_STAND_INS = frozenset({"it", "one", "use", "try", "new", "here", "voici", "nouveau", "nouvelle"})
_LONGEST_LABEL = 4


def weigh(text: str, start: int, end: int) -> Strength:
    """The nearest word that bears on ``text[start:end]`` decides."""
    words = sentence_before(text, start)
    if (heading := column_heading(text, start)) and (said := read(words_of(heading + ":"))):
        return said
    said = read(words)
    if said >= 0 and (slot := _read_slot(line_before(text, start)[-100:])):
        said = slot if slot < 0 else max(said, slot)
    if said in (Strength.LABELLED, Strength.NAMED):
        return said
    after = _read_after(sentence_after(text, end))
    if said == Strength.THING:
        return after if after == Strength.NAMED and " # " in line_after(text, end) else said
    if after < 0:
        return after
    if words and words[-1].text in cues.PLACES:
        after = min(after, Strength.HINT)
    earlier = _read_earlier(text, start, words)
    if not words and _PROSE.match(text, end):
        earlier = min(earlier, Strength.HINT)  # the value opens a statement of its own
    return earlier if earlier < 0 and not said and not after else max(said, after, earlier)


def is_about_a_change(text: str, start: int) -> bool:
    words = sentence_before(text, start) or words_of(introduction(text, start))
    if any(word.text in cues.CHANGES for word in words):
        return True
    return bool(_SUBJECT_BEFORE.match(line_before(text, start))) and not _is_credential(
        words, len(words) - 1
    )


def read(words: list[Word]) -> Strength:
    """What words say of a value that comes straight after them."""
    if not words:
        return Strength.NONE
    linked = is_linked(words)
    last = len(words) - 1
    while last and words[last].text in cues.COPULAS:
        last -= 1
    found = Strength.NONE
    for index in reversed(range(len(words))):
        word = words[index].text
        if _is_credential(words, index):
            said = _credential(words, index, linked)
            if said < 0:
                return min(found, said) if found < Strength.MENTION else found
            if word != "secret" and _is_only_described(words[max(index - 7, 0) : index]):
                return Strength.LABELLED
            if found == Strength.THING and _ends_in_one_name(words[index:]):
                return Strength.HINT
            if found < 0:
                # In "the key for the billing account: …", the account only says which key.
                return (
                    said
                    if said == Strength.NAMED and linked and _is_qualified(words, index)
                    else found
                )
            if said == Strength.NAMED:
                return said
            found = max(found, said)
        elif word in cues.LABELS:
            if index == last or (not linked and found <= 0 and not _has_own_value(words[index:])):
                return Strength.LABELLED
            if found < Strength.NAMED and linked and not _has_own_value(words[index:]):
                found = Strength.LABELLED
        elif word in cues.THINGS and index == last and _stands_alone(words, index, linked):
            found = Strength.THING
        elif (word in cues.HINTS or word.endswith("admin")) and found >= 0:
            found = max(found, _signing_in(words, index))
    return Strength.HINT if not found and words[-1].text in cues.MEANS else found


def _has_own_value(words: list[Word]) -> bool:
    return any(word.text == VALUE or LINK.search(word.gap) for word in words[:-1])


def _stands_alone(words: list[Word], index: int, linked: bool) -> bool:
    """Not the end of an aside in brackets, nor of a brand such as "RunPod"."""
    if words[index].text == "client" and "(" in words[index].gap:
        return False  # a client is made from a key, not from an ID
    return ")" not in words[index].gap and (linked or not index or bool(words[index - 1].gap))


def _read_slot(before: str) -> Strength:
    if _PUBLIC_KEY_FIELD.search(before):
        return Strength.LABELLED
    if _CERTAIN_SLOT.search(before):
        return Strength.NAMED
    if _LIKELY_SLOT.search(before):
        return Strength.MENTION
    return Strength.HINT if _POSSIBLE_SLOT.search(before) else Strength.NONE


def says_nothing(words: list[Word]) -> bool:
    """Whether a line leaves it to the one above to say what its value is."""
    return all(word.text in _PLAIN_FIELDS or word.text == VALUE for word in words)


def _is_credential(words: list[Word], index: int) -> bool:
    word = words[index].text
    if word in cues.GRANTED:
        around = (words[index - 1 : index], words[index + 2 : index + 3])
        return any(w.text in cues.GRANTS or w.text == "accès" for near in around for w in near)
    if word in cues.CREDENTIALS or (word.endswith("code") and word[:-4] in cues.GRANTS):
        return True
    return word.endswith(cues.CREDENTIAL_ENDINGS) and word not in cues.NOT_CREDENTIALS


def _credential(words: list[Word], index: int, linked: bool) -> Strength:
    word, gap = words[index]
    previous = words[index - 1] if index and len(words[index - 1].gap) < 2 else Word("", "")
    rest = words[index + 1 :]
    if previous.text in cues.HARMLESS_KINDS and _is_harmless(previous.text, word):
        return Strength.LABELLED
    if word in cues.FRENCH_CREDENTIALS and any(w.text in cues.HARMLESS_KINDS for w in rest[:2]):
        return Strength.LABELLED
    if word in cues.KEYS and previous.text == "primary":
        return Strength.HINT
    if not rest:
        # Maps and caches have keys too.
        return Strength.MENTION if word == "key" and not index and linked else Strength.NAMED
    following = rest[0].text
    if following in cues.ABOUT and gap == " ":
        return Strength.HINT
    is_head = word in cues.FRENCH_CREDENTIALS or following in cues.AFTER_A_HEAD or len(gap) > 1
    if _ends_in_one_name(words[index:]):
        return Strength.NAMED if following in cues.AFTER_A_HEAD else Strength.MENTION
    if not is_head and not following.endswith("ed"):
        # In "token refresh", the credential only modifies another noun.
        return Strength.HINT if rest[-1].text in cues.PLACES else Strength.MENTION
    if not linked and rest[-1].text in cues.PLACES:
        return Strength.HINT
    if not linked and any(other.text == VALUE for other in rest[:-1]):
        return Strength.MENTION if word.endswith("s") else Strength.HINT  # one noun, one value
    if not is_head and len(rest) > 2 * _LONGEST_LABEL:
        return Strength.MENTION
    if not linked and len(rest) > 2 and rest[-2].text in ("by", "in", "par", "dans"):
        return Strength.MENTION
    is_near = len(rest) <= _LONGEST_LABEL or rest[-1].text in cues.MEANS | {"to"}
    is_near = is_near or following in cues.RELATIVES
    return Strength.NAMED if linked or is_near else Strength.MENTION


def _ends_in_one_name(words: list[Word]) -> bool:
    """As in "TOKEN_FOR_CI" and "tokens.staging"."""
    return all(word.gap in ("_", ".", "") for word in words[:-1])


def _is_only_described(before: list[Word]) -> bool:
    """Whether these lead to a credential as "the fingerprint of the" does."""
    while any(word.text == VALUE or _CLAUSE_END.search(word.gap) for word in before):
        before = before[1:]
    if any(
        word.text == "public" or (word.text in cues.LABELS and "(" in word.gap) for word in before
    ):
        return not any(word.text in ("private", "secret", "and") for word in before)
    return any(
        a.text in cues.RECORDS and b.text in ("of", "de", "du", "for") for a, b in pairwise(before)
    )


def _is_harmless(kind: str, noun: str) -> bool:
    if kind == "verify":
        return noun == "key"
    if kind in ("test", "project", "storage", "redis", "item"):
        return noun == "seed"
    return noun not in cues.PASSWORDS and not noun.startswith("secret")


def _is_qualified(words: list[Word], index: int) -> bool:
    """Whether the words after a credential only say which one it is."""
    if words[index].text in cues.FRENCH_CREDENTIALS or words[index].gap.strip() in ("(", ","):
        return words[-1].text not in cues.LABELS
    following = words[index + 1].text
    return (
        following in ("for", "of", "on", "to", "from", "used", "de", "du", "pour")
        and words[-1].text not in cues.LABELS
    )


def _signing_in(words: list[Word], index: int) -> Strength:
    """How surely the value is what a command or a sentence logs in with."""
    word, gap = words[index]
    if _is_only_described(words[max(index - 7, 0) : index]):
        return Strength.NONE
    if index == len(words) - 1 and "=" in gap and word not in cues.SIGNING_IN:
        return Strength.MENTION
    if word not in cues.SIGNING_IN or words[-1].text in cues.PLACES:
        return Strength.HINT
    if index == len(words) - 1:
        is_argument = "(" not in gap and word not in cues.ALSO_ORDINARY
    else:
        follows_a_flag = word in ("login", "auth") and "-" in words[-2].gap[1:]
        is_argument = follows_a_flag or words[-1].text in ("with", "using", "avec")
    if is_argument:
        return Strength.NAMED
    return Strength.HINT if word in cues.ALSO_ORDINARY else Strength.MENTION


def _read_after(rest: str) -> Strength:
    if _DOES_SOMETHING.match(rest):
        return Strength.NONE
    words = words_of(rest)
    # A commit's subject follows its name in the same way.
    is_apposed = bool(_APPOSITION.match(rest)) and not _SUBJECT.match(rest)
    for index, word in enumerate(words):
        is_apposed = is_apposed and not (
            index and (word.text in cues.PLACES or ")" in words[index - 1].gap)
        )
        is_near = is_apposed and index <= _LONGEST_LABEL + 1
        if _is_credential(words, index):
            said = _credential(words[: index + 2], index, linked=True)
            if said < 0:
                return said if is_near else Strength.NONE
            if words[index + 1 : index + 2] and words[index + 1].text in cues.LABELS:
                continue
            if any(w.text in cues.CHANGES for w in words):
                return Strength.HINT
            return said if is_near else min(said, Strength.MENTION)
        if word.text in cues.LABELS and is_near:
            return Strength.LABELLED
    return Strength.HINT if any(w.text in cues.SIGNING_IN for w in words) else Strength.NONE


def _read_earlier(text: str, start: int, words: list[Word]) -> Strength:
    """The sentence before, or the line that introduces this one."""
    *earlier, _ = SENTENCE_END.split(line_before(text, start))
    lead = words_of((earlier[-1] if earlier else introduction(text, start))[-REACH:] + ":")
    said = read(lead)
    if said == Strength.HINT and earlier and any(w.text in cues.CREDENTIALS for w in lead):
        said = Strength.MENTION
    if says_nothing(words):
        return said
    if said < 0:
        return Strength.NONE
    is_item = is_linked(words) or any(word.text in _STAND_INS for word in words)
    if is_item and len(words) <= _LONGEST_LABEL + 2:
        return said
    return min(said, Strength.MENTION if len(words) <= 2 else Strength.HINT)
