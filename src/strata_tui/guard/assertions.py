"""The assertions and skips in a test file, read from its tokens so that layout does not count."""

import re

from strata_tui.documents.regex import regex

_STRINGS = (
    r'''"""[\s\S]*?(?:"""|\Z)|\'\'\'[\s\S]*?(?:\'\'\'|\Z)|`[^`]*`'''
    r"""|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
)
_REST = rf"{_STRINGS}|\w+|\\\n|\n|:=|[=!<>]=+|\S"
_WITH_HASHES = regex(rf"#.*|({_REST})")
_WITH_SLASHES = regex(rf"//.*|/\*[\s\S]*?(?:\*/|\Z)|({_REST})")
_HASH_COMMENTS = (".py", ".rb", ".sh", ".bash", ".bats", ".pl", ".t", ".ex", ".exs", ".r")
_GO_FAILURES = ("Error", "Errorf", "Fatal", "Fatalf", "Fail", "FailNow")
_GO_TESTERS = ("t", "b", "tb")
# How many values testify's checks take after `t`. Any further argument words the failure.
_OF_ONE = ("Error", "Nil", "True", "False", "Empty", "Zero", "FileExists", "DirExists", "Panics")
_OF_TWO = ("Equal", "Contains", "Len", "Greater", "Less", "GreaterOrEqual", "LessOrEqual", "Regexp")
_OF_TWO_ERRORS = ("ErrorIs", "ErrorAs", "ErrorContains", "EqualError")
_VALUES_TAKEN = dict.fromkeys(_OF_ONE, 1) | dict.fromkeys((*_OF_TWO, *_OF_TWO_ERRORS), 2)
_DEFINING = ("def", "func", "fn", "function", "class", "void", "fun")
_RUNNERS = ("it", "test", "describe", "context", "suite")
_SKIPS = {"skip", "skipif", "skipIf", "skipUnless", "xfail", "expectedFailure", "importorskip"}
_SKIPS |= {"todo", "fixme", "failing", "only"}
_SKIP_OWNERS = ("mark", "pytest", "unittest", "this", "concurrent", *_RUNNERS)
_GOES_ON = {".", "&", "|", "+", "=", "==", ":=", "!="}
_NESTING = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)
_LONGEST_STATEMENT = 5_000


class ParsedTests:
    """`assertions` has each one's essence and its text. `skips` has the test that each is for."""

    def __init__(self, text: str, path: str) -> None:
        pattern = _WITH_HASHES if path.lower().endswith(_HASH_COMMENTS) else _WITH_SLASHES
        self._text = text
        self._found: list[re.Match[str]] = [
            found for found in pattern.finditer(text) if found[1] and found[1] != "\\\n"
        ]
        # The padding lets every rule look around without counting.
        self._tokens = [*(found[1] for found in self._found), *["\n"] * 5]
        self.assertions: list[tuple[str, str]] = []
        self.skips: list[tuple[str, str]] = []
        self.names: set[str] = set()
        self._read()

    def _read(self) -> None:
        tokens, current, covered = self._tokens, "", 0
        decorators: list[str] = []
        # For each open brace, where the statement that opened it began.
        blocks: list[tuple[int, int]] = []
        start = line = 0
        for at, token in enumerate(tokens[:-5]):
            if token == "\n":
                line = at + 1
                start = start if tokens[at - 1] in _GOES_ON else line
            elif token == "{":
                blocks.append((start, at))
            elif token == "}" and blocks:
                start = blocks.pop()[0]
            elif name := self._name_at(at):
                self.names.add(current := name)
                self.skips += [(name, text) for text in decorators]
                decorators = []
            if self._is_skip(at):
                text = self._line_of(at)
                if tokens[line] in ("@", "#"):
                    decorators.append(text)
                else:
                    self.skips.append((self._skipped_by(at, line, current), text))
            elif at >= covered and (end := self._end_of_assertion(at)):
                first, covered = at, end
                if token in _GO_TESTERS and blocks and tokens[blocks[-1][0]] == "if":
                    # What Go checks is the condition. The call only words the failure.
                    first, end = blocks[-1]
                self._add(max(first, end - _LONGEST_STATEMENT), end)
        self.skips += [("", text) for text in decorators]

    def _name_at(self, at: int) -> str:
        """The name of a test, or of another function, that is defined here."""
        token, following = self._tokens[at], self._tokens[at + 1]
        if token in _DEFINING and following.isidentifier():
            return following
        return self._title_after(at) if token.lstrip("xf") in _RUNNERS else ""

    def _title_after(self, at: int) -> str:
        near = [token for token in self._tokens[at + 1 : at + 6] if token != "\n"]
        near = near[2:] if near[:1] == ["."] else near
        title = next((token for token in near[:2] if token != "("), " ")
        return title[1:-1] if title[0] in "\"'`" else ""

    def _is_skip(self, at: int) -> bool:
        tokens, token = self._tokens, self._tokens[at]
        if tokens[at - 1] == ".":
            owner = tokens[at - 2]
            is_go = token in ("Skip", "Skipf", "SkipNow") and owner in (*_GO_TESTERS, ")")
            return is_go or token == "skipTest" or (token in _SKIPS and owner in _SKIP_OWNERS)
        if tokens[at - 1] == "@":
            return token in _SKIPS or token in ("Disabled", "Ignore")
        if token == "ignore":
            return tokens[at - 2] + tokens[at - 1] == "#["
        is_marked = token[0] in "xf" and token[1:] in _RUNNERS
        return is_marked and bool(self._title_after(at))

    def _skipped_by(self, at: int, line: int, current: str) -> str:
        """No name stands for the whole file: `.only` skips every other test."""
        token = self._tokens[at]
        is_focus = token == "only" or (token[0] == "f" and token[1:] in _RUNNERS)
        return "" if is_focus or self._tokens[line] == "pytestmark" else current

    def _end_of_assertion(self, at: int) -> int:
        """Where an assertion that starts here ends. 0 if none does."""
        tokens, token = self._tokens, self._tokens[at]
        before, after = tokens[at - 1], tokens[at + 1]
        lower = token.lower()
        if before in _DEFINING:
            return 0
        if lower.startswith(("want", "expected")) and after in ("=", ":=", ":"):
            return self._end(at, stops_at_comma=before in (",", "{", "(") or after == ":")
        if token in _GO_TESTERS:
            is_one = after == "." and tokens[at + 2] in _GO_FAILURES
        elif token == "assert":
            is_one = after in ("(", ".") or before in ("\n", ":", ";", "{")
        elif lower.startswith(("assert", "expect_", "refute")) or token in ("expect", "Expect"):
            is_one = after in ("(", ".", "!") or (before == "\n" and "_" in token and after != "=")
        elif token in ("require", "should"):
            is_one = after == "." and (token == "should" or tokens[at + 2][0].isupper())
        else:
            is_one = token in ("raises", "warns") and tokens[at - 2] == "pytest"
        return self._end(at) if is_one else 0

    def _end(self, start: int, stops_at_comma: bool = False) -> int:
        tokens, depth = self._tokens, 0
        last = min(start + _LONGEST_STATEMENT, len(self._found))
        for at in range(start, last):
            token = tokens[at]
            depth += _NESTING.get(token, 0)
            ends_line = token == "\n" and tokens[at - 1] not in _GOES_ON and tokens[at + 1] != "."
            is_over = ends_line or token == ";" or (stops_at_comma and token == ",")
            if depth < 0 or (depth == 0 and is_over):
                return at
        return last

    def _add(self, start: int, end: int) -> None:
        """Formatters change quotes, commas, line breaks and the brackets around an expression."""
        checked = _without_message(self._tokens[start:end])
        kept = (token for token in checked if token not in ("\n", ",", "(", ")"))
        essence = " ".join(f'"{t[1:-1]}"' if t[0] in "'\"" else t for t in kept)
        text = self._text[self._found[start].start() : self._found[end - 1].end()]
        self.assertions.append((essence, text))

    def _line_of(self, at: int) -> str:
        place = self._found[at].start()
        before, after = self._text[max(place - 80, 0) : place], self._text[place : place + 120]
        return before.rpartition("\n")[2] + after.partition("\n")[0]


def _without_message(tokens: list[str]) -> list[str]:
    """An assertion up to the text that it prints on failure, where its form tells which that is."""
    if tokens[0] in ("assert", "require") and tokens[1:2] == ["."] and tokens[4:5] == ["t"]:
        values = _VALUES_TAKEN.get(tokens[2].removeprefix("Not").removeprefix("No"))
        level, commas = 1, values or len(tokens)
    elif tokens[0] == "assert":
        level, commas = 0, 0
    else:
        return tokens
    depth = 0
    for at, token in enumerate(tokens):
        depth += _NESTING.get(token, 0)
        if token == "," and depth == level and (commas := commas - 1) < 0:
            return tokens[:at]
    return tokens
