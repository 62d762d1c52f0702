"""Files and settings, with what a session started among them is given.

`test_real_client.py` holds the client to this table, and `tests/brief/test_context_layouts.py`
holds `context` to it. Paths start at the project, or at a folder named with `$`.
"""

import json
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from string import Template

USER, TEAM, LOCAL = "$config/settings.json", ".claude/settings.json", ".claude/settings.local.json"
MANAGED, DROP_INS = "$managed/managed-settings.json", "$managed/managed-settings.d"
STATE, INDEX, RULES = "$config/.claude.json", "$memory/MEMORY.md", ".claude/rules"
MEMORY_OFF = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
# Stands in `loads` for our brief.
BRIEF = "the brief"
HOOK = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "$program hook"}]}]}}
APPROVED = {"projects": {"$project": {"hasClaudeMdExternalIncludesApproved": True}}}
BOTH = "claude-md-and-agents-md"


@dataclass
class Layout:
    """Every file of `loads` and `skips` is written, with its text from `files` and a mark."""

    loads: list = field(default_factory=list)
    skips: list = field(default_factory=list)
    files: dict = field(default_factory=dict)
    links: dict = field(default_factory=dict)
    variables: dict = field(default_factory=dict)
    worktree: str = ""
    moved_to: str = ""
    start: str = "."
    # The client lists the rules of a folder in the file system's order.
    is_ordered: bool = True


def mode(name):
    return {"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": name}}}}


def excluding(*globs):
    return {"claudeMdExcludes": globs}


def memory_in(folder):
    return {"autoMemoryDirectory": folder}


def scoped(paths, text=""):
    return f"---\npaths: {paths}\n---\n{text}"


def imports(*names):
    return " ".join(f"@{name}" for name in names)


MEMORY = {
    "memory_off_by_true": Layout(skips=[INDEX], variables={MEMORY_OFF: "true"}),
    "memory_off_by_yes": Layout(skips=[INDEX], variables={MEMORY_OFF: " YES "}),
    "memory_variable_without_meaning": Layout([INDEX], variables={MEMORY_OFF: "2"}),
    "memory_forced_on": Layout(
        [INDEX], files={MANAGED: {"autoMemoryEnabled": False}}, variables={MEMORY_OFF: "0"}
    ),
    "memory_off_in_settings_env": Layout(skips=[INDEX], files={USER: {"env": {MEMORY_OFF: "1"}}}),
    "memory_off_in_the_clients_state": Layout(
        skips=[INDEX], files={STATE: {"env": {MEMORY_OFF: True}, "other": "\ud83d"}}
    ),
    "settings_env_beats_the_shell": Layout(
        [INDEX], files={TEAM: {"env": {MEMORY_OFF: ""}}}, variables={MEMORY_OFF: "1"}
    ),
    "memory_folder_that_is_the_home": Layout([INDEX], ["$home/MEMORY.md"], {USER: memory_in("~/")}),
    "memory_folder_above_the_home": Layout(
        [INDEX], ["../x/MEMORY.md"], {USER: memory_in("~/../x")}
    ),
    "memory_folder_that_is_null": Layout(
        ["$home/u/MEMORY.md"], [INDEX], {USER: memory_in("~/u"), LOCAL: memory_in(None)}
    ),
    "memory_folder_is_composed": Layout(
        ["$home/caf\xe9/MEMORY.md"], [INDEX], {USER: memory_in("~/cafe\u0301")}
    ),
    "the_roots_local_settings_win": Layout(
        ["$home/root/MEMORY.md"],
        ["$home/sub/MEMORY.md"],
        {LOCAL: memory_in("~/root"), f"sub/{LOCAL}": memory_in("~/sub")},
        start="sub",
    ),
    "a_wrong_type_voids_the_file": Layout(
        [INDEX], [BRIEF], {USER: {"autoMemoryEnabled": False, "claudeMdExcludes": "x", **HOOK}}
    ),
    "a_wrong_period_voids_the_file": Layout(
        [INDEX], files={USER: {"autoMemoryEnabled": False, "cleanupPeriodDays": 1.5}}
    ),
}

WORKTREES = {
    "worktree": Layout([INDEX, BRIEF], files={LOCAL: HOOK}, worktree="../tree", start="../tree"),
    "moved_worktree": Layout(
        ["$config/projects/$dashed-moved/memory/MEMORY.md"],
        [INDEX, BRIEF],
        {LOCAL: HOOK},
        worktree="../tree",
        moved_to="../moved",
        start="../moved/sub",
    ),
    "moved_worktree_with_a_link_left": Layout(
        [INDEX],
        links={"../tree": "moved"},
        worktree="../tree",
        moved_to="../moved",
        start="../moved",
    ),
    "local_settings_above_a_worktrees_subfolder": Layout(
        skips=[BRIEF], files={f"../tree/{LOCAL}": HOOK}, worktree="../tree", start="../tree/sub"
    ),
    "worktree_inside_the_checkout": Layout(
        ["trees/one/AGENTS.md"],
        ["CLAUDE.md", "AGENTS.md", "trees/CLAUDE.md", f"trees/{RULES}/r.md"],
        worktree="trees/one",
        start="trees/one",
    ),
}

AGENTS = {
    "agents_md_mode": Layout(
        [
            "../CLAUDE.md",
            "../AGENTS.md",
            "CLAUDE.md",
            f"{RULES}/r.md",
            "CLAUDE.local.md",
            "AGENTS.md",
        ],
        files={USER: mode(BOTH)},
    ),
    "a_project_cannot_set_the_mode": Layout(["CLAUDE.md"], ["AGENTS.md"], {LOCAL: mode(BOTH)}),
    "claude_md_only": Layout(skips=["AGENTS.md"], files={USER: mode("claude-md")}),
    "agents_plugin_off": Layout(
        skips=["AGENTS.md"], files={TEAM: {"enabledPlugins": {"agents-md@builtin": False}}}
    ),
    "agents_md_for_an_excluded_file": Layout(
        ["AGENTS.md"], ["CLAUDE.md"], {USER: excluding("**/CLAUDE.md")}
    ),
    "agents_md_for_an_empty_file": Layout(["AGENTS.md"], files={"CLAUDE.md": "<!-- x -->\n"}),
}

EXCLUDES = {
    "excludes": Layout(
        ["CLAUDE.md", f"{RULES}/deep/rule.md"],
        ["CLAUDE.local.md", "docs/imported.md", "docs/next.md", f"{RULES}/.hidden.md"],
        {
            "CLAUDE.md": "@docs/imported.md",
            "docs/imported.md": "@next.md",
            USER: excluding("**/rules/*.md", "**/{CLAUDE.local,x}.md"),
            TEAM: excluding("**/imported.md"),
        },
    ),
    "excludes_that_match_nothing": Layout(
        ["CLAUDE.md", f"{RULES}/a.md"],
        files={USER: excluding("*.md", "CLAUDE.md", "*/CLAUDE.md", "**/rules", "**/claude.md", "")},
    ),
    "excludes_with_ranges_and_groups": Layout(
        [f"{RULES}/b4.md"],
        [f"{RULES}/b2.md", f"{RULES}/x.md", f"{RULES}/c1.md"],
        {USER: excluding("**/b{1..3}.md", "**/@(x|y).md", "**/[^a-b]?.md")},
    ),
    "a_negated_exclude": Layout(
        ["CLAUDE.md"], ["CLAUDE.local.md"], {USER: excluding("!**/CLAUDE.md")}
    ),
    "excludes_through_links": Layout(
        [],
        ["CLAUDE.md", "docs/real.md"],
        {USER: excluding("$root/link/CLAUDE.md", "**/real.md")},
        {"../link": "project", f"{RULES}/link.md": "../../docs/real.md"},
    ),
}

LINKED_OUT = {f"{RULES}/link.md": "$root/rule.md", f"{RULES}/folder": "$root/shared"}
IMPORTED = ["a.json", "a.py", "A.TXT", "Makefile", "./\xe9.md"]
NOT_IMPORTED = ["a.mdc", "a.mdx", "a.svg", "\xe8.md"]
FILES = {
    "approved_import": Layout(
        ["CLAUDE.md", "../outside.md"], files={"CLAUDE.md": "@$root/outside.md", STATE: APPROVED}
    ),
    "the_main_checkouts_approval_counts": Layout(
        ["../tree/CLAUDE.md", "../outside.md"],
        files={"../tree/CLAUDE.md": "@../outside.md", STATE: APPROVED},
        worktree="../tree",
        start="../tree/sub",
    ),
    "approval_without_a_config_variable": Layout(
        ["AGENTS.md", "../outside.md"],
        files={"AGENTS.md": "@../outside.md", "$home/.claude.json": APPROVED},
        variables={"CLAUDE_CONFIG_DIR": ""},
    ),
    "unapproved_import": Layout(["CLAUDE.md"], ["../outside.md"], {"CLAUDE.md": "@../outside.md"}),
    "rules_linked_from_outside": Layout([], ["../rule.md", "../shared/r.md"], links=LINKED_OUT),
    "approved_rules_from_outside": Layout(
        ["../rule.md", "../shared/r.md"], [], {STATE: APPROVED}, LINKED_OUT, is_ordered=False
    ),
    "a_linked_file_imports_from_its_own_folder": Layout(
        ["docs/real.md", "docs/x.md"],
        ["x.md"],
        {"docs/real.md": "@x.md"},
        {"CLAUDE.md": "docs/real.md"},
    ),
    "what_can_be_imported": Layout(
        ["CLAUDE.md", *IMPORTED], NOT_IMPORTED, {"CLAUDE.md": imports(*IMPORTED, *NOT_IMPORTED)}
    ),
    "imports_in_prose": Layout(
        ["CLAUDE.md", "a.md", "b.md", "c.md", "d.md"],
        ["e.md"],
        {"CLAUDE.md": '_@a.md_ [@b.md](x) @c.md? @d.md! "@e.md"'},
    ),
    "each_import_of_a_rule_has_its_own_scope": Layout(
        ["a.md", f"{RULES}/all.md"],
        [f"{RULES}/some.md", "b.md"],
        {
            f"{RULES}/some.md": scoped("src/*", "@../../a.md"),
            f"{RULES}/all.md": scoped('"**/**"', "@../../b.md"),
            "b.md": scoped("src/*"),
        },
        is_ordered=False,
    ),
    "a_file_over_4_mib": Layout(
        ["AGENTS.md"], ["CLAUDE.md"], {"CLAUDE.md": ("x" * 999 + "\n") * 4200}
    ),
    "file_name_spellings": Layout(
        [f"{RULES}/.hidden.md", f"{RULES}/.folder/r.md", "AGENTS.md"],
        ["claude.md", f"{RULES}/upper.MD"],
        is_ordered=False,
    ),
}

EVERYTHING = ["$managed/CLAUDE.md", "$config/CLAUDE.md", "CLAUDE.md", INDEX]
POLICY = {
    "managed_files_come_first": Layout(
        ["$managed/CLAUDE.md", MANAGED, f"$managed/{RULES}/r.md", "$config/CLAUDE.md", "AGENTS.md"],
        [USER, "$managed/rules/r.md"],
    ),
    "managed_files_cannot_be_excluded": Layout(
        ["$managed/CLAUDE.md", "in.md", f"$managed/{RULES}/r.md"],
        ["CLAUDE.md", "$home/out.md"],
        {"$managed/CLAUDE.md": "@$project/in.md @~/out.md", MANAGED: excluding("**")},
    ),
    "managed_only": Layout(
        ["$managed/CLAUDE.md", INDEX],
        ["$config/CLAUDE.md", "CLAUDE.md"],
        {MANAGED: mode("managed-only"), USER: mode(BOTH)},
    ),
    "managed_memory_folder": Layout(
        ["$home/m/MEMORY.md"],
        ["$home/l/MEMORY.md"],
        {MANAGED: memory_in("~/m"), LOCAL: memory_in("~/l")},
    ),
    "the_last_drop_in_wins": Layout(
        ["$home/9/MEMORY.md"],
        ["$home/10/MEMORY.md", "$home/m/MEMORY.md"],
        {
            MANAGED: memory_in("~/m"),
            f"{DROP_INS}/10.json": memory_in("~/10"),
            f"{DROP_INS}/9.json": memory_in("~/9"),
            f"{DROP_INS}/.hidden.json": {"autoMemoryEnabled": False},
        },
    ),
    "a_wrong_managed_value_voids_only_itself": Layout(
        skips=[INDEX],
        files={
            MANAGED: {"cleanupPeriodDays": 0, "claudeMdExcludes": 3, "autoMemoryEnabled": False}
        },
    ),
    "no_files_by_a_variable": Layout(
        [BRIEF], EVERYTHING, {TEAM: {"env": {"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1"}, **HOOK}}
    ),
    "safe_mode": Layout(
        [], [*EVERYTHING, BRIEF], {USER: HOOK}, variables={"CLAUDE_CODE_SAFE_MODE": "1"}
    ),
    "simple_mode": Layout(
        [], [*EVERYTHING, BRIEF], {MANAGED: HOOK}, variables={"CLAUDE_CODE_SIMPLE": "1"}
    ),
    "a_project_cannot_set_safe_mode": Layout(
        ["CLAUDE.md"], files={TEAM: {"env": {"CLAUDE_CODE_SAFE_MODE": "1"}}}
    ),
}

ONLY_MANAGED, NO_HOOKS = {"allowManagedHooksOnly": True}, {"disableAllHooks": True}
HOOKS = {
    "managed_hooks_only": Layout([], [BRIEF], {USER: HOOK, MANAGED: ONLY_MANAGED}),
    "our_hook_is_a_managed_one": Layout(
        [BRIEF], [], {MANAGED: HOOK | ONLY_MANAGED, USER: NO_HOOKS}
    ),
    "only_a_policy_allows_managed_hooks_only": Layout([BRIEF], [], {USER: HOOK | ONLY_MANAGED}),
    "a_policy_stops_all_hooks": Layout([], [BRIEF], {MANAGED: HOOK | NO_HOOKS}),
    "a_policy_keeps_hooks_on": Layout(
        [BRIEF], [], {USER: HOOK | NO_HOOKS, MANAGED: {"disableAllHooks": False}}
    ),
    "hooks_only_from_plugins": Layout(
        [], [BRIEF], {USER: HOOK, MANAGED: {"strictPluginOnlyCustomization": ["hooks"]}}
    ),
}

LAYOUTS = MEMORY | WORKTREES | AGENTS | EXCLUDES | FILES | POLICY | HOOKS


class Built:
    """A layout on disk, around a git project with one commit."""

    def __init__(self, layout, environ, project, managed, program):
        self.layout, self.project = layout, project
        config = Path(environ["CLAUDE_CONFIG_DIR"])
        dashed = re.sub("[^A-Za-z0-9]", "-", str(project.parent))
        self.folders = {
            "root": project.parent,
            "dashed": dashed,
            "project": project,
            "home": environ["HOME"],
            "config": config,
            "memory": config / f"projects/{dashed}-{project.name}/memory",
            "managed": managed,
            "program": program,
        }
        if layout.worktree:
            add = ["git", "worktree", "add", "-q", layout.worktree]
            subprocess.run(add, cwd=project, env=environ, check=True)
        if layout.moved_to:
            self.path(layout.worktree).rename(self.path(layout.moved_to))
        self.marks = {f"MARK{n}X": name for n, name in enumerate([*layout.loads, *layout.skips])}
        self._write_files()
        for name, target in layout.links.items():
            self.path(name).parent.mkdir(parents=True, exist_ok=True)
            self.path(name).symlink_to(self.filled(target))
        self.start = self.path(layout.start)
        self.start.mkdir(exist_ok=True)

    def filled(self, text):
        return Template(text).substitute(self.folders)

    def path(self, name):
        return self.project / self.filled(name)

    def _write_files(self):
        files = dict(self.layout.files)
        for mark, name in self.marks.items():
            if name == BRIEF:
                # Only the brief passes this file on.
                files[f"{self.layout.moved_to or self.layout.worktree or '.'}/DEAD_ENDS.md"] = (
                    f"## {mark}\n**Why it failed:** It was slow\n"
                )
            elif name in (USER, MANAGED):
                files[name] = {"claudeMd": mark}
            else:
                files[name] = f"{files.get(name, '')}\n\n{mark}\n"
        for name, content in files.items():
            self.path(name).parent.mkdir(parents=True, exist_ok=True)
            text = content if isinstance(content, str) else json.dumps(content)
            self.path(name).write_text(self.filled(text), "utf-8")

    def check(self, given):
        """Assert that the text which a session is given is of the layout's `loads`."""
        found = [self.marks[mark] for mark in dict.fromkeys(re.findall(r"MARK\d+X", given))]
        arranged = list if self.layout.is_ordered else sorted
        assert arranged(found) == arranged(self.layout.loads), found
