import pytest
from scan_batches import BATCHES, fill, is_misjudged, measure
from scan_common_cases import Maker

from strata_tui.scan import redact, scan


@pytest.mark.parametrize("batch", BATCHES, ids=lambda path: path.stem)
def test_look_alikes_of_unlisted_secrets_pass(batch):
    _, alarms, wrong = measure(batch, 10)
    assert alarms <= 0.05, wrong


@pytest.mark.parametrize(
    ("template", "rule"),
    [
        ("Deploys need ⟦zeph_live_§a32⟧", "prefixed-key"),
        ("Door PIN: ⟦§d6⟧", "password"),
        ("Wallet seed: ⟦§w12⟧.", "seed-phrase"),
        ("Recovery code: ⟦§d8⟧", "recovery-code"),
        ("ana:⟦$2b$12$§a53⟧", "password-hash"),
    ],
)
def test_a_hit_has_its_rule_and_covers_the_value_only(template, rule):
    before, _, rest = fill(template, Maker(1)).partition("⟦")
    value, _, after = rest.partition("⟧")
    text = before + value + after
    assert [(hit.rule, text[hit.start : hit.end]) for hit in scan(text)] == [(rule, value)]
    assert scan(redact(text, scan(text))) == []


@pytest.mark.parametrize(
    "line",
    [
        "--- PASS: TestParseIDEHook2Stops (0.00s)",
        "Before using a library, **check it with Finder9** and log in.",
        "The **Docs/STEP1_NOTES.md** file explains the login.",
        "Place it at `(650, Row*100+50)` after the user signs in.",
        '{"input_tokens":1,"requestId":"req_§a24"}',
        "It crashed in 1 of 5 first-pass round-2 runs.",
        "The token refresh was fixed in commit §h40",
    ],
)
def test_prose_and_program_output_are_not_secrets(line):
    assert scan(fill(line, Maker(1))) == []


@pytest.mark.parametrize(
    "template",
    [
        "sqlplus -S ledger/⟦§C⟧@//db7:1521/MAIN",
        "jdbc:oracle:thin:ledger/⟦§C⟧@db7:1521:MAIN",
        "sftp: user rk, pass ⟦§a14⟧7aZ",
        'Its passphrase "⟦amber-kitten-orbit-walnut⟧" is on paper.',
        "password: {{ .Values.db.password | b64enc }}",
        "API_KEY=11111111-1111-1111-1111-111111111111",
        "See arn:aws:secretsmanager:eu-west-1:§d12:secret:live/billing-§a6",
        "X-Amzn-Trace-Id: Root=1-§h8-§h24",
        "The secrets volume is pvc-§U",
        's1._domainkey TXT "v=DKIM1; k=ed25519; p=§b43="',
        '{"sortKey": "invoice#§h12"}',
    ],
)
def test_the_place_of_a_value_tells_a_secret_from_a_reference(template):
    assert not any(is_misjudged(template, Maker(seed)) for seed in range(5))
