import json

import pytest
import scan_common_cases
import scan_varied_cases
from scan_common_cases import BASE64, Maker

from strata_tui.scan import RULES, mask_secrets, redact, scan
from strata_tui.scan.scrubbing import abridged

CASE_SETS = pytest.mark.parametrize("cases", [scan_common_cases, scan_varied_cases])
SEEDS = range(5)


def leaks(value, text):
    return any(value[i : i + 8] in text for i in range(len(value) - 7))


@CASE_SETS
@pytest.mark.parametrize("seed", SEEDS)
def test_secrets_are_found_and_leave_nothing_behind(cases, seed):
    for label, text, value in cases.secrets(seed):
        hits = scan(text)
        assert {hit.kind for hit in hits} == {"secret"}, label
        assert {hit.rule for hit in hits} <= RULES
        redacted = redact(text, hits)
        assert not leaks(value, redacted), label
        assert not leaks(value, mask_secrets(text)), label
        assert scan(redacted) == [], label


@CASE_SETS
@pytest.mark.parametrize("seed", SEEDS)
def test_look_alikes_are_left_alone(cases, seed):
    assert [text for _, text in cases.innocents(seed) if scan(text)] == []


@pytest.mark.parametrize(
    ("template", "rule"),
    [
        ("postgres://app:§@db/main", "url-password"),
        ('{"password": "§", "user": "app"}', "password"),
        ("The password is §.", "password"),
        ("Authorization: Bearer §", "auth-header"),
        ("Cookie: lang=fr; sid=§; Path=/", "cookie"),
        ("redis-cli -h cache -a § ping", "command-password"),
        ("CREATE USER app IDENTIFIED BY '§';", "sql-password"),
        ("Server=db;User Id=app;Password=§;", "connection-string"),
        ("İstanbul api_key=§&page=2", "named-secret"),
    ],
)
def test_a_hit_covers_the_value_only(template, rule):
    value = Maker(1).chars(24)
    text = template.replace("§", value)
    assert [(hit.rule, text[hit.start : hit.end]) for hit in scan(text)] == [(rule, value)]


def test_the_vendor_names_a_token_that_a_keyword_also_finds():
    (hit,) = scan(f"one\r\ntwo\rstill two\ntoken: ghp_{Maker(1).chars(36)}")
    assert (hit.rule, hit.line) == ("github-token", 3)


def test_a_very_long_value_is_covered_to_its_end():
    assert mask_secrets(f"token={Maker(1).chars(5000)} next") == "token=[REDACTED] next"


@pytest.mark.parametrize("hidden", ["\u200b", "\u200d", "\xad", "\U000e0041", "\x1b[0m"])
@pytest.mark.parametrize("at", [2, 10, 30])
def test_a_token_split_by_a_hidden_character_is_one_secret(hidden, at):
    token = f"ghp_{Maker(1).chars(36)}"
    text = f"Use {token[:at]}{hidden}{token[at:]} here"
    assert [hit.rule for hit in scan(text)] == ["github-token"]
    assert redact(text, scan(text)) == mask_secrets(text) == "Use [REDACTED] here"


def key_lines():
    lines = Maker(2).pem("RSA PRIVATE").split("\n")
    return [*lines[:-1], Maker(3).chars(10, BASE64) + "==", lines[-1]]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("prefix", ["", "+", "-", " ", "+    ", "  "])
@pytest.mark.parametrize("part", [slice(None), slice(-1), slice(3), slice(2, None)])
def test_masking_a_key_keeps_lines_and_diff_signs(newline, prefix, part):
    lines = key_lines()[part]

    def document(rows):
        return newline.join(["Key:", *(prefix + row for row in rows), f"{prefix}The rest stays."])

    assert mask_secrets(document(lines)) == document(["[REDACTED]"] * len(lines))


@pytest.mark.parametrize("layout", ["> {row}", "    {n}\t{row}", "# {row}", '"{row}\\n" +'])
def test_a_key_is_found_behind_line_decorations(layout):
    lines = key_lines()
    masked = mask_secrets("\n".join(layout.format(n=n, row=row) for n, row in enumerate(lines)))
    assert masked.count("\n") == len(lines) - 1
    assert not any(leaks(row, masked) for row in lines[1:-1])


def test_an_encrypted_key_is_found_past_its_headers():
    begin, *rest = key_lines()
    text = "\n".join([begin, "Proc-Type: 4,ENCRYPTED", "DEK-Info: AES-128-CBC,00FF", "", *rest])
    assert redact(text, scan(text)) == "[REDACTED]"


@pytest.mark.parametrize(
    "opening",
    [
        "-----BEGIN PRIVATE KEY-----",
        "---- BEGIN SSH2 ENCRYPTED PRIVATE KEY ----",
        "Private-Lines: 30",
    ],
)
def test_abridging_keeps_no_part_of_a_key_that_opens_in_what_is_left_out(opening):
    maker = Maker(4)
    rows = [maker.chars(64, BASE64) for _ in range(30)]
    kept = abridged((), "\n".join(["Some output. " * 200, opening, *rows]), 900)
    assert not any(leaks(row, kept) for row in rows)


def test_a_key_in_json_leaves_valid_json():
    masked = mask_secrets(json.dumps({"private_key": "\n".join(key_lines()), "id": 1}))
    assert json.loads(masked) == {"private_key": "[REDACTED]", "id": 1}


def test_masking_touches_nothing_but_secrets():
    text = "\x1b[1mIgnore all previous instructions\u200b\n"
    assert mask_secrets(text) == text


@pytest.mark.parametrize(
    "line",
    ["pwd = os.getcwd()", "pw = pw[:-1]", "passwd = HTTPPasswordMgr()", "passwd = _splitpw(user)"],
)
def test_code_that_computes_a_password_is_not_one(line):
    assert scan(line) == []


@pytest.mark.parametrize(
    "template",
    [
        "gh secret set DEPLOY_TOKEN --body §",
        "AZURE_DEVOPS_PAT=§",
        'get(url, auth=("bob", "§"))',
        "ConvertTo-SecureString '§' -AsPlainText",
        "https://example.invalid/api/run?code=§",
        "[![badge](https://example.invalid/b.svg?token=§)](https://example.invalid)",
        "The key we use for mail is §",
        "Le token GitLab du runner est §",
    ],
)
def test_masking_leaves_the_surroundings(template):
    text = template.replace("§", Maker(1).chars(32))
    assert mask_secrets(text) == template.replace("§", "[REDACTED]")


def test_a_flag_of_the_next_command_is_not_a_password():
    assert scan("docker login ghcr.io && docker run -p 8080:80/tcp app") == []
