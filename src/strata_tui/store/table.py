"""Everything that we keep. Paths, versions, bounds, purging and the manual all come from here.

The hooks read it before every tool call, so it imports only `os`.
"""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

MACHINE, PROJECT, WORKTREE, LAUNCH = "all projects", "project", "worktree", "launch folder"
# The version of a cache that any change to our code empties.
CODE = 0

STORES: "list[Store]" = []


class Store:
    """A file, or a folder if its name ends in `/`. A scope's key takes the place of `*`.

    `bound` says what limits it, and may quote `most` and `mebibytes`. A purge deletes every
    store that `holds_text`. The app reloads when one that `is_shown` changes.
    """

    def __init__(
        self,
        name: str,
        holds: str,
        bound: str,
        *,
        is_cache: bool = False,
        scope: str = PROJECT,
        version: int = 1,
        most: int = 0,
        mebibytes: int = 0,
        holds_text: bool = False,
        is_shown: bool = False,
    ) -> None:
        self.name, self.holds, self.scope, self.version = name, holds, scope, version
        self.bound = bound.format(most=f"{most:,}", mebibytes=mebibytes)
        self.most, self.most_bytes = most, mebibytes << 20
        self.is_cache, self.holds_text, self.is_shown = is_cache, holds_text or is_cache, is_shown
        STORES.append(self)

    def home(self, environ: "Mapping[str, str]", project_key: str = "") -> str:
        """The folder that its name starts from."""
        base = environ.get("XDG_CACHE_HOME" if self.is_cache else "XDG_STATE_HOME", "")
        if not os.path.isabs(base):
            user = environ.get("HOME") or os.path.expanduser("~")
            base = os.path.join(user, ".cache" if self.is_cache else ".local/state")
        if self.scope == MACHINE:
            return os.path.join(base, "strata-tui")
        return os.path.join(base, "strata-tui", "" if self.is_cache else "projects", project_key)


# fmt: off
HISTORY = Store("history/", "Both versions of each changed file, for undo",
                "The last {most} changes, up to {mebibytes} MiB",
                most=200, mebibytes=64, holds_text=True)
INTERRUPTED = Store("interrupted/", "Journals that could not be taken back", "None",
                    holds_text=True)
DRAFTS = Store("drafts/*.json", "Unfinished closes", "One for each app that was open",
               scope=WORKTREE, holds_text=True, is_shown=True)
QUEUE = Store("waiting/*/", "Drafts that wait for the wizard", "{most}; then no more are taken",
              scope=WORKTREE, most=100, holds_text=True, is_shown=True)
SUGGESTIONS = Store("proposals/", "What a model proposed for memory, until you decide",
                    "{most}; then no more are taken", most=50, holds_text=True, is_shown=True)
SETTLED = Store("settled/", "Digests of the proposals that you accepted or declined",
                "The last {most}", most=2_000)
QUARANTINE = Store("quarantine/", "Entries left out at the security step", "None", holds_text=True)
CAPTURES = Store("captures/", "Compact, scanned copies of sessions", "`history_limit_mb`",
                 version=3, holds_text=True)
KEEPING = Store("keeping.json", "That you asked for those copies", "One", holds_text=True)
CAPTURE_LIMIT = Store("capture-limit.json", "Ids of the copies that go, or went, for room", "None",
                      holds_text=True)
FORGOTTEN = Store("forgotten.json", "Ids of the sessions that you had forgotten", "None",
                  is_shown=True)
CORRECTIONS = Store("corrections.json", "Your corrections, which outlast their transcripts", "None",
                    holds_text=True)
ANSWERS = Store("answers/", "What Claude wrote of each session, so that it is paid for once",
                "One for each session", holds_text=True)
NOTE_COPIES = Store("inbox/copies/", "Earlier versions of Claude's notes", "{mebibytes} MiB",
                    mebibytes=32, holds_text=True)
PRIVATE_COPIES = Store("private/", "Copies of the memory files that git does not track",
                       "{mebibytes} MiB, besides the lost ones", mebibytes=32, holds_text=True)
NOTE_VERSIONS = Store("inbox/seen.json", "Digests of those versions",
                      "The last {most} of a note, and the one reviewed", most=4)
REVIEWS = Store("reviews/", "What you decided in the inbox", "One for each note")
CLOSES = Store("closes/", "Which sessions are closed", "None", is_shown=True)
FIRST_RUN = Store("first-run.json", "The day from which sessions are due", "One")
PATTERNS = Store("patterns/", "Digests of the patterns that you dealt with", "None")
DISMISSED = Store("dismissed.json", "Ids of dismissed findings", "The last {most}", most=20_000)
RECALLED = Store("recalled.sqlite", "What each session was told, and how often each item was",
                 "The last {most} tellings", most=5_000, holds_text=True)
MUTED = Store("muted.json", "Digests of the items that are not recalled", "None")
OPENED = Store("opened.json", "When Claude last read each Markdown file: paths and times",
               "One row for each file and session")
DEEP_AUDIT = Store("deep-audit/*.json", "What Claude found in your notes, and which it has read",
                   "The notes that exist", scope=WORKTREE, holds_text=True)
ARCKIT = Store("arckit/", "Ids of the commits last logged", "One for each log")
NOTE_KEEPER = Store("note-keeper.json", "Which system you chose to keep the notes", "One")
REMINDED = Store("reminded.json", "Digests of the notes that a commit reminded you of",
                 "The notes that waited then")

JOURNAL = Store("journal/", "The change being written", "One", scope=MACHINE)
WRITER_LOCK = Store("lock", "Nothing; the writer locks it", "One", scope=MACHINE)
PAUSES = Store("pauses.json", "When capture was paused", "The last {most}", scope=MACHINE, most=500)
CONSENT = Store("consent.json", "Whether the wizard may ask Claude", "One", scope=MACHINE)
MEANING = Store("meaning.json", "The folder of the model that you chose", "One", scope=MACHINE)
MODEL = Store("model/", "That model, if it was downloaded", "23 MB", scope=MACHINE)
WHEREABOUTS = Store("whereabouts/", "File names and times, to know a project after a rename",
                    "{most} for each project", scope=MACHINE, most=7)
SETUP = Store("setup/", "What `setup --remove` puts back", "One for each settings file",
              scope=MACHINE)
HOOK_RUNS = Store("hooks/", "When each hook last ran", "One for each event", scope=MACHINE)
HOOKED_SESSIONS = Store("hooks/started/", "The sessions for which the start hook ran",
                        "The last {most}", scope=MACHINE, most=100)
KEEPING_TOLD = Store("keeping-told.json", "That the plugin told you that sessions are kept", "One",
                     scope=MACHINE)
TOUR_OFFERED = Store("tour-offered.json", "That the tour was offered", "One", scope=MACHINE)
HOOK_FAILURES = Store("hooks/failures.json", "How hooks failed", "The last {most}",
                      scope=MACHINE, most=20)
GUARD_QUESTIONS = Store("hooks/asked/", "What the guard asked, until the next prompt",
                        "{most} sessions", scope=MACHINE, most=50, holds_text=True)
OWN_ASSERTIONS = Store("hooks/assertions/", "Digests of the tests that a session wrote itself",
                       "{most} sessions", scope=MACHINE, most=50)
HELD_COMPACTIONS = Store("hooks/held/", "The sessions whose last `/compact` was held",
                         "The last {most}", scope=MACHINE, most=50)

ITEMS = Store("items-*.sqlite", "Parsed memory files", "The files that exist",
              is_cache=True, scope=LAUNCH, version=CODE)
OTHER_ITEMS = Store("other-items-*.sqlite", "The same, of other projects", "The files that exist",
                    is_cache=True, scope=LAUNCH, version=CODE)
SEARCH_INDEX = Store("search-*.sqlite", "The search index", "The items that exist",
                     is_cache=True, scope=LAUNCH, version=CODE)
FILE_SUMMARIES = Store("facts-*.sqlite", "What the audit read in each file", "The files that exist",
                       is_cache=True, scope=LAUNCH, version=CODE)
CITED_PATHS = Store("cited-*.sqlite", "The paths that each file cites, for the line at the start",
                    "The files that exist", is_cache=True, scope=LAUNCH, version=CODE)
DELETED_FILES = Store("departures-*.sqlite", "The files that git shows were deleted", "One answer",
                      is_cache=True, scope=LAUNCH, version=CODE)
REMOVED_NAMES = Store("removed-names.sqlite", "The names that each commit removed",
                      "The last {most} commits", is_cache=True, version=CODE, most=2_000)
PROMOTABLE = Store("promotable-*.sqlite", "The audit's patterns", "One answer",
                   is_cache=True, scope=LAUNCH, version=CODE)
DUPLICATES = Store("duplicates-*.sqlite", "Which notes are copies of each other", "One answer",
                   is_cache=True, scope=LAUNCH, version=CODE)
TURN_INDEX = Store("turns.sqlite", "The search index of sessions", "The sessions that exist",
                   is_cache=True, version=CODE)
VECTORS = Store("vectors.sqlite", "Notes and turns as vectors, to search by meaning",
                "The notes and sessions that exist", is_cache=True)
CAPTURE_CURSORS = Store("cursors/", "How far each transcript was copied", "One for each copy",
                        is_cache=True)
OUTLINES = Store("sessions-1.json", "Each transcript's title and times",
                 "The transcripts that exist", is_cache=True, version=5)
WORKTREE_SESSIONS = Store("worktree-sessions.json", "Which transcripts are of other worktrees",
                          "The transcripts that exist", is_cache=True)
CODEX_ROLLOUTS = Store("codex-rollouts.json", "Which of Codex's transcripts are this project's",
                       "The transcripts that exist", is_cache=True)
OLD_CORRECTIONS = Store("corrections.json", "Corrections as earlier releases kept them",
                        "Moved to state at the next command", is_cache=True)
RECALL_INDEX = Store("recall/", "What the hooks can recall, for each worktree",
                     "The last {most} files", is_cache=True, scope=MACHINE, most=200, version=2)
HOOK_ANSWERS = Store("hooks/", "The brief, the triggers and where to search, worked out ahead",
                     "The last {most}", is_cache=True, scope=MACHINE, most=600)
# fmt: on
