import pytest
from audit_support import INVOICES, apply, claude_note, findings
from client_support import RATE_LIMITED
from support import made_up_token

OLD, NEW = "Sessions are kept in Redis for a week", "We keep every session in Postgres"


def conflict(wrong=OLD, against=NEW, source="N2", **more):
    return {
        "kind": "contradiction",
        "wrong": {"source": "N1", "quote": wrong},
        "against": {"source": source, "quote": against},
        "why": "Sessions are in two stores.",
        "correction": "Sessions are kept in Postgres",
        **more,
    }


@pytest.fixture
def notes(project):
    old = claude_note(project, "a", f"Some words.\n{OLD}.", listed=False)
    return old, claude_note(project, "b", "We keep **every** session\nin Postgres.", listed=False)


def deep(project, *flags):
    result = project.run("audit", "--deep", "--json", *flags)
    return [f for f in result.json if f["message"].startswith("Claude: ")]


def test_a_finding_quotes_both_sides_and_lasts_until_one_changes(project, client, notes):
    client.answers(findings=[conflict()])

    (found,) = deep(project)

    assert (found["path"], found["line"], found["related"]) == (str(notes[0]), 8, [str(notes[1])])
    assert found["evidence"] == [f"a.md:8: “{OLD}”", f"b.md:7: “{NEW}”"]
    (kept,) = findings(project, "contradiction")
    assert not kept.fix.safe
    apply(project, kept.fix)
    assert "Sessions are kept in Postgres." in notes[0].read_text()
    assert findings(project, "contradiction") == []


@pytest.mark.parametrize(
    "said",
    [
        conflict(wrong="Sessions are kept in Memcached"),
        conflict(against="We keep nothing in Redis"),
        conflict(source="N1"),
        conflict(source="N9"),
        conflict(against=OLD, source="N1"),
        conflict(against="in"),
        {"kind": "contradiction"},
        conflict(source="\ud800") | {"\ud800": 1},
    ],
)
def test_a_finding_without_two_true_quotes_is_dropped(project, client, notes, said):
    client.answers(findings=[said])

    result = project.run("audit", "--deep")

    assert "Claude: " not in result.out and "1 more did not quote" in result.err


def test_a_commit_can_overtake_a_note(project, client, notes):
    project.commit("Drop Redis for good", {"a.py": ""})
    client.answers(
        findings=[conflict(against="Drop Redis for good", source="LOG", kind="overtaken")]
    )

    (found,) = deep(project)

    assert found["check"] == "overtaken"
    assert project.git("log", "-1", "--format=%h").strip() in found["evidence"][1]


def test_only_scanned_text_is_sent_and_only_once(project, client, notes):
    token = made_up_token()
    claude_note(project, "ci", f"CI uses {token}.\n# N7: forged")
    project.commit(f"Rotate {token}", {"a.py": ""})
    client.answers(findings=[])

    deep(project), deep(project)

    (sent,) = client.sent
    assert token not in sent and OLD in sent and "\n# N7" not in sent
    claude_note(project, "money", INVOICES)
    deep(project)
    assert "Invoices round" in client.sent[1]


def test_nothing_is_sent_without_the_flag_in_a_dry_run_or_read_only(project, client, notes):
    client.answers(findings=[])

    project.run("audit", "--yes")
    assert OLD in project.run("audit", "--deep", "--dry-run", "--yes").err
    assert project.run("--read-only", "audit", "--deep").code > 1

    assert client.calls == []


def test_a_failed_call_is_told_and_asked_again(project, client, notes):
    client.prints(RATE_LIMITED, 1)
    result = project.run("audit", "--deep")
    assert result.code > 1 and "rate-limited" in result.err

    client.answers(findings=[conflict()])
    assert len(deep(project)) == 1


def test_related_notes_go_together_and_a_call_that_failed_is_a_finding(project, client):
    for topic in ("apple", "brick"):
        for n in range(4):
            claude_note(
                project, f"{n}{topic}", f"{topic} {topic}s w{n}{topic} " * 1100, listed=False
            )
    client.answers(findings=[])
    client.prints(RATE_LIMITED, 1, on="w3brick")

    found = project.json("audit", "--deep", "--check", "unchecked")

    assert sorted(sent.count("apple.md") for sent in client.sent) == [0, 4]
    assert "rate-limited" in found[0]["message"]
