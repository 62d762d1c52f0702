import os

import pytest
from guard_support import choose, decisions, merely_quoted, rows, verdict, wrapped

STOPPED = rows(r"""
cat .env
cat ./web/.ENV.Production
head -n 3 .env.local
tail .env.bak -n1
cat ~/.ssh/id_ed25519
cat "$HOME/.ssh/id_rsa"
base64 tls/server.key
cd tls && unknown-viewer server.key
cat tls/bundle.pem
xxd store.p12
cat prod.env
cat .e*
cat tls/*
grep API_KEY .env
grep -e API_KEY -- .env
grep -rn API_KEY
grep -ri 'nothing\|api_k.y' .
rg -uu API_KEY
rg PRIVATE tls
sed -n 1p .env
awk -F= '{print $2}' .env
cut -d= -f2 .env
diff .env.example .env
sort < .env
echo "$(<.env)"
while read row; do echo $row; done < .env
cat .env | grep KEY
cat .env > copy.txt
cat .env 2>/dev/null || true
cat .env || wc -l README.md
dd if=.env
git show HEAD:.env
git -C . diff -- .env
git log -p .env
openssl rsa -in tls/server.key -text -noout
python3 -c "print(open('.env').read())"
node -e 'console.log(require("fs").readFileSync(".env", "utf8"))'
python3 - <<'END'⏎print(open(".env").read())⏎END
source .env && echo $API_KEY
set -a; . ./.env; env | grep API
export $(cat .env | xargs) && printenv API_KEY
key=$(grep API_KEY .env); echo "$key"
file=.env; cat $file
for f in README.md .env; do cat "$f"; done
find . -name '.env*' -exec cat {} +
cp .env notes.txt
ln -s .env settings
cp .env /dev/stdout
echo A=1 > .env
echo "$(cat .env)" >> log.txt
""")
PASSED = rows(r"""
cat .env.example .env.local.sample web/env.ts
cat ~/.ssh/id_rsa.pub
cat tls/public.pem /etc/ssl/cert.pem
cat *.md
ls -la .env* && test -f .env && wc -l .env
chmod 600 .env tls/server.key
ssh -i ~/.ssh/id_rsa host
docker run --env-file .env app
uvicorn app:app --ssl-keyfile=tls/server.key
echo .env >> .gitignore
echo "B=$(date)" >> .env
echo A=1 > web/.env.test
cp .env.example .env.local
cp .env .env.bak
cp .env ../worktree/
git check-ignore .env && git rm --cached .env
git diff --stat .env
git diff -- . ':!.env'
grep -n .env .gitignore
grep -rn process.env .
grep -rn API_KEY --include='*.py' .
grep -rn API_KEY --exclude=.env .
grep -rl API_KEY .
rg API_KEY
rg --hidden API_KEY
grep -q API_KEY .env && grep -c KEY .env
cut -d= -f1 .env
grep -v '^#' .env | cut -d '=' -f 1
cat .env | wc -l
sed -i 's/A=1/A=2/' .env
jq .key package.json
jq -r .env package.json
yq '.services.web.env' compose.yml
node -p process.env
find . -name .env -o -name '*.pem'
source .env && npm start
source .env; echo "$HOME ${#API_KEY} ${API_KEY:+set}"
source .env; set -e; env A=1 make
export $(cat .env | xargs) && make
python3 -m venv .env
source venv/.env/bin/activate && env
python3 -c "from dotenv import load_dotenv; load_dotenv('.env')"
openssl x509 -in tls/bundle.pem -noout -dates
openssl genrsa -out new.key 2048
""")


def block(label):
    return f"-----BEGIN {label}-----\nmade up\n-----END {label}-----\n"


@pytest.fixture(autouse=True)
def chosen(project):
    choose(project, "secrets")
    project.write(".env", "API_KEY=made-up\n")
    project.write(".env.example", "API_KEY=\n")
    project.write(".gitignore", ".env\n")
    project.write("tls/server.key", block("PRIVATE KEY"))
    project.write("tls/bundle.pem", block("CERTIFICATE") + block("EC PRIVATE KEY"))
    project.write("tls/public.pem", block("CERTIFICATE"))


def test_the_forms_that_it_stops_and_passes(project):
    expected = dict.fromkeys(STOPPED, "deny") | dict.fromkeys(PASSED, "")
    assert decisions(project, expected) == expected


@pytest.mark.parametrize("line", ["cat .env", "head -1 tls/server.key"])
def test_behind_wrappers_but_not_in_quotes(project, line):
    expected = dict.fromkeys(wrapped(line), "deny") | dict.fromkeys(merely_quoted(line), "")
    expected |= dict.fromkeys(wrapped("cat .env.example"), "")
    assert decisions(project, expected) == expected


def test_the_file_tools(project):
    (project.root / "settings").symlink_to(".env")
    project.write("talk.key", b"PK\x03\x04")
    os.mkfifo(project.root / "pipe-cert.pem")
    stopped = ["Read .env", "Read settings", "Read tls/bundle.pem", "Edit .env", "Write .env"]
    passed = ["Read .env.example", "Read tls/public.pem", "Read talk.key", "Write .env.local"]
    passed += ["Read valid_ids.py", "Read pipe-cert.pem"]

    def decision(tool, name):
        return verdict(project, tool, {"file_path": str(project.root / name)})[0]

    found = {call: decision(*call.split()) for call in stopped + passed}
    assert found == dict.fromkeys(stopped, "deny") | dict.fromkeys(passed, "")


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"path": ".env"}, "deny"),
        ({"glob": "**/.env*"}, "deny"),
        ({"pattern": "private", "-i": True}, "deny"),
        ({"pattern": "private"}, ""),
        ({}, ""),
        ({"glob": "*.py"}, ""),
        ({"path": ".env", "output_mode": "count"}, ""),
        ({"pattern": "(a+)+$["}, ""),
    ],
)
def test_the_grep_tool(project, given, expected):
    given = {"pattern": "API_KEY", "output_mode": "content", **given}
    assert verdict(project, "Grep", given)[0] == expected


def test_the_reason_names_the_file_and_nothing_in_it(project):
    _, reason = verdict(project, "Bash", {"command": "grep -r API ."})

    assert str(project.root / ".env") in reason
    assert "cut -d= -f1" in reason
    assert "made-up" not in reason
