"""Whether a search would print lines of a secret file, by grep, ripgrep or the Grep tool."""

import os
import re
from itertools import islice

from strata_tui.guard.matching import SECRET_HINTS, text_of_file
from strata_tui.guard.runs import Options, ProgramRun
from strata_tui.guard.secret_files import is_secret

SEARCHERS = ("grep", "egrep", "fgrep", "rg", "ag", "ack")
_VALUED = (
    "-e -f -m -A -B -C --regexp --file --max-count --context --include --exclude --exclude-dir"
)
_VALUED_BY_RIPGREP = f"{_VALUED} -g -t -T -r -j -M --glob --iglob --type --type-not --replace"
_QUIET = "-q -c -l --quiet --silent --count --files-with-matches --files-without-match --files"
_NEVER_ENTERED = (".git", "node_modules", ".venv")
# Secret files lie near the top, so the walk is breadth first and short.
_MOST_ENTRIES = 400
_MOST_BYTES = 32 << 10
_LONGEST_LINE = 200


class TextSearch:
    """One search, from its command line."""

    def __init__(self, run: ProgramRun) -> None:
        self._run, self._is_grep = run, run.program.endswith("grep")
        options = Options(run.arguments, _VALUED if self._is_grep else _VALUED_BY_RIPGREP)
        self._options, self._patterns = options, options.values("-e --regexp")
        self._targets = options.operands
        if not self._patterns and not options.has("-f --file"):
            self._patterns, self._targets = options.operands[:1], options.operands[1:]
        self.is_quiet = options.has(_QUIET) or (self._is_grep and options.has("-L"))

    def secret_shown(self) -> str:
        """A secret file that it names, or reaches through a folder and finds something in."""
        if self.is_quiet:
            return ""
        paths = [path for word in self._targets for path in self._run.files_named(word)]
        if named := next(filter(is_secret, paths), ""):
            return named
        if self._is_grep and not self._options.has("-r -R --recursive"):
            return ""
        reached = self._secrets_under(paths or [self._run.folder])
        return next((p for p in reached if self._finds_in(p) and not self._is_ignored(p)), "")

    def _secrets_under(self, folders: list[str]) -> list[str]:
        options, found, room = self._options, [], _MOST_ENTRIES
        sees_hidden = self._is_grep or options.has("--hidden -.") or len(options.values("-u")) > 1
        skipped = (*_NEVER_ENTERED, *options.values("--exclude-dir"))
        for folder in folders:
            try:
                with os.scandir(folder) as listing:
                    entries = list(islice(listing, _MOST_ENTRIES))
            except OSError:
                continue
            for entry in (each for each in entries if sees_hidden or each.name[0] != "."):
                if entry.is_dir(follow_symlinks=False):
                    folders += [] if entry.name in skipped else [entry.path]
                elif any(hint in entry.name.lower() for hint in SECRET_HINTS):
                    found.append(entry.path)
            if (room := room - len(entries)) <= 0:
                break
        return [path for path in found if is_secret(path) and self._is_included(path)]

    def _is_included(self, path: str) -> bool:
        from fnmatch import fnmatch

        options, name = self._options, os.path.basename(path)
        globs = options.values("--include -g --glob --iglob")
        left_out = [*options.values("--exclude"), *(g[1:] for g in globs if g.startswith("!"))]
        wanted = [glob for glob in globs if not glob.startswith("!")]

        def matches(globs: list[str]) -> bool:
            return any(fnmatch(name, glob.rpartition("/")[2]) for glob in globs)

        is_wanted = matches(wanted) if wanted else not options.has("-t --type")
        return is_wanted and not matches(left_out)

    def _finds_in(self, path: str) -> bool:
        from strata_tui.guard.patterns import compiled

        options, program = self._options, self._run.program
        is_fixed = program == "fgrep" or options.has("-F --fixed-strings")
        is_extended = is_fixed or program != "grep" or options.has("-E -P --extended-regexp")
        lines = [row[:_LONGEST_LINE] for row in (text_of_file(path, _MOST_BYTES) or "").split("\n")]
        for written in self._patterns[:20]:
            source = re.escape(written) if is_fixed else written
            pattern = compiled(source, is_extended, options.has("-i --ignore-case"))
            is_inverted = options.has("-v --invert-match")
            if pattern and any(bool(pattern.search(row)) != is_inverted for row in lines if row):
                return True
        return False

    def _is_ignored(self, path: str) -> bool:
        """All but grep skip what git ignores, unless a glob asks for it."""
        globs = [glob for glob in self._options.values("-g --glob") if not glob.startswith("!")]
        if self._is_grep or globs or self._options.has("-u --no-ignore --no-ignore-vcs"):
            return False
        from pathlib import Path

        from strata_tui.host.git import Git

        return bool(Git(Path(path).parent, os.environ).ignored([Path(path)]))
