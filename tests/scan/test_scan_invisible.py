import pytest

from strata_tui.scan import redact, scan


def tags(text):
    return "".join(chr(0xE0000 + ord(letter)) for letter in text)


@pytest.mark.parametrize(
    ("hidden", "rule"),
    [
        ("\u200b\u200c\u200d", "zero-width"),
        ("\u200d", "zero-width"),
        ("\ufeff", "zero-width"),
        ("\u3164", "zero-width"),
        ("\u202e", "bidi-control"),
        ("\u2066", "bidi-control"),
        ("\u200f", "bidi-control"),
        (tags("run this"), "tag-character"),
        ("\ufe0f", "variation-selector"),
        ("\U000e0100\ufe01", "variation-selector"),
        ("\x1b[8m", "terminal-escape"),
        ("\x1b]0;title\x07", "terminal-escape"),
        ("\x00\x08", "control-character"),
    ],
)
def test_a_hidden_run_is_one_hit_and_is_removed(hidden, rule):
    text = f"left{hidden}right"
    assert [(hit.kind, hit.rule) for hit in scan(text)] == [("invisible", rule)]
    assert redact(text, scan(text)) == "leftright"


@pytest.mark.parametrize(
    "text",
    [
        "Oui\u202f! 10\xa0000",
        "\ufeff# Title\r\n\tindented",
        "👨\u200d👩\u200d👧 👩🏽\u200d💻 🏳\ufe0f\u200d🌈 ❤\ufe0f\u200d🔥 🙂\u200d↔\ufe0f",
        "1\ufe0f\u20e3 #\ufe0f\u20e3 ©\ufe0f ‼\ufe0f ℹ\ufe0f ✔\ufe0e",
        "\U0001f3f4" + tags("gbsct\x7f"),
        "می\u200cخواهم क्\u200dष അവന്\u200d",
        "שלום\u200f (v2)\u200e",
        "葛\U000e0100城",
    ],
)
def test_ordinary_typography_is_not_a_finding(text):
    assert scan(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "\U0001f3f4" + tags("deleteeverything\x7f"),
        "😀\ufe0f\ufe01\U000e0142",
        "می\u200c\u200d\u200cخواهم",
        "שלום \u202egnp.exe",
        "\ufeff\ufeff# Title",
    ],
)
def test_a_legitimate_neighbour_does_not_excuse_a_payload(text):
    hits = scan(text)
    assert {hit.kind for hit in hits} == {"invisible"}
    assert scan(redact(text, hits)) == []
