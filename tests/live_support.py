"""Made-up running sessions of Claude Code. The test's own process stands in for the client."""

import json
import os


def running_client(project, session, status="idle", waiting_for=None, **more):
    """Write, or write again, the file that a client keeps about itself."""
    said = {"pid": os.getpid(), "sessionId": session, "cwd": str(project.root), "status": status}
    said |= {"waitingFor": waiting_for} if waiting_for else {}
    return project.write(project.claude / f"sessions/{session}.json", json.dumps(said | more))


def open_call(transcript, tool, **given):
    """A call that has no result yet."""
    call = {"type": "tool_use", "id": f"open-{transcript.now}", "name": tool, "input": given}
    return transcript.record("assistant", [call])


def ask(transcript, question, *options):
    asked = {"question": question, "options": [{"label": option} for option in options]}
    return open_call(transcript, "AskUserQuestion", questions=[asked])
