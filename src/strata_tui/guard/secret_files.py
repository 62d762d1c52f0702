"""Which files hold secrets, by their names and, where a name cannot tell, their first lines."""

import os

from strata_tui.guard.matching import text_of_file

# A part of a name that marks a file as meant for sharing, or as code or prose about such files.
_TEMPLATES = {"example", "examples", "sample", "template", "tmpl", "tpl", "dist", "defaults"}
_TEMPLATES |= {"schema", "md", "ts", "js", "mjs", "py", "go", "j2"}
_SSH_KEYS = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519")
_KEY_STORES = (".p12", ".pfx", ".ppk")
_PUBLIC = ("pub", "cert", "chain", "crt", "csr", "bundle", "ca.")
_HEAD_BYTES = 64 << 10


def is_secret(path: str, is_surely_a_path: bool = True) -> bool:
    """Whether a file, or the one that it links to, is an environment file or a private key.

    `process.env` and `item.key` are also code, so as mere words they count only if they exist.
    """
    names = [path, os.path.realpath(path)] if os.path.islink(path) else [path]
    # A virtual environment is often called `.env`.
    return any(_is_secret(name, is_surely_a_path) for name in names) and not os.path.isdir(path)


def _is_secret(path: str, is_surely_a_path: bool) -> bool:
    name = os.path.basename(path).lower()
    if not _TEMPLATES.isdisjoint(name.replace("-", ".").replace("_", ".").split(".")[1:]):
        return False
    if name == ".env" or name.startswith((".env.", ".env-", ".env_", ".env*", ".env~")):
        return True
    if name.startswith(_SSH_KEYS):
        return not name.endswith(".pub")
    if name.endswith(".env"):
        is_template = name.removesuffix(".env") in _TEMPLATES
        return not is_template and (is_surely_a_path or os.path.isfile(path))
    if not name.endswith((".pem", ".key")):
        return name.endswith(_KEY_STORES)
    head = text_of_file(path, _HEAD_BYTES)
    if head is None:
        may_be_key = is_surely_a_path or name.endswith(".pem")
        return may_be_key and not any(mark in name for mark in _PUBLIC)
    # A bare `.key` holds nothing but the key, unless it is a Keynote archive.
    is_bare = name.endswith(".key") and "-----BEGIN" not in head and not head.startswith("PK")
    return is_bare or "PRIVATE KEY" in head
