import threading

import pytest
from support import Project, days_ago

from strata_tui.errors import BadInputError
from strata_tui.search.searcher import Searcher


def note(project, title, body, age=1, category="decision", tags="#ops", owner="webshop"):
    header = f'date: {days_ago(age).date()}\ncategorie: {category}\ntags: "{tags}"\nprojet: {owner}'
    name = f"n{len(list(project.vault.glob('*.md')))}.md"
    return project.write(project.vault / name, f"---\n{header}\n---\n\n# {title}\n\n{body}\n")


def titles(project, query, **options):
    return [hit.title for hit in Searcher(project.loader()).search(query, **options)]


@pytest.mark.parametrize(
    ("query", "title", "marked"),
    [
        ("DEPLOIEMENT coeur", "French", ["déploiement", "cœur"]),
        ("kuber", "Cluster", ["Kubernetes"]),
        ("kubrenetes", "Cluster", ["Kubernetes"]),
        ("nodes", "Cluster", ["node"]),
        ("集群", "Chinese", ["集群"]),
        ("배포", "Korean", ["배포"]),
        ("c++", "Plus", ["C++"]),
        ("c#", "Sharp", ["C#"]),
        ("foo-bar", "Plus", ["foo-bar"]),
        ("cart.py", "Sharp", ["cart.py"]),
        ('"bar and foo"', "Plain", ["bar and foo"]),
        ("КЛАСТЕР", "Russian", ["кластера"]),
    ],
)
def test_a_query_finds_its_note_and_marks_the_match(project, query, title, marked):
    note(project, "French", "Le déploiement est au cœur du travail.")
    note(project, "Cluster", f"{'Words come first. ' * 20}Kubernetes drains a node.")
    note(project, "Chinese", "部署前先检查蓝色集群的告警")
    note(project, "Apart", "群众集合")
    note(project, "Korean", "금요일에는 배포를 하지 않는다")
    note(project, "Plus", "The C++ build needs foo-bar.")
    note(project, "Sharp", "The C# port of cart.py.")
    note(project, "Plain", "The C build needs bar and foo.")
    note(project, "Russian", "Состояние кластера")

    (hit,) = Searcher(project.loader()).search(query)

    assert (hit.title, hit.line) == (title, 10)
    assert [hit.snippet[start:end] for start, end in hit.spans] == marked


def test_titles_count_most_then_whole_words_and_recency_only_mildly(project):
    for number in range(8):
        note(project, f"Other {number}", "Nothing of interest is here.")
    note(project, "Old", "We restart the cache nightly.", age=300)
    note(project, "Longer", "We restart the cachet nightly.")
    note(project, "New", "We restart the cache nightly.")
    note(project, "Cache", "We restart the thing nightly.", age=300)

    assert titles(project, "cache") == ["Cache", "New", "Old", "Longer"]


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("queue", {"Error", "Old", "Global", "Queue polling"}),
        ("queue tag:#Redis", {"Error"}),
        ("tag:redis tag:ops", {"Error"}),
        ("queue tag:red", set()),
        ("queue category:errors", {"Error"}),
        ("queue kind:dead", {"Queue polling"}),
        ("kind:note since:2w", {"Error", "Global"}),
        ("kind:note since:2weeks", {"Error", "Global"}),
        (f"queue kind:note since:{days_ago(5).date()}", {"Error", "Global"}),
        ("queue project:blog", {"Theirs"}),
        ("queue project:global", {"Global"}),
        ("full tag:", {"Error"}),
    ],
)
def test_filters(project, query, wanted):
    note(project, "Error", "The queue was full.", category="error", tags="#ops #redis")
    note(project, "Old", "The queue is new.", age=40)
    note(project, "Global", "A queue needs a cap.", owner="global")
    note(project, "Theirs", "Their queue is slow.", owner="blog")
    project.run("bury", "Queue polling", "--why", "Too slow", "--yes")

    assert set(titles(project, query)) == wanted


@pytest.mark.parametrize("query", ["kind:nonsense", "since:soon", "since:99999y"])
def test_a_bad_filter_says_what_fits(project, query):
    with pytest.raises(BadInputError, match=query):
        titles(project, query)


@pytest.mark.parametrize(
    "query", ["", '"', "a AND (", "NEAR(a b)", "*", "title:x ^y", "' OR 1 --", "\0"]
)
def test_syntax_is_only_text(project, query):
    note(project, "Queue", "It was full.")

    assert titles(project, query) == []


def test_all_projects_adds_the_shared_vault_and_their_auto_memory(project):
    note(project, "Vault", "Their queue is slow.", owner="blog")
    blog = Project(project.home / "code/blog")
    blog.write(blog.auto_memory / "a.md", "---\nname: Native\ndescription: The queue\n---\nSlow.\n")

    assert titles(project, "queue") == []
    assert set(titles(project, "queue", all_projects=True)) == {"Vault", "Native"}
    assert set(titles(project, "queue project:blog")) == {"Vault", "Native"}


def test_a_refresh_follows_edits_and_removals_while_searches_go_on(project):
    edited, removed = note(project, "One", "An apple."), note(project, "Two", "An apple.")
    searcher = Searcher(project.loader())
    assert len(searcher.search("apple")) == 2
    project.write(edited, edited.read_text().replace("apple", "orange"))
    for number in range(150):
        note(project, f"Pear {number}", "A pear.")
    removed.unlink()

    refresh = threading.Thread(target=searcher.refresh)
    refresh.start()
    while refresh.is_alive():
        assert all(hit.title.startswith("Pear") for hit in searcher.search("pear"))

    assert searcher.search("apple") == []
    assert [hit.item.path for hit in searcher.search("orange")] == [edited]
    assert len(searcher.search("pear", limit=500)) == 150


def test_the_command_prints_ranked_hits_and_takes_filters_as_flags(project):
    path = note(project, "Queue", "The queue was \x1b[31mfull.", category="error")
    note(project, "Other", "A queue needs a cap.", owner="global")

    first, second = project.json("search", "queue")

    assert (first["path"], first["kind"], first["line"]) == (str(path), "note", 1)
    assert first["score"] > second["score"] > 0
    assert second["snippet"] == "A queue needs a cap."
    assert [hit["title"] for hit in project.json("search", "queue", "--global")] == ["Other"]
    assert len(project.json("search", "--category", "error", "--since", "7d")) == 1
    assert len(project.json("search", "queue", "--limit", "1")) == 1
    assert "\x1b" not in project.run("search", "queue").out
    assert project.run("search").code == project.run("search", "a", "--limit", "0").code == 2
