"""The simple commands in a command line, split as a shell would. Standard library only."""

import re

Command = list[str]

_DEEPEST = 20
_TOKEN = re.compile(
    r"""(?P<blank>[ \t\r]+)|(?P<redirect><<<|<<-?|&>>?|[<>]&|>[>|]?(?!\()|<>?(?!\())"""
    r"""|(?P<open>\$\(|[<>]?\()|(?P<end>[\n;&|)`])|(?P<quote>\$?['"])|(?P<escape>\\.?)"""
    r"""|(?P<text>[^ \t\r\n;&|()<>`'"\\$]+|\$)""",
    re.DOTALL,
)
_CLOSED_AT_ONCE = re.compile(r"[ \t]*\)")
_PLAIN_SUM = re.compile(r"\([^()`\n]*\)\)")
_SUBSTITUTION = re.compile(r"\\.|\$\(|`", re.DOTALL)
KEYWORDS = frozenset(("!", "{", "if", "then", "elif", "else", "while", "until", "do"))
# Programs that run the rest of their line, each with those of its options that take a value.
_WRAPPERS = {
    "sudo": "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir",
    "doas": "-u -C",
    "env": "-u -C --unset --chdir",
    "time": "-f -o --format --output",
    "command": "",
    "nohup": "",
    "noglob": "",
    "setsid": "",
    "stdbuf": "-i -o -e",
    "exec": "-a",
    "nice": "-n --adjustment",
    "timeout": "-s -k --signal --kill-after",
    "xargs": "-a -d -E -I -L -n -P -s",
}
# With these options a wrapper only tells about the command.
_ONLY_ASKING = {"command": "vV", "sudo": "l"}
_SHELLS = ("sh", "bash", "zsh", "dash")


class SimpleCommand:
    """A command's words, and how it is joined to the rest of its line."""

    def __init__(self, within: "SimpleCommand | None" = None) -> None:
        self.words: Command = []
        # Each word as the shell sees it: double quotes stay, and literal text is a lone `'`.
        self.shapes: list[str] = []
        # Each operator, with any descriptor before it, and its target.
        self.redirects: list[tuple[str, str]] = []
        self.here_documents: list[str] = []
        self.piped_to: SimpleCommand | None = None
        # The command that takes this one's output, by a substitution.
        self.within = within
        # Whether it stands in a here-document that another shell runs.
        self.is_fed = False


def parse_commands(line: str, depth: int = 0) -> list[SimpleCommand]:
    """The commands in the order in which they start, those in substitutions too."""
    splitter = _Splitter(line)
    splitter.read("", depth)
    return splitter.commands


def split_commands(line: str) -> list[Command]:
    """Each command's words, without quotes and redirections."""
    return [command.words for command in parse_commands(line) if command.words]


def program_of(word: str) -> str:
    """A program's name without its folder."""
    return word.rpartition("/")[2]


def readings(command: Command, depth: int = 0) -> list[Command]:
    """The command as written, then what each wrapper or inner shell in it goes on to run."""
    found = unwrappings(command)
    if found and depth < 3 and (script := script_of(found[-1])):
        found += [each for inner in split_commands(script) for each in readings(inner, depth + 1)]
    return found


def unwrappings(command: Command) -> list[Command]:
    """The command as written, then without each keyword, assignment and wrapper in turn."""
    found = [command]
    while command and len(found) < _DEEPEST:
        at = 0
        while at < len(command) and (command[at] in KEYWORDS or is_assignment(command[at])):
            at += 1
        command = command[at:] if at else _wrapped_by(command)
        found.append(command)
    return [each for each in found if each]


def is_assignment(word: str) -> bool:
    name, sign, _ = word.partition("=")
    return bool(sign) and name.removesuffix("+").isidentifier()


def _wrapped_by(command: Command) -> Command:
    wrapper, at = program_of(command[0]), 1
    if wrapper not in _WRAPPERS:
        return []
    valued = _WRAPPERS[wrapper].split()
    while at < len(command) and (option := command[at]).startswith("-"):
        if wrapper == "env" and option in ("-S", "--split-string"):
            return " ".join(command[at + 1 : at + 2]).split() + command[at + 2 :]
        at += 2 if option in valued else 1
        # Short options can share a dash, up to the first that takes a value: `sudo -Eu bob`.
        for place, letter in enumerate("" if option.startswith("--") else option[1:], 2):
            if letter in _ONLY_ASKING.get(wrapper, ""):
                return []
            if f"-{letter}" in valued:
                at += place == len(option) > 2
                break
    # `env` takes names that a shell would not.
    while wrapper == "env" and at < len(command) and "=" in command[at]:
        at += 1
    return command[at + (wrapper == "timeout") :]


def script_of(command: Command) -> str:
    """What `eval` or `sh -c` is given to run."""
    if command[0] == "eval":
        return " ".join(command[1:])
    for at, word in enumerate(command[:-1]) if program_of(command[0]) in _SHELLS else ():
        if word.startswith("-") and not word.startswith("--") and word.endswith("c"):
            return next((rest for rest in command[at + 1 :] if not rest.startswith("-")), "")
    return ""


def runs_its_input(command: Command) -> bool:
    """Whether it is a shell with no script of its own, and not one that only checks syntax."""
    program, *rest = readings(command)[-1] if command else [""]
    options = [word for word in rest if word.startswith("-") and not word.startswith("--")]
    has_script = any(not word.startswith("-") and word != "pipefail" for word in rest)
    letters = "".join(options)
    is_shell = program_of(program) in _SHELLS
    return is_shell and "n" not in letters and (not has_script or "s" in letters)


def _opens_case(words: Command) -> bool:
    return words[-3:-2] == ["case"] and words[-1] == "in" and KEYWORDS.issuperset(words[:-3])


def _is_in_test(words: Command) -> bool:
    """Between `[[` and `]]`, `&&` and `||` join conditions."""
    first = next((word for word in words[:_DEEPEST] if word not in KEYWORDS), "")
    return first == "[[" and words[-1] != "]]"


class _Splitter:
    """One pass over the line. What a shell would reject is read as far as it goes."""

    def __init__(self, line: str) -> None:
        self.line, self.at = line, 0
        self.commands: list[SimpleCommand] = []
        # Each one's command and delimiter, whether tabs may indent it, and whether it is expanded.
        self._here_documents: list[tuple[SimpleCommand, str, bool, bool]] = []

    def read(self, closer: str, depth: int, within: SimpleCommand | None = None) -> None:
        """Commands up to the end, or to the `)` or backtick that closes a substitution."""
        command = SimpleCommand(within)
        # Of the word so far: each piece's text and shape.
        pieces: list[tuple[str, str]] = []
        redirect, is_quoted, in_pattern = "", False, False
        while True:
            token = _TOKEN.match(self.line, self.at)
            kind, text = (token.lastgroup, token[0]) if token else ("end", "")
            self.at += len(text)
            is_quoted |= kind in ("escape", "quote")
            if kind == "text" and text[0] == "#" and not pieces:
                self._skip_line()
            elif kind == "text":
                pieces.append((text, text))
            elif kind == "escape":
                pieces += [] if text == "\\\n" else [(text[1:], "'")]
            elif kind == "quote":
                pieces += self._quoted(text, depth, command)
            elif text == "(" and in_pattern:
                continue
            elif text == "(" and (empty := _CLOSED_AT_ONCE.match(self.line, self.at)):
                # `name()` defines a function, whose body follows as commands of its own.
                self.at, command, pieces = empty.end(), SimpleCommand(within), []
            elif kind == "open" or (text == "`" and closer != "`"):
                # `name=(a b)` is a list of words, and runs nothing.
                is_list = text == "(" and bool(pieces) and pieces[-1][0].endswith("=")
                known = len(self.commands)
                self._inner("`" if text == "`" else ")", depth, within if text == "(" else command)
                del self.commands[known if is_list else len(self.commands) :]
                pieces += [("", "()")] if is_list else [] if text == "(" else [("$()", "$()")]
            else:
                word, shape = map("".join, zip(*pieces, strict=True)) if pieces else ("", "")
                has_word, pieces = bool(pieces), []
                if has_word and redirect.lstrip("0123456789") in ("<<", "<<-"):
                    self._here_documents.append((command, word, redirect[-1] == "-", not is_quoted))
                elif has_word and redirect:
                    command.redirects.append((redirect, word))
                elif kind == "redirect" and word.isdigit():
                    text = word + text
                elif has_word:
                    command.words.append(word)
                    command.shapes.append(shape)
                redirect = text if kind == "redirect" else "" if has_word else redirect
                is_quoted = False
                if _opens_case(command.words) or (in_pattern and command.words == ["esac"]):
                    command, in_pattern = SimpleCommand(within), not in_pattern
                if kind == "end" and not (text in ("&", "|") and _is_in_test(command.words)):
                    if (command.words or command.redirects) and not in_pattern:
                        self.commands.append(command)
                        ended, command = command, SimpleCommand(within)
                        is_pipe = text == "|" and not self.line.startswith("|", self.at)
                        ended.piped_to = command if is_pipe else None
                    elif in_pattern:
                        command = SimpleCommand(within)
                    redirect = ""
                    if text == "\n":
                        self._skip_here_documents(depth)
                    elif text == ")" and in_pattern:
                        in_pattern = False
                    elif text == ";" and self.line.startswith((";", "&"), self.at):
                        in_pattern = True
                    elif text in ("", closer):
                        return

    def _inner(self, closer: str, depth: int, within: SimpleCommand | None) -> None:
        is_arithmetic, pending = self.line.startswith("(", self.at), len(self._here_documents)
        if is_arithmetic and (plain := _PLAIN_SUM.match(self.line, self.at)):
            self.at = plain.end()
        elif depth < _DEEPEST:
            self.read(closer, depth + 1, within)
        if is_arithmetic:
            # There, `<<` is a shift.
            del self._here_documents[pending:]

    def _quoted(self, opener: str, depth: int, command: SimpleCommand) -> list[tuple[str, str]]:
        line, closer, pieces = self.line, opener[-1], [("", opener[-1])]
        if opener == "'":
            end = line.find("'", self.at)
            start, self.at = self.at, len(line) if end < 0 else end + 1
            return [(line[start:] if end < 0 else line[start:end], "'")]
        special = re.compile(r"\\.|'" if closer == "'" else r'\\.|\$\(|[`"]', re.DOTALL)
        while found := special.search(line, self.at):
            text = line[self.at : found.start()]
            pieces.append((text, text if closer == '"' else ""))
            self.at = found.end()
            if found[0] == closer:
                return [*pieces, ("", closer)]
            if found[0][0] == "\\":
                text = found[0][1].strip("\n") if found[0][1] in "\"'\\$`\n" else found[0]
                pieces.append((text, "'"))
            else:
                self._inner("`" if found[0] == "`" else ")", depth, command)
                pieces.append(("$()", "$()"))
        pieces.append((line[self.at :], "'"))
        self.at = len(line)
        return pieces

    def _skip_line(self) -> str:
        start, end = self.at, self.line.find("\n", self.at)
        self.at = len(self.line) if end < 0 else end
        return self.line[start : self.at]

    def _skip_here_documents(self, depth: int) -> None:
        for command, delimiter, is_indented, is_expanded in self._here_documents:
            rows = []
            while self.at < len(self.line):
                row = self._skip_line().removesuffix("\r")
                self.at += 1
                if (row.lstrip("\t") if is_indented else row) == delimiter:
                    break
                rows.append(row)
            command.here_documents.append(text := "\n".join(rows))
            if depth < 3 and runs_its_input(command.words[:_DEEPEST]):
                for inner in parse_commands(text, depth + 1):
                    inner.is_fed = True
                    self.commands.append(inner)
            elif is_expanded:
                self.commands += _Splitter(text).substitutions(depth, command)
        self._here_documents = []

    def substitutions(self, depth: int, command: SimpleCommand) -> list[SimpleCommand]:
        """The commands that a here-document's text runs. Quotes mean nothing in it."""
        while found := _SUBSTITUTION.search(self.line, self.at):
            self.at = found.end()
            if found[0][0] != "\\":
                self._inner("`" if found[0] == "`" else ")", depth, command)
        return self.commands
