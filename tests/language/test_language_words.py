import pytest

from strata_tui.language.words import same_topic, terms


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("em-dashes", "the em dash"),
        ("Préférences", "preferences"),
        ("squashing migrations", "a migration was squashed"),
        ("vérifier les tableaux", "vérifiez le tableau"),
    ],
)
def test_terms_meet(a, b):
    assert terms(a) == terms(b) != frozenset()


@pytest.mark.parametrize(("a", "b"), [("pnpm", "npm"), ("C++", "C#"), ("3.11", "3.12")])
def test_terms_stay_apart(a, b):
    assert terms(a).isdisjoint(terms(b))


def test_other_scripts_have_terms():
    assert terms("数据库") < terms("数据库备份")
    assert terms("Привет, мир") == {"привет", "мир"}
    assert terms("हिन्दी भाषा") == {"हिन्दी", "भाषा"}


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Use Redis for sessions", "Sessions use Redis"),
        ("Commit message style", "Style of commit messages"),
        ("DB migration notes", "database_migrations"),
        ("Lock file policy", "Lockfile policy"),
        ("No em-dashes", "Avoid em dashes"),
        ("Use pnpm, not npm", "Prefer pnpm over npm"),
        ("Kubernetes upgrade", "Kuberentes upgrade"),
        ("Règles de déploiement", "regle du deploiement"),
    ],
)
def test_same_topic(a, b):
    assert same_topic(a, b)
    assert same_topic(b, a)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Use Redis for sessions", "Use Redis for rate limits"),
        ("Python 3.11 upgrade", "Python 3.12 upgrade"),
        ("API v1", "API v2"),
        ("Log 2026-03-04", "Log 2026-04-03"),
        ("Use pnpm", "Use npm"),
        ("Tabs over spaces", "Spaces over tabs"),
        ("Checks before deploy", "Checks after deploy"),
        ("Mock the database", "Never mock the database"),
        ("Deploy process", "Staging deploy process"),
        ("", ""),
    ],
)
def test_different_topics(a, b):
    assert not same_topic(a, b)
    assert not same_topic(b, a)
