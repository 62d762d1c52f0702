import json
import subprocess
import time
from datetime import UTC, datetime, timedelta

import pytest
from support import PROGRAM, Project, days_ago, files_under, made_up_token

from strata_tui.search.searcher import Searcher
from strata_tui.sessions import following


def found(project, *words):
    return [hit.get("session") or hit["title"] for hit in project.json("search", *words)]


def ours(project):
    return b"".join((files_under(project.home / ".local") | files_under(project.cache)).values())


def importer(project, name="importer", start=None):
    said = project.transcript(name, start or days_ago(3)).prompt("The importer runs out of memory")
    said.run("pytest tests/test_rows.py", "E MemoryError: catalogue too big", 1).edit("src/rows.py")
    return said.reply("It now streams the supplier's file through openCatalogue, row by row.")


def mailer(project):
    said = project.transcript("mailer", days_ago(9))
    said.record("user", "Retry the mailer when it times out", gitBranch="fix/mail").edit("mail.py")
    return said.record(
        "assistant",
        [{"type": "text", "text": "Done: the importer is untouched."}],
        gitBranch="fix/mail",
    )


@pytest.fixture(params=["from transcripts", "from copies"])
def shop(project, request):
    if request.param == "from copies":
        project.run("index")
    return project


def test_a_whole_question_finds_its_session_with_the_keys_of_any_hit(shop):
    importer(shop), mailer(shop)
    shop.run("remember", "Supplier files come on Mondays", "--yes")

    hits = shop.json(
        "search", "how did we stop the importer streaming so much memory for suppliers?"
    )

    assert [hit.get("session") for hit in hits if hit["kind"] == "turn"] == ["importer", "mailer"]
    fact = next(hit for hit in hits if hit["kind"] != "turn")
    assert hits[0].keys() >= fact.keys() and not fact["has_every_word"]
    assert (hits[0]["agent"], hits[0]["turn"], hits[0]["date"]) == (
        "claude",
        1,
        str(days_ago(3).date()),
    )
    assert [hit["score"] for hit in hits] == sorted((hit["score"] for hit in hits), reverse=True)


def test_memory_with_every_word_comes_first(project):
    importer(project)
    project.run("remember", "The importer needs memory", "--yes")

    assert found(project, "importer memory") == ["The importer needs memory", "importer"]
    assert found(project, "importer memory", "--kind", "turn") == ["importer"]


@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ("DEPLOIEMENT", ["déploiement"]),
        ("kuber", ["Kubernetes"]),
        ("kubrenetes", ["Kubernetes"]),
        ("kbuerentes", ["Kubernetes"]),
        ("corruption", ["corrupted"]),
        ("c++", ["C++"]),
        ("cart.py", ["cart.py"]),
        ("为什么集群很慢", ["集群"]),
        ('"node corrupted"', ["node corrupted"]),
    ],
)
def test_accents_symbols_typos_and_scripts(project, query, marked):
    project.transcript("one").prompt(
        "Le déploiement: a Kubernetes node corrupted C++ in cart.py 蓝色集群"
    ).reply("Yes")
    project.transcript("two").prompt(
        "A C cart: corrupt-free, 群众集合" * (query != "corruption") or "No"
    ).reply("Yes")

    (hit,) = Searcher(project.loader()).search(query)

    (passage,) = hit.passages
    assert (hit.session, [passage.snippet[a:b] for a, b in passage.spans]) == ("one", marked)


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("importer file:rows.py", ["importer"]),
        ("importer file:ows.py", []),
        ("file:src", ["importer"]),
        ("importer branch:fix/mail", ["mailer"]),
        ("importer agent:codex", []),
        ("agent:claude", ["importer", "mailer"]),
        ("importer speaker:me", ["importer"]),
        ("importer speaker:agent", ["mailer"]),
        ("MemoryError speaker:tool", ["importer"]),
        ("importer since:5d", ["importer"]),
        ("importer until:5d", ["mailer"]),
        ("importer tag:ops", []),
        ('importer "times out"', ["mailer"]),
        ("open catalogue speaker:agent", ["importer"]),
    ],
)
def test_filters(project, query, wanted):
    importer(project), mailer(project)

    assert found(project, query) == wanted


def test_a_date_applies_to_the_turn_and_not_to_its_session(project):
    said = importer(project, start=days_ago(20))
    said.now = days_ago(1)
    said.prompt("Now the invoices").reply("Printed.")

    assert (found(project, "invoices since:5d"), found(project, "importer since:5d")) == (
        ["importer"],
        [],
    )


def test_every_kind_of_turn_is_found_with_its_label(shop):
    said = shop.transcript("all").prompt("Begin").reply("Begun")
    said.prompt("Use the abacus").reply("Counting")
    said.raw(type="user", uuid="again", parentUuid="all-2", message={"content": "Use the banjo"})
    said.raw(
        type="attachment",
        uuid="mid",
        attachment={"type": "queued_command", "prompt": "And the cello"},
    )
    said.raw(
        type="assistant",
        uuid="a",
        parentUuid="again",
        message={
            "content": [
                {"type": "tool_use", "id": "t", "name": "Agent", "input": {}},
                {
                    "type": "tool_use",
                    "id": "p",
                    "name": "ExitPlanMode",
                    "input": {"plan": "# Tune the dulcimer"},
                },
            ]
        },
    )
    said.raw(
        type="user",
        uuid="b",
        parentUuid="a",
        message={
            "content": [
                {"type": "tool_result", "tool_use_id": "t", "content": "The euphonium is flat"}
            ]
        },
    )
    said.raw(
        type="user",
        uuid="c",
        parentUuid="b",
        message={
            "content": '<teammate-message teammate_id="ann">The flute is ready</teammate-message>'
        },
    )
    shop.transcript("mate").record(
        "assistant", [{"type": "text", "text": "The guitar"}], teamName="band", agentName="ann"
    )
    shop.transcript("script").record("user", "The harp", entrypoint="sdk-cli").reply("Yes")

    words = ("abacus", "banjo", "cello", "dulcimer", "euphonium", "flute", "guitar", "harp")
    assert [
        (hit["what"], hit["labels"]) for word in words for hit in shop.json("search", word)
    ] == [
        ("prompt", ["rewound"]),
        ("prompt", []),
        ("prompt", []),
        ("plan", []),
        ("report", ["subagent"]),
        ("report", ["team"]),
        ("reply", ["team"]),
        ("prompt", ["headless"]),
    ]


def test_hook_output_our_brief_and_secrets_are_never_stored(shop):
    token = made_up_token()
    said = importer(shop).prompt(f"Use the key {token}").run(f"login {token}", token, 1)
    said.raw(
        type="attachment",
        uuid="h",
        attachment={"type": "hook_additional_context", "content": ["zeppelin"]},
    )
    said.prompt("Stop hook feedback:\nzeppelin").run("strata-tui search zeppelin")
    said.record(
        "assistant",
        [{"type": "tool_use", "id": "open", "name": "Bash", "input": {"command": f"use {token}"}}],
    )

    assert found(shop, "zeppelin") == []
    assert found(shop, "login key") == ["importer"]
    assert token[4:14].lower().encode() not in ours(shop).lower()


def test_only_what_a_transcript_gained_is_read(shop, monkeypatch):
    said = importer(shop)
    said.record(
        "assistant",
        [{"type": "tool_use", "id": "slow", "name": "Bash", "input": {"command": "make"}}],
    )
    assert found(shop, "importer") == ["importer"]
    size, offsets, read = said.path.stat().st_size, [], following.read_conversation
    monkeypatch.setattr(
        following, "read_conversation", lambda s, c, e: offsets.append(c.offset) or read(s, c, e)
    )
    said.record(
        "user",
        [
            {
                "type": "tool_result",
                "tool_use_id": "slow",
                "content": "Exit code 2\nlinker jam",
                "is_error": True,
            }
        ],
    )

    assert found(shop, "linker") == found(shop, "streams") == ["importer"]
    assert offsets == [size]
    assert len(shop.json("search", "make")[0]["passages"]) == 1


def test_a_forks_history_is_found_once_and_outlives_its_original(project):
    original = importer(project)
    fork = original.path.with_name("fork.jsonl")
    more = {
        "type": "user",
        "uuid": "f",
        "parentUuid": "importer-6",
        "timestamp": days_ago(2).isoformat(),
        "message": {"content": "Also gzip"},
    }
    fork.write_text(original.path.read_text() + json.dumps(more) + "\n")

    assert (found(project, "streams"), found(project, "gzip")) == (["importer"], ["fork"])
    original.path.unlink()
    assert found(project, "streams") == ["fork"]


def test_a_rewritten_transcript_is_read_again(project):
    importer(project).path.rename(project.home / "old")
    said = project.transcript("importer").prompt("Paint the shed").reply("Green")
    assert found(project, "shed") == ["importer"]
    (project.home / "old").rename(said.path)

    assert (found(project, "shed"), found(project, "streams")) == ([], ["importer"])


def test_damaged_records_give_one_warning(shop):
    for said in (importer(shop), mailer(shop)):
        said.path.write_text(said.path.read_text() + '{"type": "user", "mess\n')

    result = shop.run("search", "importer")

    assert (result.code, result.err) == (
        0,
        "strata-tui: 2 damaged or unknown records skipped in 2 sessions\n",
    )


def test_a_hit_says_which_files_changed_since(project):
    project.write("src/rows.py", "")
    importer(project, start=datetime.now(UTC) - timedelta(minutes=6))
    mailer(project)
    project.write("mail.py", "")

    changed = {hit["session"]: hit["changed_files"] for hit in project.json("search", "importer")}
    assert changed == {"importer": [], "mailer": ["mail.py"]}
    assert "1 file changed since" in project.run("search", "mailer").out


def test_all_projects_searches_each_on_its_own_terms(project):
    blog, private = Project(project.home / "code/blog"), Project(project.home / "code/private")
    importer(blog, "theirs"), importer(private, "ignored"), mailer(project)
    private.write(".strataignore", "disable\n")

    assert found(project, "importer memory") == ["mailer"]
    assert found(project, "importer memory", "--all") == ["theirs", "mailer"]
    assert found(project, "importer project:blog") == ["theirs"]
    assert f"-C {blog.root} sessions show theirs" in project.run("search", "memory", "--all").out


def test_read_only_searches_and_writes_nothing(project):
    importer(project)
    before = files_under(project.home)

    assert found(project, "streams", "--read-only") == ["importer"]
    assert files_under(project.home) == before


def test_a_search_answers_while_the_index_is_built(project, monkeypatch):
    monkeypatch.setattr("strata_tui.search.turn_index._PASSAGES_PER_BATCH", 1)
    importer(project), mailer(project)
    searcher, seen = Searcher(project.loader()), []

    searcher.refresh(lambda done, total: seen.append((done > 0, len(searcher.search("importer")))))

    assert seen == [(False, 0), (True, 1)]


def test_current_indexes_answer_alone_and_the_same_until_something_changes(project):
    def search():
        command = [PROGRAM[0], "-X", "importtime", *PROGRAM[1:], "search", "importer", "--json"]
        done = subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=True)
        return "msgspec" not in done.stderr, json.loads(done.stdout)

    def settled():
        time.sleep(0.05)
        was_quick, hits = search()
        assert not was_quick
        assert search() == (True, hits) or search() == (True, hits)
        return len(hits)

    importer(project)
    assert settled() == 1
    project.write(project.auto_memory / "a.md", "---\nname: Importer\n---\nSlow.\n")
    assert settled() == 2
    mailer(project)
    assert settled() == 3
    project.run("sessions", "forget", "mailer", "--yes")
    assert settled() == 2
    next(project.cache.rglob("turns.sqlite")).write_bytes(b"junk" * 2000)
    assert settled() == 2
