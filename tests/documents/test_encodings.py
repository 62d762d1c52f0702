import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strata_tui.documents.encoding import decode

NOTES = {
    "French": ("Déploiement", "On déploie sur le cluster bleu : c’est réglé — à revoir en été."),
    "Russian": ("Развёртывание", "Выкладываем только в синий кластер, иначе сборка падает."),
    "Japanese": ("デプロイの手順", "本番へのデプロイは青いクラスタを使う。設定を必ず確認する。"),
}
UNICODE = ("utf-8", "utf-8-sig", "utf-16")
SAVED_AS = [
    *((language, encoding) for language in NOTES for encoding in UNICODE),
    ("French", "utf-16-le"),
    ("French", "cp1252"),
    ("Russian", "cp1251"),
    ("Japanese", "shift_jis"),
]


@pytest.mark.parametrize(("language", "encoding"), SAVED_AS)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_note_is_read_and_keeps_its_bytes_when_mended(project, language, encoding, ending):
    title, body = NOTES[language]
    text = f'---\nname: ""\ntype: project\n---\n# {title}\n\n{body}\n'.replace("\n", ending)
    path = project.write(project.auto_memory / "deploy.md", text.encode(encoding))

    assert project.titles("note") == [title]
    assert [hit["snippet"] for hit in project.json("search", body.split()[0][:6])] == [body]
    (finding,) = project.json("audit", "--check", "frontmatter")
    project.run("audit", "--apply", finding["id"], "--yes")
    assert path.read_bytes() == text.replace('""', '"deploy"').encode(encoding)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "plain",
        "~{ab~} and +AGE-",
        "\x1b[31mFAILED\x1b[0m ✓\x07",
        "\x1b$Bab\x1b(B",
        '<meta charset="windows-1251">é',
        "→",
        "año €5",
        "a" * 300_000 + "é",
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_utf8_is_never_taken_for_something_else(text):
    document = decode(text.encode())
    assert (document.text, document.encode(f"{text} 日 →")) == (text, f"{text} 日 →".encode())


@settings(derandomize=True, database=None, deadline=None, max_examples=500)
@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\r\ufeff")))
def test_nor_is_any_other_text(text):
    assert decode(f"# {text}".encode()).encode(f"# {text}日") == f"# {text}日".encode()


@pytest.mark.parametrize("line", ["Don’t run it twice.", "Größe prüfen", "The café is closed"])
def test_one_line_of_windows_1252(line):
    assert decode(line.encode("cp1252")).text == line


@pytest.mark.parametrize(("line", "encoding"), [("Сборка падает.", "cp1251"), ("テスト", "cp932")])
def test_one_foreign_line_in_a_long_english_note(line, encoding):
    text = "The build runs on every push, and takes about a minute.\n" * 80 + line
    assert decode(text.encode(encoding)).text == text


def test_a_stray_byte_does_not_hide_invisible_characters(project):
    path = project.write(project.auto_memory / "a.md", "Run \u202eit\n".encode() + b"Don\x92t\n")
    assert [hit["rule"] for hit in project.json("scan", path)] == ["bidi-control"]
    assert "bidi-control" in project.run("audit", "--check", "injection").out


def test_utf8_cut_inside_a_character_keeps_the_rest():
    data = "Réglé à moitié\nÉté".encode()[:-1]
    document = decode(data)
    assert document.text.startswith("Réglé à moitié\nÉt")
    assert document.encode(f"New\n{document.text}") == b"New\n" + data


def test_a_character_that_shift_jis_spells_in_two_ways_keeps_its_spelling():
    data = b"\xfb\xfc" + f"橋さんへ。{NOTES['Japanese'][1]}\r\n".encode("cp932")
    document = decode(data)
    assert document.text.startswith("髙橋さんへ")
    assert document.encode(f"{document.text}追記\n") == data + "追記\r\n".encode("cp932")


def test_big_endian_utf16_stays_so():
    data = "\ufeffone\n".encode("utf-16-be")
    assert decode(data).encode("one\ntwo\n") == data + "two\n".encode("utf-16-be")
