"""The only place where the client may run: a network namespace with nothing but loopback."""

import os
import shutil
import socket
import subprocess
import sys

SYSTEM_PATH = "/usr/bin:/bin"
# All that programs get to see of the machine's /etc, where the client's managed settings are.
KEPT_OF_ETC = ("passwd", "group", "ld.so.cache")


def run_in_namespace(command, variables, path, etc="/etc"):
    """Run `command` with `variables` as its whole environment. `path` finds unshare and ip."""
    unshare, drop = ["unshare", "--net", "--mount", "--propagation=private"], []
    if os.geteuid() != 0:
        # The client must see an ordinary user, so the capabilities last only until loopback is up.
        unshare += ["--map-current-user", "--keep-caps"]
        drop = ["setpriv", "--inh-caps=-all", "--ambient-caps=-all"]
    prepare = ["sh", "-c", 'ip link set lo up && mount -n --rbind "$0" /etc && exec "$@"', etc]
    clear = ["env", "-i", *(f"{name}={value}" for name, value in variables.items())]
    return subprocess.run(
        [*unshare, *prepare, *drop, *clear, *command],
        env={"PATH": f"{path}:/usr/sbin:/sbin"},  # ip is often off a user's PATH
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
    )


def why_no_namespace(path):
    """What stops this machine from making the namespace, or None."""
    try:
        done = run_in_namespace([sys.executable, "-c", ""], {}, path)
    except OSError as error:
        return str(error)
    return f"exit {done.returncode}: {done.stderr.strip()}" if done.returncode else None


def run_with_client(script, arguments, client, scratch, path, name="claude"):
    """Run a Python script in the namespace, where it may start `client`."""
    # `close --distill` looks for `claude` on the PATH, and must find no other.
    (scratch / "bin").mkdir()
    (scratch / "bin" / name).symlink_to(client)
    (scratch / "etc").mkdir()
    for name in KEPT_OF_ETC:
        if os.path.exists(f"/etc/{name}"):
            shutil.copy(f"/etc/{name}", scratch / "etc")
    variables = {
        "PATH": f"{scratch}/bin:{SYSTEM_PATH}",
        "LANG": "C.UTF-8",
        "PYTHONDONTWRITEBYTECODE": "1",
        "CLIENT_BIN": client,
        "SCENARIO_SCRATCH": scratch,
    }
    return run_in_namespace([sys.executable, script, *arguments], variables, path, scratch / "etc")


def require_namespace():
    interfaces = [name for _, name in socket.if_nameindex()]
    if interfaces != ["lo"] or "SCENARIO_SCRATCH" not in os.environ:
        sys.exit(
            f"Refusing to start the client outside the namespace (interfaces here: {interfaces}). "
            "Run `pytest -m real_client`."
        )
