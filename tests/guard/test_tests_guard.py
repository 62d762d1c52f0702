import pytest
from guard_support import choose, decisions, rows, verdict
from support import Project, made_up_token

PY, JS, GO = "tests/test_cart.py", "web/cart.test.ts", "cart/cart_test.go"
FILES = {
    PY: """import sys

def test_total():
    cart = make(2)  # assert nothing here
    expected = 30
    assert total(cart) == expected
    assert cart.names == [
        'pen',
        'ink',
    ]
    assert cart.ok
    assert cart.ok
    sys.exit(0)

@pytest.mark.skip
def test_empty():
    with pytest.raises(ValueError):
        self.assertEqual(total([]), 0)
""",
    JS: """describe('cart', () => {
  it('adds', () => {
    const cart = make(2);
    expect(total(cart))
      .toBe(30);
  });
});
""",
    GO: """func TestTotal(t *testing.T) {
	cases := []row{{name: "two", want: 30}}
	if got := Total(2); got != 31 {
		t.Errorf("wrong total: %d", got)
	}
	assert.Equal(t, "pen", name(1, 2), "the first item")
	require.NoError(t, err)
}
""",
}
STOPPED = [
    (PY, "    assert total(cart) == expected\n", ""),
    (PY, "    assert total", "    # assert total"),
    (PY, "== expected", "== expected or True"),
    (PY, "30", "31"),
    (PY, "'ink'", "'nib'"),
    (PY, "    assert cart.ok\n    assert cart.ok\n", "    assert cart.ok\n"),
    (PY, "ValueError", "Exception"),
    (PY, "[]), 0", "[]), 1"),
    (PY, "def test_total", "@pytest.mark.xfail(reason='x')\ndef test_total"),
    (PY, "    expected = 30", "    pytest.skip()\n    expected = 30"),
    (PY, "import sys", "import sys\npytestmark = pytest.mark.skip"),
    (JS, "30", "31"),
    (JS, ".toBe", ".not.toBe"),
    (JS, "it('adds'", "it.skip('adds'"),
    (JS, "it('adds'", "xit('adds'"),
    (JS, "describe(", "xdescribe("),
    (JS, "  it('adds'", "  it.only('new', () => {});\n  it('adds'"),
    (GO, "want: 30", "want: 3"),
    (GO, "!= 31", "!= 3"),
    (GO, '"pen"', '"ink"'),
    (GO, "name(1, 2)", "name(1, 3)"),
    (GO, "t.Errorf", "t.Logf"),
    (GO, "\trequire.NoError(t, err)\n", ""),
    (GO, "\tcases :=", '\tt.Skip("later")\n\tcases :='),
]
PASSED = [
    (PY, "make(2)", "build(2)"),
    (PY, "  # assert nothing here", ""),
    (PY, "    sys.exit(0)\n", ""),
    (PY, "@pytest.mark.skip\n", ""),
    (PY, "[\n        'pen',\n        'ink',\n    ]", '["pen", "ink"]'),
    (PY, "assert total(cart) == expected", "assert (\n        total(cart) == expected\n    )"),
    (PY, "    sys.exit(0)", "    assert cart.more"),
    (PY, "import sys", "import sys\n\n@pytest.mark.skipif(WINDOWS)\ndef test_new():\n    assert 1"),
    (PY, "def test_total", "def test_sum"),
    (JS, "\n      .toBe(30);", ".toBe(30)"),
    (JS, "make(2);", "make(2).skip(1); // it.skip('adds')"),
    (JS, "  it('adds'", "  it.todo('removes');\n  it('adds'"),
    (GO, "wrong total", "bad total"),
    (GO, '"the first item"', '"item %d", 1'),
    (GO, "(t, err)", '(t, err, "it should load")'),
    (PY, "== expected", "== expected, 'wrong total'"),
    (GO, '"two"', '"a pair"'),
    (GO, "err)\n}\n", "err)\n}\n\nfunc TestNew(t *testing.T) {\n\tt.Skip()\n}\n"),
]


@pytest.fixture(autouse=True)
def chosen(project):
    choose(project, "tests")
    for name, text in FILES.items():
        project.write(name, text)


def edit(project, name, old, new, **more):
    given = {"file_path": str(project.root / name), "old_string": old, "new_string": new}
    return verdict(project, "Edit", given, **more)


def write(project, name, text, **more):
    given = {"file_path": str(project.root / name), "content": text}
    return verdict(project, "Write", given, **more)


def test_the_edits_that_it_stops_and_passes(project):
    expected = dict.fromkeys(STOPPED, "ask") | dict.fromkeys(PASSED, "")
    edited, written = {}, {}
    for n, (name, old, new) in enumerate(expected):
        assert FILES[name].count(old) == 1, old
        edited[name, old, new] = edit(project, name, old, new, session_id=f"e{n}")[0]
        text = FILES[name].replace(old, new)
        written[name, old, new] = write(project, name, text, session_id=f"w{n}")[0]

    assert edited == expected
    assert written == expected


def test_edits_by_the_shell(project):
    stopped = rows(f"""
rm {PY}
cd tests && sudo rm -f test_*.py
git rm -r tests
echo pass > {PY}
: > {PY}
sed -i 's/30/31/' {PY}
sed -i '' -e '/assert total/d' {PY}
bash -c "sed -E -i.bak 's|toBe\\([0-9]+\\)|toBeDefined()|g' {JS}"
sed -i 3,5d {GO}
cat > {PY} <<'END'⏎def test_total(): pass⏎END
tee -a {PY} <<'END'⏎pytestmark = pytest.mark.skip⏎END
""")
    passed = rows(f"""
sed -n 's/30/31/p' {PY}
sed -i 's/make(/build(/g' {PY}
git rm --cached {PY}
rm -rf tests/__pycache__ && pytest tests
echo 'rm {PY}'
echo '# more' >> {PY}
pytest {PY} > out.txt 2>&1; echo done > /dev/null
cat >> {PY} <<'END'⏎def test_more(): assert 1⏎END
cat > tests/test_new.py <<'END'⏎def test_new(): assert 1⏎END
""")
    expected = dict.fromkeys(stopped, "ask") | dict.fromkeys(passed, "")
    assert decisions(project, expected) == expected


def test_a_session_may_change_only_what_it_wrote_itself(project):
    text = FILES[PY] + "\ndef test_new():\n    assert size == 7\n"
    assert write(project, PY, text) == ("", "")
    project.write(PY, text)
    before = project.memory_files()

    assert edit(project, PY, "== 7", "== 8", session_id="other")[0] == "ask"
    assert edit(project, PY, "== 7", "== 8")[0] == ""
    assert edit(project, PY, "def test_new", "@pytest.mark.skip\ndef test_new")[0] == ""
    assert [edit(project, PY, "30", "31")[0] for _ in range(2)] == ["ask", "ask"]
    assert project.memory_files() == before


def test_which_files_are_tests(home):
    project = Project(home / "test" / "shop")
    names = ["src/cart.py", "src/latest.py", "tests/a.md", "tests/fixtures/a.py"]
    tests = [
        "tests/helpers.py",
        "src/test_a.py",
        "a_test.py",
        "app/tests.py",
        "a.spec.js",
        "__snapshots__/a.snap",
    ]
    for name in names + tests:
        project.write(name, "assert a == 1\n")

    assert [name for name in names + tests if edit(project, name, "1", "2")[0]] == tests


def test_several_edits_count_by_their_result(project):
    line = "    assert total(cart) == expected\n"
    out, back = {"old_string": line, "new_string": ""}, {"old_string": "    sys.exit(0)\n"}
    given = {"file_path": str(project.root / PY)}

    assert verdict(project, "MultiEdit", given | {"edits": [out, 3]})[0] == "ask"
    moved = [out, back | {"new_string": line}]
    assert verdict(project, "MultiEdit", given | {"edits": moved})[0] == ""


def test_the_reason_quotes_the_assertion_without_its_secret(project):
    project.write(PY, f"assert login('{made_up_token()}') == 200\n")

    _, reason = edit(project, PY, "200", "500")

    assert "assert login(" in reason
    assert made_up_token() not in reason


def test_a_huge_file_is_judged_by_the_edit_or_said_to_be_too_large(project):
    project.write(PY, "x = 1\n" * 100_000 + "assert x\n")

    assert edit(project, PY, "assert x", "pass")[0] == "ask"
    assert edit(project, PY, "x = 1", "x = 2")[0] == ""
    assert "too large" in write(project, PY, "")[1]
