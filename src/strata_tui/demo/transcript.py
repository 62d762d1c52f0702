"""Writing a made-up session in the form that Claude Code records one."""

from __future__ import annotations

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, Self

from strata_tui.claude.paths import folder_name


class Transcript:
    """Each method adds records, a minute apart, and returns the transcript."""

    def __init__(
        self, claude: Path, cwd: Path, session: str, start: datetime, branch: str = ""
    ) -> None:
        self.path = claude / "projects" / folder_name(cwd) / f"{session}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.id, self.cwd, self.now, self.turns = session, cwd, start, 0
        self._count, self._branch = 0, {"gitBranch": branch} if branch else {}

    def record(self, kind: str, content: object, **more: Any) -> Self:
        """Any `user` or `assistant` record."""
        self._count += 1
        self.now += timedelta(minutes=1)
        return self.raw(
            parentUuid=f"{self.id}-{self._count - 1}" if self._count > 1 else None,
            uuid=f"{self.id}-{self._count}",
            type=kind,
            cwd=str(self.cwd),
            timestamp=self.now.astimezone(UTC).isoformat().replace("+00:00", "Z"),
            message={"id": f"message-{self._count}", "role": kind, "content": content},
            **self._branch | more,
        )

    def raw(self, **keys: Any) -> Self:
        """A record with exactly these keys, and the session's id."""
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"sessionId": self.id, **keys}) + "\n")
        return self

    def title(self, text: str) -> Self:
        """The person names the session."""
        return self.raw(type="custom-title", customTitle=text)

    def prompt(self, text: str) -> Self:
        """The person types."""
        self.turns += 1
        return self.record("user", text)

    def reply(self, text: str) -> Self:
        """Claude answers."""
        return self.record("assistant", [{"type": "text", "text": text}])

    def call(
        self, tool: str, given: dict[str, Any], output: str = "", failed: bool = False, **more: Any
    ) -> Self:
        """A tool call and its result."""
        key = f"tool-{self.id}-{self._count}"
        self.record("assistant", [{"type": "tool_use", "id": key, "name": tool, "input": given}])
        result = {"type": "tool_result", "tool_use_id": key, "content": output, "is_error": failed}
        return self.record("user", [result], **more)

    def read(self, name: str) -> Self:
        """A look at a file in the project."""
        return self.call("Read", {"file_path": str(self.cwd / name)})

    def edit(self, name: str) -> Self:
        """A successful edit of a file in the project."""
        return self.call("Edit", {"file_path": str(self.cwd / name)}, "The file has been updated.")

    def run(self, command: str, output: str = "", exit_code: int = 0) -> Self:
        """A shell command."""
        text = f"Exit code {exit_code}\n{output}" if exit_code else output
        return self.call("Bash", {"command": command}, text, failed=bool(exit_code))

    def refuse(self, command: str, comment: str) -> Self:
        """The person turns a command down, and says why."""
        text = f"The user doesn't want to proceed with this tool use. the user said:\n{comment}"
        return self.call("Bash", {"command": command}, text, True, userFeedback=comment)

    def tasks(self, **by_status: list[str]) -> Self:
        """Claude's task list, as `completed=[...]` and `pending=[...]`."""
        todos = [{"content": t, "status": s} for s, texts in by_status.items() for t in texts]
        return self.call("TodoWrite", {"todos": todos})

    def leave(self) -> Self:
        """The person types `/exit`."""
        return self.record("user", "<command-name>/exit</command-name>")
