import pytest
from scan_batches import BATCHES, fill, is_misjudged, measure
from scan_common_cases import BASE32, URLSAFE, Maker

from strata_tui.scan import mask_secrets, redact, scan
from strata_tui.scan.randomness import surprise


@pytest.mark.parametrize("batch", BATCHES, ids=lambda path: path.stem)
def test_each_batch_is_within_the_target(batch):
    found, alarms, wrong = measure(batch, 10)
    assert found >= 0.95 and alarms <= 0.05, wrong


@pytest.mark.parametrize(
    ("template", "rule"),
    [
        ("tool login ⟦§h40⟧", "random-token"),
        ("It worked on ⟦§a48⟧.", "random-token"),
        ("Deploys need ⟦zeph-u-§u64⟧", "prefixed-key"),
        ("https://example.invalid/hooks/⟦§a32⟧?wait=1", "secret-url"),
        ("Wallet seed: ⟦§w12⟧.", "seed-phrase"),
        ("Recovery code: ⟦§d8⟧", "recovery-code"),
        ("ana:⟦$2b$12$§a53⟧", "password-hash"),
        ("Sign in as admin with `⟦§P⟧`.", "password"),
    ],
)
def test_a_hit_has_its_rule_and_covers_the_value_only(template, rule):
    before, _, rest = fill(template, Maker(1)).partition("⟦")
    value, _, after = rest.partition("⟧")
    text = before + value + after
    assert [(hit.rule, text[hit.start : hit.end]) for hit in scan(text)] == [(rule, value)]
    assert scan(redact(text, scan(text))) == []


@pytest.mark.parametrize(
    "name",
    [
        "getOAuth2AccessTokenFromKMSv2Async",
        "XMLHttpRequestUploadProgressEvent",
        "src/components/UserProfile/index",
        "anticonstitutionnellement",
        "VVVVMMMMVMVMVMVMVVVVMMMMVMVMVMVM",
    ],
)
def test_names_are_not_random(name):
    assert surprise(name) < 0


def test_draws_are_random():
    m = Maker(1)
    draws = [m.chars(32, alphabet) for alphabet in (URLSAFE, BASE32) for _ in range(500)]
    assert sum(surprise(draw) > 8 for draw in draws) >= 990


def test_a_wrapped_value_is_masked_to_its_end_and_keeps_its_diff_signs():
    text = fill("+token:⏎+§a64⏎+§a64⏎+§a20⏎+The rest stays.", Maker(1))
    assert mask_secrets(text) == "+token:\n" + "+[REDACTED]\n" * 3 + "+The rest stays."


@pytest.mark.parametrize(
    "template",
    [
        'bot = acme.Client("⟦§a40⟧")',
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
