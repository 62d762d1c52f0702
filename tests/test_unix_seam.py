import re
from pathlib import Path

import strata_tui

UNIX_ONLY = re.compile(
    r"\b(?:import (?:fcntl|pwd|grp|termios|resource|pty)|os\.(?:kill|killpg|chown|fork|getuid)"
    r"|O_NOFOLLOW|O_NONBLOCK|signal\.SIG(?:HUP|KILL|PIPE)|add_signal_handler)\b"
)


def test_one_module_holds_the_calls_that_need_unix():
    package = Path(strata_tui.__file__).parent
    using = [path for path in package.rglob("*.py") if UNIX_ONLY.search(path.read_text())]
    assert using == [package / "host/unix.py"]
