"""Made-up rollouts, as Codex records them in either format.

Rollout(project, "s").prompt("Fix it").run("make", "boom", 2).edit("a.py").reply("Done.")
"""

import json
import uuid
from copy import copy
from datetime import timedelta

from support import days_ago

FORMATS = ("legacy", "paginated")
INJECTED = "INJECTED"


def line(kind, payload, **more):
    return json.dumps(
        {"timestamp": "2026-01-01T00:00:00Z", "type": kind, "payload": payload} | more
    )


class Rollout:
    """Each method adds records, a second apart, and returns the rollout."""

    def __init__(self, project, session, start=None, form="paginated", **meta):
        """An id holds no `_` or `.`. `meta` adds to the first record, such as `source="exec"`."""
        self.project, self.id, self.form = project, session, form
        self.codex, self.cwd = project.home / ".codex", project.root
        self.now, self._ordinal, self._turn = start or days_ago(1), 0, ""
        # Where each turn begins: its file's id, and its first ordinal.
        self._turns = []
        self._begin(session, **meta)

    def _begin(self, name, **meta):
        folder = self.codex / f"sessions/{self.now:%Y/%m/%d}"
        folder.mkdir(parents=True, exist_ok=True)
        self.path = folder / f"rollout-{self.now:%Y-%m-%dT%H-%M-%S}-{name}.jsonl"
        self._file_id = name.rpartition("_")[2]
        usual = {"id": self.id, "cwd": str(self.cwd), "source": "cli", "git": {"branch": "main"}}
        mode = {"history_mode": "paginated"} if self.form == "paginated" else {}
        self.raw("session_meta", **usual | mode | meta)

    def raw(self, kind, /, **payload):
        """Any record."""
        self.now += timedelta(seconds=1)
        more = {"ordinal": self._ordinal} if self.form == "paginated" else {}
        self._ordinal += 1
        with self.path.open("a", encoding="utf-8") as file:
            file.write(line(kind, payload, timestamp=self.now.isoformat(), **more) + "\n")
        return self

    def event(self, kind, **payload):
        return self.raw("event_msg", type=kind, **payload)

    def item(self, kind, **item):
        return self.event("item_completed", item={"type": kind, "id": self._key(), **item})

    def sent(self, role, text):
        """A message as the model gets it."""
        content = [{"type": "input_text", "text": text}]
        return self.raw("response_item", type="message", role=role, content=content)

    def _key(self):
        return f"call-{self._file_id}-{self._ordinal}"

    def _said(self, legacy, item, text):
        if self.form == "legacy":
            return self.event(legacy, message=text)
        return self.item(item, content=[{"type": "text", "text": text}])

    def prompt(self, text):
        """The person begins a turn, and the client adds its own text."""
        self._turns = [*self._turns, (self._file_id, self._ordinal)]
        self._turn = str(uuid.uuid5(uuid.NAMESPACE_OID, self._key()))
        self.event("task_started", turn_id=self._turn).raw("turn_context", cwd=str(self.cwd))
        self.sent("user", f"<environment_context>{INJECTED}</environment_context>")
        return self.steer(text).sent("developer", f"{INJECTED} by a hook")

    def steer(self, text):
        """The person types during a turn."""
        return self.sent("user", text)._said("user_message", "UserMessage", text)

    def reply(self, text):
        """Codex answers, and ends the turn."""
        self._said("agent_message", "AgentMessage", text).sent("assistant", text)
        return self.event("task_complete", turn_id=self._turn, last_agent_message=text)

    def call(self, name, output=None, /, **given):
        """A function call, with its output if there is one. `key` is its id."""
        self.key = self._key()
        self.raw(
            "response_item",
            type="function_call",
            name=name,
            arguments=json.dumps(given),
            call_id=self.key,
        )
        return self if output is None else self.output(output)

    def output(self, text, key=None):
        return self.raw(
            "response_item", type="function_call_output", call_id=key or self.key, output=text
        )

    def ran(self, command, output="", exit_code=0, key=None, **more):
        """The event at a command's end. Alone, it is one that a script ran."""
        key = key or self._key()
        told = {
            "command": ["/bin/bash", "-lc", command],
            "aggregated_output": output,
            "exit_code": exit_code,
        } | more
        if self.form == "legacy":
            return self.event("exec_command_end", call_id=key, **told)
        return self.item("CommandExecution", id=key, **told)

    def run(self, command, output="", exit_code=0, **given):
        """A shell command."""
        self.call("exec_command", cmd=command, **given).ran(command, output, exit_code, self.key)
        return self.output(f"Wall time: 1\nProcess exited with code {exit_code}\nOutput:\n{output}")

    def patch(self, body, output=None):
        self.key, text = self._key(), f"*** Begin Patch\n{body}\n*** End Patch"
        self.raw(
            "response_item",
            type="custom_tool_call",
            name="apply_patch",
            input=text,
            call_id=self.key,
        )
        return self if output is None else self.output(output)

    def edit(self, *names):
        """One patch that changes some of the project's files."""
        self.patch("\n".join(f"*** Update File: {name}\n@@\n-a\n+b" for name in names))
        changes = {str(self.cwd / name): {"type": "update"} for name in names}
        if self.form == "legacy":
            self.event("patch_apply_end", call_id=self.key, success=True, changes=changes)
        else:
            self.item("FileChange", id=self.key, status="completed", changes=changes)
        return self.output("Exit code: 0\nOutput:\nSuccess. Updated the following files:")

    def tasks(self, **by_status):
        """Its task list, as `completed=[...]` and `pending=[...]`."""
        plan = [{"step": t, "status": s} for s, texts in by_status.items() for t in texts]
        return self.call("update_plan", "Plan updated", plan=plan)

    def compact(self, summary):
        message = f"Another language model started to solve this problem. Its summary:\n{summary}"
        return self.raw("compacted", message=message, replacement_history=[{"text": INJECTED}])

    def name(self, title):
        with (self.codex / "session_index.jsonl").open("a", encoding="utf-8") as index:
            index.write(json.dumps({"id": self.id, "thread_name": title}) + "\n")
        return self

    def rewind(self, turns=1):
        """The person goes back to edit a prompt."""
        (file_id, ordinal), self._turns = self._turns[-turns], self._turns[:-turns]
        if self.form == "legacy":
            return self.event("thread_rolled_back", num_turns=turns)
        self._ordinal = ordinal
        base = {"thread_id": file_id, "end_ordinal_exclusive": ordinal}
        self._begin(f"{self.id}_{self.now:%Y%m%d%H%M%S}-{self.id}", history_base=base)
        return self

    def fork(self, session, **meta):
        """A new session that goes on from here."""
        fork = copy(self)
        fork.id = session
        if self.form == "paginated":
            base = {"thread_id": self._file_id, "end_ordinal_exclusive": self._ordinal}
            fork._begin(session, forked_from_id=self.id, history_base=base, **meta)
        else:
            fork._begin(session, forked_from_id=self.id, **meta)
            fork.path.write_bytes(fork.path.read_bytes() + self.path.read_bytes())
        return fork

    def subagent(self, session):
        """An agent that begins with a copy of this history."""
        copied = [json.loads(each) for each in self.path.read_text().splitlines()]
        meta = {"source": {"subagent": {"thread_spawn": {"parent_thread_id": self.id}}}}
        meta |= (
            {"subagent_history_start_ordinal": len(copied) + 1} if self.form == "paginated" else {}
        )
        agent = Rollout(self.project, session, self.now, self.form, **meta)
        for record in copied:
            agent.raw(record["type"], **record["payload"])
        return agent

    def report(self, text):
        """A subagent has finished."""
        said = json.dumps({"status": {"completed": text}})
        return self.sent("user", f"<subagent_notification>\n{said}\n</subagent_notification>")

    def archive(self):
        (self.codex / "archived_sessions").mkdir(exist_ok=True)
        self.path = self.path.rename(self.codex / "archived_sessions" / self.path.name)
        return self

    def compress(self):
        import zstandard

        plain, self.path = self.path, self.path.with_suffix(".jsonl.zst")
        self.path.write_bytes(zstandard.compress(plain.read_bytes()))
        plain.unlink()
        return self
