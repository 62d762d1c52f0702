"""The interactive client on a pseudo-terminal, for the prompts that a headless turn never shows."""

import contextlib
import os
import pty
import re
import subprocess
import termios
import threading
import time

ESCAPES = re.compile(r"\x1b\[[0-9;?<>=]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b.")


def is_side_request(request):
    """Titles and the like are asked for without tools, and must not use up the script."""
    return not any(tool["name"] == "Bash" for tool in request.get("tools", []))


class Terminal:
    def __init__(self, scratch, *arguments):
        env = {**scratch.env(), "TERM": "xterm-256color"}
        first_start_answers = {
            "hasCompletedOnboarding": True,
            "theme": "dark",
            "customApiKeyResponses": {"approved": [env["ANTHROPIC_API_KEY"][-20:]], "rejected": []},
            "projects": {str(scratch.project): {"hasTrustDialogAccepted": True}},
        }
        scratch.write(scratch.config / ".claude.json", first_start_answers)
        scratch.model.is_side_request = is_side_request
        self.fd, child = pty.openpty()
        termios.tcsetwinsize(child, (50, 160))
        self.process = subprocess.Popen(
            [scratch.client, *arguments],
            cwd=scratch.project,
            env=env,
            stdin=child,
            stdout=child,
            stderr=child,
            start_new_session=True,
        )
        os.close(child)
        self.drawn = b""
        threading.Thread(target=self._read, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.terminate()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            self.process.kill()
        os.close(self.fd)

    def _read(self):
        with contextlib.suppress(OSError):  # Linux ends a pseudo-terminal with EIO.
            while data := os.read(self.fd, 65536):
                self.drawn += data

    def screen(self):
        """The text drawn since the last key."""
        return re.sub(r"\s+", " ", ESCAPES.sub(" ", self.drawn.decode(errors="replace")))

    def wait(self, wanted, seconds):
        end = time.monotonic() + seconds
        # The client draws some spaces by moving the cursor.
        while wanted.replace(" ", "") not in self.screen().replace(" ", ""):
            assert time.monotonic() < end, f"never saw {wanted!r}: {self.screen()[-700:]}"
            time.sleep(0.1)
        time.sleep(0.7)

    def key(self, keys, pause=0.6):
        self.drawn = b""
        os.write(self.fd, keys.encode())
        time.sleep(pause)

    def line(self, words):
        self.key(words)
        self.key("\r")
