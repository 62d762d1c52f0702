"""Tokens that their issuer marks with a prefix."""

from collections.abc import Iterator

from strata_tui.documents.regex import regex
from strata_tui.scan.matching import Literals, matches_at
from strata_tui.scan.spans import Span
from strata_tui.scan.values import is_filler, is_token, word_share

_ALNUM = "[A-Za-z0-9]"
_URLSAFE = "[A-Za-z0-9_-]"
_BASE64 = "[A-Za-z0-9+/=_-]"
_HEX = "[0-9a-f]"
_DOTTED_TAIL = rf"(?:\.{_URLSAFE}{{2,}}+){{0,4}}+"


def _run(alphabet: str, shortest: int) -> str:
    """No upper bound: vendors lengthen their tokens, and no tail may be left behind."""
    return f"{alphabet}{{{shortest},}}+"


def _dotted(shortest: int) -> str:
    return _run(_URLSAFE, shortest) + _DOTTED_TAIL


def _either(prefixes: str) -> str:
    return prefixes.replace(".", "[.]").replace("+", "[+]").replace(" ", "|")


# Rule, prefixes and what follows them. Where two rows match, the first names the hit.
_FORMATS: tuple[tuple[str, str, str], ...] = (
    ("anthropic-key", "sk-ant-", _run(_URLSAFE, 20)),
    ("openrouter-key", "sk-or-v1-", _run(_ALNUM, 32)),
    ("openai-key", "sk-proj- sk-svcacct- sk-admin- sk-None-", _run(_URLSAFE, 20)),
    ("openai-key", "sk-", _run(_ALNUM, 40)),
    ("github-token", "ghp_ gho_ ghu_ ghs_ ghr_", _run(_ALNUM, 20)),
    ("github-token", "github_pat_", _run("[A-Za-z0-9_]", 30)),
    ("gitlab-token", "glpat- gldt- glrt- glptt- glcbt- glft- gloas- glsoat- glagent-", _dotted(20)),
    ("slack-token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xapp-", r"\d" + _run(_URLSAFE, 16)),
    ("stripe-key", "sk_live_ sk_test_ rk_live_ rk_test_", _run(_ALNUM, 16)),
    ("stripe-key", "whsec_", _run("[A-Za-z0-9+/=]", 24)),
    ("aws-key", "AKIA ASIA ABIA ACCA", "[A-Z0-9]{16}(?![A-Za-z0-9])"),
    ("aws-key", "ABSK bedrock-api-key-", _run(_BASE64, 80)),
    ("google-key", "AIza", _run(_URLSAFE, 33)),
    ("google-key", "GOCSPX-", _run(_URLSAFE, 24)),
    ("google-key", "ya29. 1//0", rf"(?:[a-z]\.)?{_dotted(30)}"),
    ("npm-token", "npm_", _run(_ALNUM, 30)),
    ("pypi-token", "pypi-Ag", _run(_URLSAFE, 40)),
    ("rubygems-key", "rubygems_", _run(_HEX, 40)),
    ("nuget-key", "oy2", "[a-z0-9]{43}(?![A-Za-z0-9])"),
    ("clojars-token", "CLOJARS_", _run(_ALNUM, 50)),
    ("docker-token", "dckr_pat_ dckr_oat_ SWMTKN-1-", _run(_URLSAFE, 24)),
    ("jfrog-token", "AKCp cmVmdGtu", _run(_ALNUM, 50)),
    ("huggingface-token", "hf_ api_org_", _run(_ALNUM, 30)),
    ("groq-key", "gsk_", _run(_ALNUM, 40)),
    ("xai-key", "xai-", _run(_ALNUM, 60)),
    ("perplexity-key", "pplx-", _run(_ALNUM, 40)),
    ("replicate-token", "r8_", _run(_ALNUM, 34)),
    ("nvidia-key", "nvapi-", _run(_URLSAFE, 50)),
    ("langsmith-key", "lsv2_pt_ lsv2_sk_", _run("[a-z0-9_]", 32)),
    ("pinecone-key", "pcsk_", _run(_URLSAFE, 40)),
    ("tavily-key", "tvly-", _run(_URLSAFE, 28)),
    ("sendgrid-key", "SG.", rf"{_URLSAFE}{{16,32}}+\.{_run(_URLSAFE, 30)}"),
    ("brevo-key", "xkeysib- xsmtpsib-", _run(_URLSAFE, 60)),
    ("mailgun-key", "key-", f"{_HEX}{{32}}(?!{_URLSAFE})"),
    ("resend-key", "re_", f"{_ALNUM}{{8}}_{_run(_ALNUM, 24)}"),
    ("twilio-key", "SK", f"{_HEX}{{32}}(?!{_ALNUM})"),
    ("shopify-token", "shpat_ shpca_ shppa_ shpss_", _run(_ALNUM, 32)),
    ("square-token", "sq0atp- sq0csp-", _run(_URLSAFE, 22)),
    ("meta-token", "EAA", _run(_ALNUM, 90) + "(?![+/=])"),
    ("digitalocean-token", "dop_v1_ doo_v1_ dor_v1_", _run(_HEX, 60)),
    ("heroku-key", "HRKU-", _run(_URLSAFE, 30)),
    ("netlify-token", "nfp_ nfc_ nfo_", _run(_ALNUM, 32)),
    ("vercel-token", "vcp_ vck_ vercel_blob_rw_", _run(_URLSAFE, 24)),
    ("fly-token", "fo1_ fm1r_ fm2_", _run(_BASE64, 40)),
    ("render-key", "rnd_", _run(_ALNUM, 26)),
    ("supabase-key", "sbp_ sb_secret_", _run(_URLSAFE, 28)),
    ("planetscale-token", "pscale_tkn_ pscale_pw_ pscale_oauth_", _dotted(30)),
    ("neon-key", "napi_", _run(_ALNUM, 50)),
    ("databricks-token", "dapi", _run(_HEX, 32) + r"(?:-\d)?"),
    ("alibaba-key", "LTAI", f"{_ALNUM}{{16,20}}+(?!{_ALNUM})"),
    ("tailscale-key", "tskey-", _run(_URLSAFE, 24)),
    ("vault-token", "hvs. hvb. hvr.", _run(_URLSAFE, 24)),
    ("doppler-token", "dp.pt. dp.st. dp.sa. dp.ct.", rf"(?:\w{{1,30}}+\.)?{_run(_ALNUM, 36)}"),
    ("onepassword-token", "ops_eyJ", _run(_BASE64, 40)),
    ("age-key", "AGE-SECRET-KEY-1", _run("[A-Z0-9]", 50)),
    ("pulumi-token", "pul-", _run(_HEX, 40)),
    ("circleci-token", "CCIPAT_ CCIPRJ_", _run(_URLSAFE, 40)),
    ("buildkite-token", "bkua_ bkct_", _dotted(40)),
    ("sonar-token", "squ_ sqp_ sqa_", _run(_HEX, 40)),
    ("sentry-token", "sntrys_ sntryu_", _run(_BASE64, 40)),
    ("grafana-token", "glsa_ glc_", _run(_BASE64, 32)),
    ("newrelic-key", "NRAK- NRII- NRAA-", _run(_URLSAFE, 27)),
    ("dynatrace-token", "dt0c01. dt0s01.", _dotted(24)),
    ("posthog-key", "phx_", _run(_ALNUM, 36)),
    ("atlassian-token", "ATATT ATCTT ATBB", _run(_BASE64, 28)),
    ("linear-key", "lin_api_ lin_oauth_", _run(_ALNUM, 32)),
    ("notion-token", "ntn_ secret_", _run(_ALNUM, 40)),
    ("figma-token", "figd_", _run(_URLSAFE, 36)),
    ("airtable-token", "pat", rf"{_ALNUM}{{14}}\.{_run(_HEX, 60)}"),
    ("postman-key", "PMAK-", _run(_URLSAFE, 50)),
    ("hubspot-token", "pat-na1- pat-eu1-", _run("[0-9a-f-]", 36)),
    ("contentful-token", "CFPAT-", _run(_URLSAFE, 40)),
    ("dropbox-token", "sl.", rf"(?:u\.)?{_run(_URLSAFE, 100)}"),
    ("mapbox-token", "sk.eyJ", _dotted(20)),
    ("firecrawl-key", "fc-", f"{_HEX}{{32}}(?!{_URLSAFE})"),
    ("cerebras-key", "csk-", _run(_ALNUM, 40)),
    ("jina-key", "jina_", _run(_URLSAFE, 50)),
    ("xata-key", "xau_", _run(_ALNUM, 30)),
    ("deno-token", "ddp_ ddo_", _run(_ALNUM, 32)),
    ("prefect-key", "pnu_ pnb_", _run(_ALNUM, 32)),
    ("pagerduty-key", "pdus+_", _run(_BASE64, 30)),
    ("sourcegraph-token", "sgp_", _run("[A-Za-z0-9_]", 40)),
    ("openshift-token", "sha256~", _run(_URLSAFE, 43)),
    ("aiven-password", "AVNS_", _run(_URLSAFE, 16)),
    ("neon-key", "npg_", _run(_ALNUM, 12)),
    ("jwt", "eyJ", rf"{_URLSAFE}{{8,1000}}+\.{_URLSAFE}{{0,8000}}+\.{_dotted(8)}"),
    ("prefixed-key", "sk- sk_", rf"(?:[a-z]{{2,8}}[-_])?(?:{_run(_ALNUM, 20)}|[0-9a-f-]{{36}})"),
)
RULES = frozenset(rule for rule, _, _ in _FORMATS)

# A token may also follow an escaped newline or a percent-encoded separator.
_BOUNDARY = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[23][0-9A-F]))"
# Many issuers not listed above write their name, then a word for the kind of key.
_KEY_WORDS = (
    "_live_",
    "_test_",
    "_prod_",
    "_pat_",
    "_sk_",
    "_api_",
    "_key_",
    "_secret_",
    "_token_",
)
_UNLISTED = regex(rf"_[a-z]++_({_run(_ALNUM, 24)})(?![_.]\w)")
_ISSUER = regex(r"(?<![A-Za-z0-9])[a-z][a-z0-9]{1,15}$")
_PUBLIC_ISSUERS = frozenset({"pk", "cs", "pub", "public", "test", "cache"})
_PATTERNS = tuple(
    (
        rule,
        prefixes.split(),
        regex(f"{_BOUNDARY}(?:{_either(prefixes)})({body})"),
    )
    for rule, prefixes, body in _FORMATS
)
_PREFIXES = Literals(prefixes for _, prefixes, _ in _PATTERNS)
# A table that turns each byte that a token may hold into `x`, and any other into a space.
_MARKS = bytes(b" x"[bytes([code]).isalnum() or code in b"+/=_.~-"] for code in range(256))
# No vendor's token is shorter, and prose has few such words.
_LONG_WORD = b"x" * 16


def find(text: str) -> Iterator[Span]:
    long_words = " ".join(_long_words(text))
    if not long_words:
        return
    for row, prefixes in _PREFIXES.rows_in(long_words):
        rule, _, pattern = _PATTERNS[row]
        for match in matches_at(text, prefixes, pattern):
            body = match[1]
            # Capitals alone spell "words" by chance too often to be judged that way.
            if not is_filler(body) and (rule == "aws-key" or word_share(body) < 0.85):
                yield Span(*match.span(), "secret", rule)
    for match in matches_at(text, _KEY_WORDS if "_" in long_words else (), _UNLISTED):
        issuer = _ISSUER.search(text, max(match.start() - 16, 0), match.start())
        if issuer and issuer[0] not in _PUBLIC_ISSUERS and is_token(match[1]):
            yield Span(issuer.start(), match.end(), "secret", "prefixed-key")


def _long_words(text: str) -> Iterator[str]:
    """Several times faster than a pattern."""
    marks, end = text.encode("ascii", "replace").translate(_MARKS) + b" ", 0
    while (start := marks.find(_LONG_WORD, end)) >= 0:
        end = marks.find(b" ", start)
        yield text[start:end]
