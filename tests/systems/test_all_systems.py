"""What holds across systems: one view, tolerant reading, and edits that spare their neighbours."""

import codecs
import random
import re
import unicodedata
from collections import Counter

import pytest
import stores
from stores import DRAFT, items


def memory_texts(project):
    paths = project.memory_files()
    return [path for path in paths if path.suffix == ".md" and path.name != "README.md"]


def reading(project):
    """What was understood, apart from how it is spelled and where."""
    found = (
        (
            i.kind,
            i.system,
            i.title,
            i.date,
            i.tags,
            i.retired,
            repr((i.origin, i.info)),
            len(i.faults),
        )
        for i in items(project)
    )
    return sorted(repr(each).replace("—", "-").lower() for each in found)


def respell(project, change):
    for path in memory_texts(project):
        days = 9 if "till-2025" in path.name else 0
        changed = change(path.read_text())
        project.write(path, changed)
        stores.aged(path, days)


def test_all_five_at_once_list_nothing_twice(project):
    stores.everything(project)
    project.write(
        ".claude/settings.json", f'{{"autoMemoryDirectory": "{project.root}/.claude/memory"}}'
    )
    project.commit("docs: new", {"a": "x"})
    before = Counter(item.kind for item in items(project))
    project.close(**DRAFT)

    listed = project.json("list")
    assert {"stratavarious", "memento", "memory-kit", "arckit", "katra"} <= {
        i["system"] for i in listed
    }
    assert max(Counter((i["path"], i["line"]) for i in listed).values()) == 1
    added = Counter(item.kind for item in items(project)) - before
    # Each of the three keepers has its record, and ArcKit its entry. The rest is written once.
    assert (added["session"], added["note"], added["dead-end"], added["debt"]) == (4, 1, 1, 1)
    assert project.titles("fact").count("Prices are stored in cents") == 1
    assert project.json("status")["next_steps"].count("Backfill old orders") == 1


def test_browsing_changes_nothing_and_undo_restores_all(project):
    stores.everything(project)
    project.commit("docs: new", {"a": "x"})
    before = project.memory_files()
    for command in ("list", "status", "inbox"):
        project.run(command)
    assert project.memory_files() == before

    project.close(**DRAFT)
    project.run("undo", "--yes")
    after = project.memory_files()
    assert {path: data for path, data in after.items() if path.name != ".lock"} == before


ENCODINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "latin-1": lambda text: text.replace("—", "-").encode("latin-1"),
}
FRENCH = {
    "Active Decisions": "Décisions actives",
    "Priority Queue": "Priorités",
    "Pending Technical Debt": "Dette technique",
    "Revisit when": "À revoir quand",
    "Why it failed": "Pourquoi ça a échoué",
    "Next steps": "Prochaines étapes",
    "Objective:": "Objectif :",
    "Project:": "Projet :",
}
SPELLINGS = {
    **ENCODINGS,
    "hyphens": lambda text: text.replace("—", "-"),
    "stars": lambda text: re.sub(r"(?m)^( *)- (?!till$)", r"\1* ", text),
    "deeper": lambda text: re.sub(r"(?m)^##", "###", text),
    "all deeper": lambda text: re.sub(r"(?m)^#", "##", text) if "\n## " in text else text,
    "blank lines above": lambda text: f"\n\n{text}",
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "no last newline": lambda text: text.rstrip("\n"),
    "no-break spaces": lambda text: re.sub(r"(?m)^(#+|-) ", "\\1\xa0", text),
    "upper case": lambda text: re.sub(r"(?m)^#+ .*|\*\*[\w ]+:\*\*", lambda m: m[0].upper(), text),
    "colon outside": lambda text: text.replace(":**", "**:"),
    "french": lambda text: re.sub("|".join(FRENCH), lambda m: FRENCH[m[0]], text),
    "slashed dates": lambda text: re.sub(r"(2025)-(\d\d)-(\d\d)(?! review)", r"\1/\2/\3", text),
    "spoken dates": lambda text: re.sub(r"2025-03-(\d\d)(?! review)", r"\1 March 2025", text),
    "day first": lambda text: re.sub(r"2025-03-(1[3-9])(?! review)", r"\1/03/2025", text),
    "fenced sample": lambda text: (
        f"{text}\n```\n## 2025-01-01 09:00 — x\n## Session — 2025-01-01 | x\n- [2025-01-01] x\n```\n"
    ),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_other_spellings_read_the_same(project, spelling):
    stores.everything(project)
    expected = reading(project)
    respell(project, SPELLINGS[spelling])

    assert reading(project) == expected


def test_file_names_in_another_case_or_form(project):
    stores.everything(project)
    project.write(
        project.auto_memory / unicodedata.normalize("NFD", "café.md"), stores.claude_note("café")
    )
    expected = reading(project)
    for path in memory_texts(project):
        if path.name in ("latest.md", "graveyard.md", "sessions.md", "MEMORY.md", "STRATA.md"):
            path.rename(path.with_name(path.name.swapcase()))
    assert reading(project) == expected

    project.close(**DRAFT)
    assert max(Counter(str(path).lower() for path in memory_texts(project)).values()) == 1


def test_an_ambiguous_date_gets_a_message(project):
    stores.everything(project)
    respell(project, lambda text: re.sub(r"2025-0\d-\d\d(?! review)", "03/04/2025", text))

    unsure = [
        item
        for item in items(project)
        if any("day first or month" in f.message for f in item.faults)
    ]
    assert {item.system for item in unsure} >= {
        "memento",
        "memory-kit",
        "arckit",
        "graveyard",
        "stratavarious",
    }
    assert not any(str(item.date) in ("2025-03-04", "2025-04-03") for item in items(project))


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_close_keeps_each_files_encoding(project, encoding):
    stores.everything(project)
    project.commit("docs: new", {"a": "x"})
    respell(project, ENCODINGS[encoding])
    before = {path: path.read_bytes() for path in memory_texts(project)}
    project.close(**DRAFT)

    changed = [path for path, data in before.items() if path.read_bytes() != data]
    assert len(changed) >= 7
    codec = {"crlf": "utf-8", "bom": "utf-8-sig"}.get(encoding, encoding)
    for path in changed:
        text = path.read_bytes().decode(codec).replace("\r\n", "\n")
        assert ENCODINGS[encoding](text) == path.read_bytes()
    assert "Round per line" in items(project, "handoff", "memento")[0].value("decisions")


NOISE = [
    "",
    "<!-- a remark -->",
    "```\n## Priority Queue\n- [2025-01-01] not an entry\n```",
    "> Zoé's aside\t ",
]
WORDS = [
    "# not a heading",
    "---",
    "```",
    "<!--",
    "[x] done",
    "**bold**",
    "café",
    "日本語",
    "a: b",
    "cart",
]
# The lines that a close is meant to replace.
REPLACED = re.compile(rb"Last updated|Halfway|^\d\. |Current state|Exports come next")


@pytest.mark.parametrize("seed", range(12))
def test_an_edit_changes_only_its_own_lines(project, seed):
    chance = random.Random(seed)
    stores.everything(project)
    project.commit("docs: new", {"a": "x"})

    def lived_in(text):
        above, *rest = re.split(r"(?m)^(?=## (?!Priority))", text)
        text = above + "".join(f"{chance.choice(NOISE)}\n\n{part}" for part in rest)
        return re.sub("\n", lambda _: chance.choice(["\n", "\n", "\r\n"]), text)

    def phrase():
        return " ".join([*chance.choices(WORDS, k=3), f"n{chance.randrange(10**6)}"])

    respell(project, lived_in)
    before = {path: path.read_bytes() for path in memory_texts(project) if path != project.handoff}
    known = Counter(item.kind for item in items(project))
    parts = ("decisions", "debt", "facts", "dead_ends", "preferences", "next_steps", "actions")
    draft = {part: [phrase(), phrase()] for part in parts}
    project.close(goal=phrase(), **draft)

    for path, data in before.items():
        after = iter(path.read_bytes().splitlines(keepends=True))
        kept = [line for line in data.splitlines(keepends=True) if not REPLACED.search(line)]
        assert [line for line in kept if line not in after] == [], path
    added = Counter(item.kind for item in items(project)) - known
    assert (added["debt"], added["dead-end"], added["fact"], added["session"]) == (2, 2, 4, 4)
    assert set(draft["facts"]) < set(project.titles("fact"))
    assert project.json("status")["next_steps"][:2] == draft["next_steps"]


@pytest.mark.parametrize(
    "parent", [".claude/agent-memory", ".claude/agent-memory-local", "../../.claude/agent-memory"]
)
def test_subagent_memory_is_read(project, parent):
    folder = (project.root / parent / "code reviewer").resolve()
    project.write(folder / "MEMORY.md", "- ★ [**Rule**](rule.md)\n")
    project.write(
        folder / "rule.md",
        "---\nname: Keep tests fast\ndescription: Rule: see PR #12\ntype: feedback\n---\nA\n\n---\nB\n",
    )

    (note,) = items(project, "note")
    assert (note.title, note.category, note.origin.subagent) == (
        "Keep tests fast",
        "feedback",
        "code reviewer",
    )
    assert note.info.description == "Rule: see PR #12"
