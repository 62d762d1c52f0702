"""Cues and the source session: written with an item, read back, found and shown."""

import frontmatter
import pytest
import stores
from stores import items
from support import made_up_token

from strata_tui.errors import BlockedError
from strata_tui.model.draft import Entry, Part
from strata_tui.notes.add import propose_entry
from strata_tui.ui.pages.items import item_page
from strata_tui.ui.pages.page import Look, unfolded
from strata_tui.writing.writer import commit

SESSION, LATER = "3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c", "9a8b7c6d-1e2f-4a3b-8c4d-5e6f7a8b9c0d"
CUES = (
    "src/cart.py",
    'KeyError: "rate", in `total()`',
    "it's # not a remark]",
    "C:\\new\\U0001F600 ``` `",
    "`",
    "None",
    "123",
    "a · **Why:** b",
    "- [x], {y}: *z <!--",
    "集群 🙂",
    "long " * 120 + "zeppelin",
)


@pytest.fixture(params=["stratavarious", "memory_kit"])
def keeper(request, project):
    getattr(stores, request.param)(project)
    return request.param


def keep(project, part, title, cues=CUES, session=SESSION, turn=12, **details):
    entry = Entry(part, title, {"cues": "\n".join(cues), **details}, session=session, turn=turn)
    loader = project.loader()
    commit(loader.workspace, propose_entry(loader, entry))
    return next(item for item in items(project) if item.title == title)


def listed(project, title):
    row = next(row for row in project.json("list") if row["title"] == title)
    return tuple(row["cues"]), row["origin_session"], row["origin_turn"]


def test_a_new_note_keeps_them_in_a_header_that_yaml_reads(project, keeper):
    note = keep(project, Part.NOTES, "Totals drift", body="Use Decimal.")

    assert listed(project, "Totals drift") == (CUES, SESSION, 12) and not note.faults
    header = frontmatter.loads(note.path.read_text()).metadata
    assert (header["cues"], header["origin_session"]) == (list(CUES), SESSION)


def test_a_note_without_them_has_no_such_keys(project, keeper):
    note = keep(project, Part.NOTES, "Totals drift", (), "", body="Use Decimal.")

    assert listed(project, "Totals drift") == ((), None, None)
    assert not {"cues", "origin_turn"} & set(frontmatter.loads(note.path.read_text()).metadata)


def test_an_addition_joins_cues_and_keeps_the_first_session(project, keeper):
    keep(project, Part.NOTES, "Totals drift", CUES[:4], body="Use Decimal.")
    note = keep(project, Part.NOTES, "Totals drift", CUES[2:], LATER, 3, body="Round per line.")

    assert listed(project, "Totals drift") == (CUES, SESSION, 12)
    assert frontmatter.loads(note.path.read_text())["updated_from"] == [f"{LATER} turn 3"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("cues:\n    - vat\n    - 'a, b'\n", "cues:\n    - vat\n    - 'a, b'\n    - \"new\"\n"),
        ("Cues: [vat, 'a, b']  # mine\n", "Cues: [vat, 'a, b', \"new\"]  # mine\n"),
        ("cues: vat\n", 'cues: ["vat", "new"]\n'),
        ("cues: []\n", 'cues: ["vat", "new"]\n'),
    ],
)
def test_an_addition_leaves_a_persons_own_bytes(project, before, after):
    def note(keys):
        return stores.VAULT_NOTE.replace("webshop\n", f"webshop\n{keys}").replace("\n", "\r\n")

    path = project.write(project.vault / "rates.md", note(before))
    keep(project, Part.NOTES, "Rates live in a file", ["vat", "new"], body="One for each year.")

    origin = f'origin_session: "{SESSION}"\norigin_turn: 12\n'
    assert path.read_bytes().startswith(note(after + origin).encode())


@pytest.mark.parametrize(
    "graveyard",
    [
        "",
        stores.GRAVEYARD,
        "# Polling\nWhy: locks\n\n# Caching\nWhy: stale",
        "# Graveyard\n## Storage\n### Polling\n- Why: locks\n## Conclusions\n- Measure.\n",
    ],
)
def test_a_dead_end_keeps_them_in_any_graveyard(project, graveyard):
    project.write(project.graveyard, graveyard)
    before = [(item.title, item.info) for item in items(project)]
    dead_end = keep(project, Part.DEAD_ENDS, "Floats", why="they drift")

    assert listed(project, "Floats") == (CUES, SESSION, 12) and dead_end.info.why == "they drift"
    assert [(item.title, item.info) for item in items(project)][:-1] == before
    assert project.graveyard.read_text().startswith(graveyard)


def test_a_later_trigger_brings_its_cues_to_the_same_dead_end(project):
    keep(project, Part.DEAD_ENDS, "Floats", ["a"], why="they drift")
    keep(project, Part.DEAD_ENDS, "Floats", ["a", "b"], LATER, triggers="float(")

    assert project.titles("dead-end") == ["Floats"]
    assert listed(project, "Floats") == (("a", "b"), SESSION, 12)


@pytest.mark.parametrize(("part", "detail"), [(Part.NOTES, "body"), (Part.DEAD_ENDS, "why")])
def test_they_are_found_and_shown_but_make_nothing_new(project, keeper, part, detail):
    item = keep(project, part, "Floats", **{detail: "They drift."})
    before = project.memory_files()
    keep(project, part, "Floats", ["other"], LATER, **{detail: "They drift."})

    assert project.memory_files() == before
    for word in ("KeyError", "zeppelin"):
        (hit,) = project.json("search", word)
        assert hit["title"] == "Floats" and word in hit["snippet"]
    lines = unfolded(item_page(project.loader(), item).lines(200), Look(200))
    assert CUES[1].replace("`", "") in "".join(line.text.plain for line in lines).replace("`", "")


def test_a_secret_among_the_cues_stays_out_of_the_index(project):
    token = made_up_token()
    text = stores.VAULT_NOTE.replace("webshop\n", f'webshop\ncues: ["{token}", "zeppelin"]\n')
    project.write(project.vault / "rates.md", text)

    assert len(project.json("search", "zeppelin")) == 1
    assert not any(token[4:].encode() in p.read_bytes() for p in project.cache.rglob("*.sqlite*"))


@pytest.mark.parametrize("part", [Part.NOTES, Part.DEAD_ENDS])
def test_quoting_a_cue_hides_no_secret_from_the_scan(project, part):
    with pytest.raises(BlockedError):
        keep(project, part, "Login", [f'password="{made_up_token()[4:20]}"'])


def test_claudes_own_key_names_the_session(project):
    header = (
        f"name: uv\nmetadata: \n  cues:\n    - pip\n  originSessionId: {SESSION}\n  origin_turn: x"
    )
    project.write(project.auto_memory / "uv.md", f"---\n{header}\n---\nUse uv.\n")

    assert listed(project, "uv") == (("pip",), SESSION, None)


@pytest.mark.parametrize("successor_exists", [False, True])
def test_a_superseded_note_is_retired_and_leaves_the_index(project, keeper, successor_exists):
    old = keep(project, Part.NOTES, "Install with npm", body="It is there.")
    if successor_exists:
        keep(project, Part.NOTES, "Prefer workspaces", body="Faster.")
    new = keep(project, Part.NOTES, "Prefer workspaces", body="Faster.", supersedes=old.title)

    notes = [(i.title, i.retired) for i in items(project) if i.title in (old.title, new.title)]
    assert sorted(notes) == [(old.title, True), (new.title, False)]
    index = project.loader().systems.of(new).indexes()[0].path.read_text()
    assert new.path.stem in index and old.path.stem not in index
