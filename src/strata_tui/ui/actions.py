"""Every key, described once. The bindings, key bar, help and manual come from here."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from msgspec import Struct
from textual.binding import Binding, BindingType


class Action(Struct, frozen=True):
    """`name` is public: `[keys]` in the config remaps it. With no `label` it stays off the bar."""

    name: str
    keys: str
    label: str
    help: str
    writes: bool = False
    # Works while the person is typing.
    priority: bool = False


SCOPES: dict[str, tuple[Action, ...]] = {
    "Main screen": (
        Action("close_session", "c", "close", "Close the session", writes=True),
        Action("search", "slash", "search", "Search memory and sessions"),
        Action("timeline", "t", "sessions", "Browse the sessions"),
        Action("inbox", "i", "inbox", "Inbox: Claude's notes and proposals"),
        Action("context", "x", "context", "See what the next session loads"),
        Action("feed", "F", "", "See what recall told each session"),
        Action("history", "u", "undo", "History and undo"),
        Action("new_note", "n", "note", "Write a note", writes=True),
        Action("bury", "b", "bury", "Bury a dead end", writes=True),
        Action("harvest", "H", "", "Harvest memory from old sessions", writes=True),
        Action("projects", "p", "", "Switch project"),
        Action("setup", "S", "", "Set up: agents, guards, a system", writes=True),
        Action("tour", "W", "", "Take the tour"),
        Action("zoom", "z", "", "Zoom the pane"),
        Action("pane_working", "1", "", "Working memory"),
        Action("pane_vault", "2", "", "Vault"),
        Action("pane_graveyard", "3", "", "Graveyard"),
        Action("pane_audit", "4", "", "Audit"),
        Action("next_pane", "tab", "", "Next pane"),
        Action("previous_pane", "shift+tab", "", "Previous pane"),
        Action("leave", "escape", "", "Back"),
        Action("switch_theme", "T", "", "Choose a theme"),
    ),
    "The text on show": (
        Action("open_origin", "o", "", "Open the turn that this came from"),
        Action("edit", "e", "edit", "Open in $EDITOR", writes=True),
        Action("copy", "y", "", "Copy the text"),
    ),
    "Everywhere": (
        Action("help", "question_mark,f1", "help", "List the keys; find and run one"),
        Action("palette", "ctrl+p", "", "The same list"),
        Action("show_source", "m", "", "Markdown: source or rendered"),
        Action("quit", "q", "quit", "Quit; a draft is kept"),
        Action("interrupt", "ctrl+c,ctrl+q", "", "Quit, also while typing", priority=True),
    ),
    "Lists and reader": (
        Action("down", "j,down", "", "Down"),
        Action("up", "k,up", "", "Up"),
        Action("top", "g,home", "", "Top"),
        Action("bottom", "G,end", "", "Bottom"),
        Action("page_down", "pagedown,ctrl+d", "", "A page down"),
        Action("page_up", "pageup,ctrl+u", "", "A page up"),
        Action("right", "l,right", "", "Unfold, read a finding, or the next link"),
        Action("left", "h,left", "", "Fold, or the previous link"),
        Action("open", "enter", "", "Open, or follow the link"),
        Action("reader_down", "J", "", "Scroll the reader down"),
        Action("reader_up", "K", "", "Scroll the reader up"),
    ),
    "Open steps": (
        Action("finish_step", "space", "done", "Finish the step", writes=True),
        Action("drop_step", "d", "drop", "Drop the step", writes=True),
        Action("add_step", "a", "add", "Add a step", writes=True),
    ),
    "Vault": (
        Action("regroup", "v", "group", "Group by category, tag, project or system"),
        Action("choose_client", "C", "client", "Browse and search one client's folder, or all"),
    ),
    "Notes": (
        Action("tick_note", "space", "tick", "Tick the note, or all in the group"),
        Action("untick_notes", "escape", "untick", "Untick all"),
        Action("forget_note", "d", "forget", "Forget: move to the archive", writes=True),
        Action("rename_note", "r", "rename", "Rename the note", writes=True),
        Action("tag_note", "a", "tag", "Add or remove tags", writes=True),
        Action("move_note", "M", "move", "Move to a category, a project or a rule", writes=True),
        Action("merge_note", "f", "merge", "Merge into another note", writes=True),
        Action("supersede_note", "s", "supersede", "Mark as replaced by another", writes=True),
    ),
    "Graveyard": (
        Action("add_trigger", "a", "trigger", "Add a trigger", writes=True),
        Action("try_trigger", "w", "try", "Try a command against the triggers"),
        Action("revive", "r", "revive", "Record that it works after all", writes=True),
    ),
    "Audit": (
        Action("tick_finding", "space", "tick", "Tick the fix"),
        Action("tick_safe", "a", "all safe", "Tick all safe fixes"),
        Action("preview_fixes", "enter,ctrl+n", "preview", "Preview the ticked fixes"),
        Action("dismiss", "d", "dismiss", "Dismiss until the text changes", writes=True),
        Action("other_fix", "o", "other fix", "Choose another fix"),
        Action("sort_findings", "s", "sort", "Sort by severity, check or file"),
        Action("filter_findings", "f", "filter", "Filter the findings"),
        Action("undismiss", "D", "", "Bring dismissed findings back", writes=True),
        Action("audit_all", "A", "", "This project, or all"),
        Action("audit_deep", "C", "", "Have Claude look for contradictions; stop it", writes=True),
    ),
    "Deep audit": (
        Action("send_notes", "y", "send", "Send the notes"),
        Action("keep_notes", "escape,n", "not now", "Send nothing"),
    ),
    "Wizard": (
        Action("next_step", "ctrl+n", "next", "Go on", priority=True),
        Action("previous_step", "escape", "back", "Go back; the draft is kept"),
        Action("start_over", "ctrl+r", "", "Throw the draft away and start over", priority=True),
    ),
    "Wizard: intentions": (
        Action("switch_box", "tab", "text/list", "Between the text box and the list"),
        Action(
            "change", "space", "change", "Keep, done or drop a step; end a thread; tick a session"
        ),
        Action("skip_session", "s", "skip", "Never offer this session again"),
    ),
    "Wizard: summary": (
        Action("tick_entry", "space", "tick", "Tick the entry, or all that is folded"),
        Action("edit_entry", "e", "edit", "Edit the entry"),
        Action("add_entry", "a", "add", "Add an entry"),
        Action("distill", "d", "ask Claude", "Have Claude write the Draft, or try again"),
        Action("stop_writing", "x", "stop", "Stop waiting for Claude"),
        Action("keep_note", "n", "note", "Keep the entry as a note too, or not"),
    ),
    "Ask Claude": (
        # The Summary, under it, has a and n.
        Action("send_always", "A", "always", "Send, now and at each close in any project"),
        Action("send", "y", "this time", "Send the digest"),
        Action("send_never", "N", "never", "Keep the offline Draft, and do not ask again"),
        Action("cancel_sending", "escape", "not now", "Keep the offline Draft"),
    ),
    "Harvest": (
        Action("start_harvest", "y", "read them", "Have Claude read the sessions that are left"),
        Action("harvest_span", "s", "since", "Choose how far back it goes"),
        Action("stop_harvest", "x", "stop", "Stop reading; the answers so far are kept"),
        Action("finish_harvest", "ctrl+n", "next", "Review what was found, and then see the diff"),
        Action("tick_find", "space", "tick", "Tick the entry"),
        Action("edit_find", "e", "edit", "Edit the entry"),
    ),
    "Wizard: patterns": (
        Action("promote", "space", "promote", "Choose what the pattern becomes"),
        Action("reword", "e", "reword", "Edit its wording"),
    ),
    "Wizard: security": (
        Action("redact", "r", "redact", "Write the text without the finding"),
        Action("edit_finding", "e", "edit", "Edit the text"),
        Action("leave_out", "o", "leave out", "Leave it out, and keep it in quarantine"),
        Action("allow", "a", "allow", "Write it as it is"),
    ),
    "Diff": (
        Action("write", "y", "write", "Write the files", writes=True),
        Action("tick_file", "space", "tick", "Untick an optional file"),
        Action("share", "s", "share", "Let git publish new files"),
        Action("follow_links", "L", "follow link", "Write through a link that leaves the project"),
    ),
    "Receipt": (
        Action("done", "enter,escape,ctrl+n", "done", "Back to the panes", priority=True),
        Action("undo_close", "u", "undo", "Take the close back", writes=True),
        Action("connect", "S", "connect", "Connect to Claude Code", writes=True),
    ),
    "Forms": (
        Action("submit", "ctrl+n", "save", "Save", priority=True),
        Action("next_box", "tab", "next", "The next box"),
        Action("cancel", "escape", "cancel", "Cancel"),
    ),
    "Picker": (Action("pick", "enter", "choose", "Choose the row", priority=True),),
    "Other screens": (Action("back", "escape", "back", "Back"),),
    "History": (Action("undo", "u", "undo", "Undo this change", writes=True),),
    "Search": (
        Action("open_hit", "enter", "open", "Open the hit", priority=True),
        Action("search_all", "ctrl+t", "all projects", "This project, or all", priority=True),
    ),
    "Sessions": (
        Action("next_match", "n", "next", "The next match, while finding"),
        Action("previous_match", "N", "previous", "The previous match"),
        Action("find", "slash", "find", "Find words in the conversation"),
        Action("note_passage", "n", "note", "Keep the passage as a note", writes=True),
        Action("bury_passage", "b", "bury", "Keep the passage as a dead end", writes=True),
        Action("resume_session", "r", "resume", "Resume the session in its agent"),
        Action("close_conversation", "c", "close", "Close this session", writes=True),
        Action(
            "copy_markdown", "y", "copy", "Copy the passage as Markdown; in the list, all of it"
        ),
        Action("sessions_of_file", "f", "file", "List the sessions that changed a file"),
        Action("forget_session", "d", "forget", "Forget the session for good", writes=True),
        Action("keep_sessions", "s", "keep", "Keep a copy of every session", writes=True),
        Action("switch_side", "tab,shift+tab", "", "Between the list and the conversation"),
    ),
    "Conversation": (
        Action("next_turn", "right_square_bracket", "", "The next thing that you said"),
        Action("previous_turn", "left_square_bracket", "", "The previous thing that you said"),
        Action("unfold_all", "a", "", "Unfold all tool calls, or fold them"),
        Action("select_passage", "v", "", "Select from here on, for a longer passage"),
    ),
    "Questions": (Action("agree", "y", "yes", "Yes"),),
    "Inbox: notes": (
        Action("resolve", "a", "accept", "Accept this version: mark it as reviewed", writes=True),
        Action(
            "resolve_all",
            "A",
            "accept all",
            "The same for all but deleted and quarantined notes",
            writes=True,
        ),
        Action("fold", "c", "to close", "Put its gist into the next close", writes=True),
        Action("ignore", "I", "ignore", "Never list it here; Claude still reads it", writes=True),
        Action("restore", "u", "restore", "Undo Claude's change: restore the note", writes=True),
        Action("restore_all", "U", "restore all", "Restore all deleted notes", writes=True),
    ),
    "Recall feed": (
        Action("mute", "m", "mute", "Never recall the item, or recall it again", writes=True),
        Action("correct", "e", "correct", "Correct the item in $EDITOR", writes=True),
        Action("open_told_session", "t", "session", "Open the session that was told"),
    ),
    "Inbox: proposals": (
        Action("accept_proposal", "a", "accept", "See its diff, to write it", writes=True),
        Action("edit_proposal", "e", "edit", "Edit it, and see its diff", writes=True),
        Action("decline_proposal", "d", "decline", "Decline it", writes=True),
        Action("open_proposer", "o", "session", "Open the session that proposed it"),
    ),
    "Tour": (
        Action("tour_on", "enter,space,right,ctrl+n", "next", "The next stop"),
        Action("tour_back", "left,backspace", "back", "The previous stop"),
        Action("leave_tour", "escape", "leave", "Leave the tour"),
    ),
    "Set-up": (
        Action("change_setup", "space", "change", "Change the row, or take that back"),
        Action(
            "preview_setup", "ctrl+n,y", "preview", "See one diff of all the changes", writes=True
        ),
    ),
    "Moves": (
        Action("choose_move", "space", "move", "Choose where the entry goes"),
        Action("preview_moves", "ctrl+n,y", "preview", "Preview the moves"),
    ),
}
ACTIONS = {action.name: action for actions in SCOPES.values() for action in actions}
# A config for the first release could take their keys for free ones.
_LATER_IN_PANES = (
    *(action.name for scope in ("Open steps", "Notes") for action in SCOPES[scope]),
    *("choose_client", "audit_deep"),
)
# The first release's keys, which hold where a config has given today's to another action.
_EARLIER_IN_INBOX = {"resolve": "r", "resolve_all": "R", "fold": "f"}
_KEY_NAMES = {
    "slash": "/",
    "question_mark": "?",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
    "escape": "esc",
    "pagedown": "pgdn",
    "pageup": "pgup",
}


def bindings(*scopes: str, also: Sequence[str] = ()) -> list[BindingType]:
    """A widget's bindings. Each action `name` runs the widget's `action_name`."""
    actions = [action for scope in scopes for action in SCOPES[scope]]
    actions += [ACTIONS[name] for name in also]
    return [
        Binding(action.keys, action.name, action.help, id=action.name, priority=action.priority)
        for action in actions
    ]


def labels(*names: str) -> dict[str, str]:
    """For a `key_labels()` that puts these actions first on the key bar."""
    return {name: ACTIONS[name].label for name in names}


def keymap(remapped: Mapping[str, str]) -> dict[str, str]:
    """The nearest widget's keys come first, so defaults must give up those that were taken."""

    def taken(*scopes: str) -> set[str]:
        return {
            key.strip()
            for scope in (*scopes, "Everywhere", "Lists and reader")
            for action in SCOPES[scope]
            for key in remapped.get(action.name, "").split(",")
            if key.strip() not in action.keys.split(",")
        }

    in_panes = taken("Main screen", "The text on show")
    in_inbox = taken("Inbox: notes", "Other screens")
    return {
        **{name: "none" for name in _LATER_IN_PANES if ACTIONS[name].keys in in_panes},
        **{name: key for name, key in _EARLIER_IN_INBOX.items() if ACTIONS[name].keys in in_inbox},
        **remapped,
    }


def keys_of(name: str, remapped: Mapping[str, str]) -> list[str]:
    """An action's keys as people write them."""
    keys = keymap(remapped).get(name, ACTIONS[name].keys).split(",")
    return [_KEY_NAMES.get(key.strip(), key.strip()) for key in keys]
