import random
import re
import subprocess
import sys
import unicodedata
from collections import Counter

import pytest

from strata_tui.ui.pages.markdown.stretches import markdown_lines
from strata_tui.ui.pages.page import Look, unfolded
from strata_tui.ui.widgets.reader import wrapped

OPENERS = [
    *[""] * 12,
    *(
        "# ",
        "## ",
        "#### ",
        "- ",
        "* ",
        "  - ",
        "1. ",
        "- [ ] ",
        "- [x] ",
        "> ",
        "> - ",
        "    ",
        "\t",
    ),
    *(
        "```",
        "~~~",
        "  ```",
        "- ```",
        "<!-- ",
        "<div ",
        "<script>",
        "| ",
        "[§]: ",
        "§: ",
        "> " * 30,
    ),
]
PIECES = [
    *("§`§`§", "§` § `§", "§[§](§)§", "§**§**§", "§~~§~~"),
    *["§"] * 12,
    *(
        "**§**",
        "*§*",
        "_§_",
        "__§__",
        "~~§~~",
        "`§`",
        "**§",
        "§**",
        "`§",
        "\\§",
        "&§;",
        "<§>",
        "|",
        "-->",
    ),
    *("[§](§)", '[§](§ "§")', "![§](§)", "[§][§]", "[[§|§]]", "[§](javascript:§)", "[§](a&copy;§)"),
    *(
        "<a href='§'>",
        "<!-- § -->",
        "<http://§>",
        "[^§]",
        "[/§]",
        "[@click=§]",
        "[" * 25 + "§",
        "日本語§",
    ),
]
WHOLE_LINES = [
    *[""] * 8,
    "---",
    "===",
    "```",
    "| § | § |\n|---|:-:|\n| § | § |",
    "§ | §\n-|-\n§ | § | §",
]
HEADER_LINES = [
    "§: §",
    '§: "§ §"',
    "§:",
    "  §: §",
    "  - §",
    "§: [§, §]",
    "§: >",
    "  § §",
    "# §",
    "§",
]
HIDDEN = (
    "\0\x07\x0b\x0c\r\x1b\x1c\x85\xad\u200b\u200d\u200e\u2028\u202e\u3164\ufe01\U000e0041\U000e0100"
)


def made_up(seed):
    """A text of every kind of mark, in which each word occurs once."""
    chance = random.Random(seed)

    def line():
        if chance.random() < 0.3:
            return chance.choice(WHOLE_LINES)
        words = chance.choices(PIECES, k=chance.choice([1, 3, 14]))
        hidden = f" a{chance.choice(HIDDEN)}b" * (chance.random() < 0.1)
        return chance.choice(OPENERS) + " ".join(words) + hidden

    header = ["---", "§: §", *chance.choices(HEADER_LINES, k=6), *["---"] * (seed % 8 > 0)]
    lines = [*header * (seed % 2 == 0), *(line() for _ in range(chance.choice([8, 30, 200])))]
    numbers = iter(range(10**6))
    return re.sub("§", lambda _: f"w{next(numbers)}w", "\n".join(lines))


def drawn(text, width=80, **look):
    return list(unfolded(markdown_lines(text), Look(width, **look)))


def rows(text, width=80, **look):

    lines = drawn(text, width, **look)
    return [row.plain.rstrip() for line in lines for row in wrapped(line, width)]


def words_of(text):
    return set(re.findall(r"[a-z0-9]{3,}", text))


def styled(text, style):
    lines = drawn(text)
    return [x.text.plain[s.start : s.end] for x in lines for s in x.text.spans if s.style == style]


@pytest.mark.parametrize("seed", range(60))
def test_every_word_and_hidden_character_of_the_source_shows(seed):
    text, width = made_up(seed), (24, 46, 120)[seed % 3]
    for as_source in (False, True):
        shown = "\n".join(line.text.plain for line in drawn(text, width, as_source=as_source))
        assert words_of(text) <= words_of(shown)
        for character, times in Counter(c for c in text if c in HIDDEN).items():
            code = ord(character)
            assert shown.count(chr(0x2400 + code) if code < 32 else f"<U+{code:04X}>") >= times
        assert {c for c in shown if unicodedata.category(c) in ("Cc", "Cf")} <= {"\n"}


@pytest.mark.parametrize("seed", range(20))
def test_wrapping_loses_nothing_and_fits(seed):
    width = (24, 46)[seed % 2]
    for line in drawn(made_up(seed), width):
        parts = wrapped(line, width)
        assert all(part.cell_len <= width for part in parts)
        assert re.sub(r"\W", "", "".join(p.plain for p in parts)) == re.sub(
            r"\W", "", line.text.plain
        )


@pytest.mark.parametrize("seed", range(20))
def test_the_line_pointed_at_is_drawn_under_its_own_number(seed):
    text = made_up(seed)
    said = [(n, re.findall(r"w\d+w", line)) for n, line in enumerate(text.split("\n"), 1)]
    for number, words in random.Random(seed).choices([pair for pair in said if pair[1]], k=4):
        lines = drawn(text, 200, marked=number)
        own = "\n".join(line.text.plain for line in lines if line.number == number)
        assert words[-1] in own, (number, text.split("\n")[number - 1])


def test_blocks_lose_their_marks():
    text = "# Title\n\n## Part\n\n- [x] Done\n- [ ] Open\n  - **deep**\n\n3. `third`\n\n> Quoted\n"
    assert rows(text, 16) == [
        *("Title ━━━━━━━━━━", "", "Part ───────────", "✓ Done", "☐ Open", "  ◦ deep"),
        *("", "3. third", "", "▎ Quoted"),
    ]


def test_properties_are_one_line_which_follows_the_text():
    text = '---\nname: "a b"\ntags:\n  - x\n  - y\nmetadata:\n  type: user\n---\n\nText\n'
    assert rows(text) == ["Text", "", " name: a b · tags: x, y · metadata.type: user"]
    assert rows(text, 30) == ["Text", "", " name: a b · tags: x, y", " metadata.type: user"]


@pytest.mark.parametrize(
    "text",
    [
        "plugins/*/skills/*/x and *.py,*.js and **/build/** and 2*3*4",
        "__init__ in List<String> &amp; C:\\*.txt",
        "[bold]not markup[/bold] [@click=app.quit]x[/]",
        "handlers[name](event) and two `Foo`s",
        "[label]: https://example.com/hidden",
        "❤️ 👩‍💻",
    ],
)
def test_what_only_looks_like_a_mark_stays(text):
    assert rows(text) == [text]


def test_a_link_shows_its_address_once():
    assert rows("[Notes](a%20b.md) [x.md](x.md)") == ["Notes (a%20b.md) x.md"]


def test_lines_wrapped_by_hand_flow_and_labelled_ones_do_not():
    first = "The importer reads each file whole, and that is why **it runs"
    text = (
        f"{first}\nout** of memory when the catalogue of a large supplier comes in.\n**Why:** habit"
    )
    assert [line.number for line in drawn(text)] == [1, 3]
    assert [line.text.plain[:6] for line in drawn(text, marked=2)] == ["The im", "out of", "Why: h"]


def test_a_table_wraps_its_cells_and_then_gives_up_its_grid():
    text = "| Key | Meaning |\n|--:|---|\n| a | one two three four five six |\n"
    assert rows(text, 24) == [
        *(" Key │ Meaning", "─────┼──────────────────"),
        *("   a │ one two three", "     │ four five six"),
    ]
    assert rows(text, 20) == [
        " Key    a",
        " Meaning one two",
        "        three four",
        "        five six",
    ]


def test_a_table_that_the_parser_would_cut_or_blow_up_stays_as_written():
    for text in ("a | b\n-|-\n1 | 2 | 3", "|a" * 30 + "\n" + "|-" * 30 + "\n|1"):
        assert rows(text) == text.split("\n")


def test_code_and_tables_go_on_across_stretches():
    code = "```python\n" + "import a\n\n" * 500 + "```\n# After\n"
    assert styled(code, "keyword") == ["import"] * 500 and len(rows(code)) == 1002
    assert rows(code)[-1].startswith("After ━")
    table = rows("| N | M |\n|---|---|\n" + "| 1 | 2 |\n" * 500)
    assert table.count(" 1 │ 2") == 500


def test_the_app_imports_no_parser_until_it_draws():
    late = {"markdown_it", "pygments", "strata_tui.transcripts.codex.conversation"}
    probe = f"import sys, strata_tui.ui.app; print({late} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "set()\n"


def test_lines_that_open_with_an_emoji_stay_apart():
    line = "✅ **Privacy** - nothing that could tell who the person is leaves their own machine"
    assert len(rows(f"{line}\n{line}", 200)) == 2
