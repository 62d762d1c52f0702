"""The git guard: commands that destroy work which git cannot bring back, or not for others."""

import os

from strata_tui.documents.shell import split_commands
from strata_tui.guard.chosen import TooLongError
from strata_tui.guard.runs import DEEPEST, Options, ProgramRun, runs_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from strata_tui.guard.chosen import GuardedCall, Stop

_VALUED_GLOBALS = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
# The subcommands that can destroy, each with those of its options that take a value.
_VALUED = {
    "push": "-o --push-option --repo --receive-pack --exec",
    "reset": "",
    "clean": "-e --exclude",
    "branch": "-u --set-upstream-to --format --sort",
    "checkout": "-b -B --orphan",
    "switch": "-c -C --create --force-create --orphan",
    "restore": "-s --source",
    "stash": "-m --message",
}
# They run a command in a project's environment, after `run` or `exec`.
_RUNNERS = ("uv", "poetry", "pipenv", "pdm", "hatch", "conda", "direnv", "mise", "bundle", "pnpm")
_MOST_EXPANSIONS = 50
_STASH_FIRST = "`git stash` sets the changes aside and keeps them; or name the files to restore"


class _GitCall:
    """A subcommand, after git's own options."""

    def __init__(self, run: ProgramRun) -> None:
        self.settings: dict[str, str] = {}
        rest = iter(run.arguments)
        while (word := next(rest, "")).startswith("-") and word != "--help":
            value = next(rest, "") if word in _VALUED_GLOBALS else ""
            if word == "-c":
                self.settings[value.partition("=")[0].lower()] = value.partition("=")[2]
        self.name, self.arguments = word, list(rest)
        self.options = Options(self.arguments, _VALUED.get(word, ""))

    def has(self, short: str, long: str) -> bool:
        """Git takes any start of a long option, and a later `--no-` takes it back."""
        is_on = False
        for name, _ in self.options.given:
            if name == short or (len(name) > 2 and long.startswith(name)):
                is_on = True
            elif len(name) > 5 and f"--no-{long[2:]}".startswith(name):
                is_on = False
        return is_on


def check(call: "GuardedCall") -> "Stop | None":
    for run, git in _git_calls(call.line, call.folder, call.aliases):
        if git.name in _VALUED and not git.options.has("-h --help") and (stop := _danger(git)):
            return f"{run.shown}: it {stop[0]}", stop[1]
    return None


def makes_commit(line: str, folder: str, aliases: dict[str, str]) -> bool:
    calls = (git for _, git in _git_calls(line, folder, aliases))
    try:
        return any(g.name == "commit" and not g.options.has("--dry-run --help") for g in calls)
    except TooLongError:
        return False


def _git_calls(
    line: str, folder: str, aliases: dict[str, str]
) -> "Iterator[tuple[ProgramRun, _GitCall]]":
    """Each call as written, with what it comes to through aliases and `submodule foreach`."""
    pending = [(run, run, 0) for run in reversed(runs_of(line, folder))]
    expansions = 0
    while pending:
        written, run, depth = pending.pop()
        words = run.arguments
        if run.program in _RUNNERS and "git" in words and words[0] in ("run", "exec"):
            run = ProgramRun(run.command, words[words.index("git") :], run.folder)
        if run.program != "git":
            continue
        yield written, (git := _GitCall(run))
        if depth < DEEPEST and expansions < _MOST_EXPANSIONS:
            inner = _runs_behind(run, git, aliases)
            expansions += bool(inner)
            pending += [(written, each, depth + 1) for each in inner]


def _runs_behind(run: ProgramRun, git: _GitCall, aliases: dict[str, str]) -> list[ProgramRun]:
    if git.name == "submodule" and "foreach" in git.arguments:
        rest = git.arguments[git.arguments.index("foreach") + 1 :]
        start = next((at for at, word in enumerate(rest) if not word.startswith("-")), 0)
        return runs_of(" ".join(rest[start:]), run.folder)
    meaning = git.settings.get(f"alias.{git.name.lower()}") or aliases.get(git.name.lower())
    if not meaning or git.name in _VALUED:
        return []
    if meaning.startswith("!"):
        return runs_of(" ".join([meaning[1:], *git.arguments]), run.folder)
    words = [word for command in split_commands(meaning) for word in command]
    return [ProgramRun(run.command, ["git", *words, *git.arguments], run.folder)]


def _danger(git: _GitCall) -> "Stop | None":
    name, operands, is_forced = git.name, git.options.operands, git.has("-f", "--force")
    if name == "push":
        return None if git.has("-n", "--dry-run") else _danger_of_push(git)
    if name == "reset" and git.has("", "--hard"):
        return "discards all uncommitted changes", "`git reset --keep`, or `git stash` first"
    if name == "clean":
        is_forced |= git.settings.get("clean.requireforce", "").lower() in ("false", "no", "0")
        if is_forced and not git.has("-n", "--dry-run") and not git.has("-i", "--interactive"):
            safer = "`git clean -n` lists them, and `git stash -u` sets them aside"
            return "deletes files that git has no copy of", safer
    if name == "branch" and (git.options.has("-D") or (is_forced and git.has("-d", "--delete"))):
        return "deletes a branch even if it is not merged", "`git branch -d`, which checks that"
    if name == "stash" and operands[:1] in (["drop"], ["clear"]):
        return "throws stashed changes away", "`git stash pop`, which drops only what it applied"
    if name in ("checkout", "switch") and (is_forced or git.has("", "--discard-changes")):
        return "discards all uncommitted changes", _STASH_FIRST
    if name in ("checkout", "restore") and any(map(_is_everything, operands)):
        only_unstages = git.has("-S", "--staged") and not git.has("-W", "--worktree")
        if not only_unstages and not git.has("-p", "--patch"):
            return "discards the changes to every file in the folder", _STASH_FIRST
    return None


def _danger_of_push(git: _GitCall) -> "Stop | None":
    refspecs = git.options.operands
    if git.has("", "--mirror"):
        return "overwrites and deletes the remote's branches", "push the branches by name"
    if git.has("-f", "--force") or any(each.startswith("+") for each in refspecs):
        safer = "`git push --force-with-lease`, which refuses if someone else has pushed"
        return "overwrites commits on the remote", safer
    names_nothing = any(each.startswith(":") and each != ":" for each in refspecs)
    if names_nothing or git.has("-d", "--delete") or git.has("", "--prune"):
        return "deletes a branch or tag on the remote", "`--dry-run` shows what would go"
    return None


def _is_everything(pathspec: str) -> bool:
    for top in (":/", ":(top)", "$PWD", "${PWD}"):
        if pathspec.startswith(top):
            pathspec = "./" + pathspec.removeprefix(top)
    return bool(pathspec) and set(os.path.normpath(pathspec).split("/")) <= {".", "..", "*", "**"}
