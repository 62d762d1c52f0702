import pytest
from curating import DEPLOYS, INDEX, claude_notes, curated, retired, vault_note
from support import made_up_token


def test_forgetting_archives_linked_notes_and_drops_their_rows(project):
    folder = claude_notes(project)
    files = curated(project, "forget", "Deploy from main", "release.md")

    assert files[folder / "_archive/feedback_deploys.md"] == DEPLOYS
    assert folder / "release.md" not in files
    assert files[folder / "MEMORY.md"] == "# Memory\n\n- [Tax rates](tax.md) — in a file\n"


@pytest.mark.parametrize(
    ("row", "left"),
    [
        ("- tax.md: the rates\n", ""),
        ("| [Tax](tax.md) | rates |\n", ""),
        ("- [Tax](tax.md) — a hint that\n  is wrapped\n  - A fact\n", "  - A fact\n"),
        ("- [Tax](tax.md), [Release](release.md)\n", "- Tax, [Release](release.md)\n"),
    ],
)
def test_a_row_goes_only_if_it_is_the_notes_own(project, row, left):
    folder, first = claude_notes(project), "- [Deploys](feedback_deploys.md)\n"
    project.write(folder / "MEMORY.md", first + row)
    assert curated(project, "forget", "tax")[folder / "MEMORY.md"] == first + left


def test_a_rename_is_followed_by_rows_links_and_mentions(project):
    folder = claude_notes(project)
    files = curated(project, "rename", "deploy-rule", "Ship: from [main] #1")

    new = "feedback_ship_from_main_1"
    assert files[folder / f"{new}.md"] == DEPLOYS.replace("deploy-rule", '"Ship: from [main] #1"')
    assert f"- [Ship: from \\[main\\] #1]({new}.md) — never" in files[folder / "MEMORY.md"]
    assert f"as [[{new}]] and `{new}.md` say" in files[folder / "release.md"]
    assert f"[[{new}|Deploy]]" in files[folder / "tax.md"]


@pytest.mark.parametrize(
    ("command", "new"),
    [(("rename", "tax", "Rates"), "rates.md"), (("forget", "tax"), "_archive/tax.md")],
)
def test_a_path_in_prose_follows_its_note(project, command, new):
    folder = ".claude/agent-memory/clerk"
    project.write(f"{folder}/tax.md", "# Tax\n\nRates live in a file.\n")
    project.write("docs/tax.md", "# Another file\n")
    said = "Read `{0}/{1}`, {2}/{0}/{1} and docs/tax.md, not https://example.com/{0}/tax.md.\n"
    rules = project.write("CLAUDE.md", said.format(folder, "tax.md", project.root))
    beside = project.write(f"{folder}/cards.md", "# Cards\n\nSee ./tax.md first.\n")
    project.run("inbox", "resolve", "tax", "cards", "--yes")

    files = curated(project, *command)

    assert files[rules] == said.format(folder, new, project.root)
    assert command[0] == "forget" or f"See {new} first." in files[beside]


@pytest.mark.parametrize(("title", "stem"), [("Tax", "tax-2"), ("Memory", "memory-2")])
def test_a_rename_takes_no_name_that_is_in_use(project, title, stem):
    folder = claude_notes(project)
    files = curated(project, "rename", "release", title)
    assert f"- ★ [**{title}**]({stem}.md) — Tuesdays" in files[folder / "MEMORY.md"]


@pytest.mark.parametrize("command", [("rename", "Rates"), ("tag", "vat"), ("move", "--to", "user")])
def test_bom_line_ends_remarks_and_mode_stay(project, command):
    text = "\ufeff---\r\nname: tax # short\r\nodd: {a: 1}\r\ntype: project\r\n---\r\nRates.\r\n"
    path = project.write(project.auto_memory / "tax.md", text)
    path.chmod(0o600)
    project.run("note", command[0], "tax", *command[1:], "--yes")

    (path,) = project.auto_memory.iterdir()
    edits = {"rename": ("tax #", '"Rates" #'), "move": ("project", "user")}
    old, new = edits.get(command[0], ("project\r\n", "project\r\ntags: [vat]\r\n"))
    assert path.read_bytes().decode() == text.replace(old, new)
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("#a #b", "#b #vat"),
        ('"#a #b"', '"#b #vat"'),
        ("[#a, #b]", "[#b, #vat]"),
        ("[a, b] # why", "[b, vat] # why"),
        ('["a", "b"]', '["b", "vat"]'),
        ("\n    - a\n    - b", "\n    - b\n    - vat"),
    ],
)
def test_tags_keep_their_spelling(project, before, after):
    path = vault_note(project, "rates.md", "Rates", before)
    text = path.read_text()
    project.run("note", "tag", "Rates", "#VAT,b", "--yes")
    project.run("note", "tag", "Rates", "a", "--remove", "--yes")
    assert path.read_text() == text.replace(before, after)


def test_merging_keeps_text_and_tags_and_repoints_links(project):
    folder = claude_notes(project)
    project.run("note", "tag", "tax", "vat", "--yes")
    files = curated(project, "merge", "tax", "deploy-rule", "release")

    keeper = files[folder / "release.md"]
    assert "Rates live in a file." in keeper and "Deploy from main only." in keeper
    assert "tags: [vat]" in keeper and "[[" not in keeper
    assert (
        files[folder / "MEMORY.md"] == "# Memory\n\n- ★ [**Release day**](release.md) — Tuesdays\n"
    )


def test_a_superseded_note_is_retired_and_only_its_successor_still_cites_it(project):
    folder = claude_notes(project)

    def check():
        assert retired(project) == {"deploy-rule"}

    files = curated(project, "supersede", "deploy-rule", "release", check=check)
    assert "by [release](release.md).\n\nDeploy from main" in files[folder / "feedback_deploys.md"]
    assert "[[deploy-rule]]" in files[folder / "release.md"]
    assert "[[release|Deploy]]" in files[folder / "tax.md"]
    assert "feedback_deploys" not in files[folder / "MEMORY.md"]


def test_a_successor_takes_the_place_in_the_index(project):
    folder = claude_notes(project)
    project.write(folder / "vat.md", "---\nname: VAT by line\ndescription: Rounded\n---\nText.\n")
    files = curated(project, "supersede", "tax", "vat")
    assert files[folder / "MEMORY.md"].endswith("Tuesdays\n- [VAT by line](vat.md) — Rounded\n")


def test_a_name_that_is_used_twice_is_no_news_either(project):
    claude_notes(project)
    for note in ("tax", "release"):
        curated(project, "rename", note, "Same title")


def test_a_note_that_was_waiting_still_waits_as_new(project):
    project.write(project.auto_memory / "tax.md", "---\nname: tax\n---\nRates.\n")
    project.run("note", "tag", "tax", "vat", "--yes")
    project.run("note", "rename", "tax", "Rates", "--yes")
    listed = [(each["path"], each["change"]) for each in project.json("inbox")]
    assert listed == [(str(project.auto_memory / "rates.md"), "new")]


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (("forget", "tax", "nothing"), 2, "nothing: no note has this"),
        (("forget", "Rates"), 2, "2 notes have this name"),
        (("rename", "tax", " "), 2, "a title has 1 to 200"),
        (("rename", "tax", f"Key {made_up_token()}"), 3, "blocked: secret"),
        (("rename", "tax"), 2, "note rename NOTE TITLE"),
        (("tag", "tax", "a]b"), 2, "a tag has up to"),
        (("merge", "tax", "tax.md"), 2, "no other note"),
        (("move", "tax", "--to", "decision"), 2, "give user, feedback, project, reference, all"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(project, arguments, code, said):
    folder = claude_notes(project)
    vault_note(project, "a.md", "Rates")
    vault_note(project, "b.md", "Rates")
    before = project.memory_files()
    result = project.run("note", *arguments, "--yes")

    assert (result.code, said in result.err) == (code, True), result.err
    assert project.memory_files() == before and (folder / "MEMORY.md").read_text() == INDEX


def _vault(project):
    rows = "- `one.md` — One\n- `two.md` — Two\n"
    project.write(
        project.store / "MEMORY.md", f"# StrataVarious Vault — Index\n\n## Decisions\n\n{rows}"
    )
    vault_note(project, "decisions/one.md", "One")
    vault_note(project, "decisions/two.md", "Two", body="After [[one]].")


def _kit(project):
    project.write("context/handoffs/HANDOFF-TEMPLATE.md", "# Handoff\n")
    project.write("knowledge/index.md", "## Index\n\n- [[one]] — One\n- [[two]] — Two\n")
    project.write("knowledge/concepts/one.md", "---\ntitle: One\nstatus: canonical\n---\n\nA.\n")
    project.write("knowledge/concepts/two.md", "---\ntitle: Two\n---\n\nAfter [[concepts/one]].\n")


def _kit_documents(project):
    project.write("context/handoffs/HANDOFF-TEMPLATE.md", "# Handoff\n")
    project.write("projects/cafe/research/one.md", "# One\n\nA.\n")
    project.write("projects/cafe/README.md", "# Two\n\nAfter [it](research/one.md).\n")


def _katra(project):
    project.write("katra/config.yml", "title: Webshop\n")
    for title, body in (("One", "A."), ("Two", "After [[one]].")):
        text = f'---\ntitle: {title}\ndate: "2025-03-13"\ntype: decision\n---\n\n{body}\n'
        project.write(f"katra/decisions/2025-03-13-{title.lower()}.md", text)


@pytest.mark.parametrize("store", [_vault, _kit, _kit_documents, _katra])
@pytest.mark.parametrize(
    ("command", "live"),
    [
        ("forget One", {"Two": []}),
        ("rename One First", {"First": [], "Two": []}),
        ("tag One vat", {"One": ["vat"], "Two": []}),
        ("merge One Two", {"Two": []}),
        ("supersede One Two", {"Two": []}),
        ("move One --to rule", {"Two": []}),
    ],
)
def test_every_system_that_has_notes_can_be_curated(project, store, command, live):
    store(project)

    def check():
        notes = (each for each in project.json("list", "--kind", "note") if not each["retired"])
        assert {n["title"]: [t for t in n["tags"] if t != "tax"] for n in notes} == live

    curated(project, *command.split(), check=check)


def test_an_index_that_gives_the_title_after_the_name_follows_a_rename(project):
    _vault(project)
    files = curated(project, "rename", "One", "First")
    assert "- `first.md` — First\n- `two.md` — Two" in files[project.store / "MEMORY.md"]


@pytest.mark.parametrize(("action", "joint"), [("merge", "into"), ("supersede", "by")])
def test_the_history_names_the_other_note_without_its_secret(project, action, joint):
    vault_note(project, "old.md", "Old key")
    vault_note(project, "new.md", f"Key {made_up_token()}")
    assert project.run("note", action, "old.md", "new.md", "--yes", "--allow", "secret").code == 0

    title = project.run("history", "--json").json[0]["title"]
    assert title.endswith(f"Old key {joint} Key [REDACTED]")
    records = project.home.glob(".local/state/strata-tui/projects/*/history/*/*.json")
    assert not any(made_up_token() in record.read_text() for record in records)
