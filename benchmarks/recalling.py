"""How often recall brings back the item that a later prompt needs, and how often it is silent."""

import json
from pathlib import Path

from strata_tui.host.workspace import open_workspace
from strata_tui.memory.loader import MemoryLoader
from strata_tui.model.session import Prompt
from strata_tui.recall.building import RecallBuilder
from strata_tui.recall.wording import told_text
from strata_tui.transcripts.readers import read_conversation, session_at

_CATEGORIES = {"cause": "error", "decision": "decision", "correction": "preference"}


def recalling(bench):
    """All the labelled items are stored as notes, and each folder of labels is reported apart."""
    inputs = bench.inputs
    if not (inputs.questions and inputs.strangers):
        return
    items = {
        f"{path.stem[:8]}-{number}": item | {"folder": folder.name}
        for folder in inputs.questions
        for path in sorted(folder.glob("*.json"))
        for number, item in enumerate(json.loads(path.read_text()).get("items", []))
    }
    ways = {"the text alone": {}} | (
        {"cues": json.loads(inputs.cues.read_text())} if inputs.cues else {}
    )
    for way, cues in ways.items():
        told = _recall_of(bench.scratch(), items, cues)
        for folder in inputs.questions:
            asked = {
                k: i["later_prompt"]
                for k, i in items.items()
                if i["folder"] == folder.name and "later_prompt" in i
            }
            if asked:
                found = sum(key in told(prompt) for key, prompt in asked.items())
                yield f"Brought back from {way}: {folder.name}", _share(found, len(asked)), "", ""
        for folder in inputs.strangers:
            prompts = _prompts_in(folder)
            silent = sum(not told(prompt) for prompt in prompts)
            yield f"Silent, with {way}: {folder.name}", _share(silent, len(prompts)), "", ""


def _share(part, whole):
    return f"{part} of {whole}, {part / whole:.0%}"


def _recall_of(machine, items, cues):
    """Gives the keys of the items that are told at a prompt."""
    machine.vault.mkdir(parents=True)
    for key, item in items.items():
        written = cues.get(key, {"title": " ".join(item["text"].split()[:10])})
        header = [f"categorie: {_CATEGORIES.get(item['kind'], 'convention')}", "projet: web-shop"]
        header += [f"cues: {json.dumps(written['cues'])}"] if cues else []
        text = "\n".join(["---", *header, "---", f"# {written['title']}", "", item["text"], ""])
        (machine.vault / f"{key}.md").write_text(text)
    loader = MemoryLoader(open_workspace(machine.project, machine.environ))
    builder = RecallBuilder(loader)
    builder.refresh(loader.load())

    def told(prompt):
        found = builder.index().at_prompt(prompt)
        number = told_text(found, str(machine.project), str(machine.home))[1]
        return [Path(each.path).stem for each in found[:number]]

    return told


def _prompts_in(folder):
    """Each different one once. Codex's files are called rollouts."""
    sessions = (
        session_at(p, "codex" if p.name.startswith("rollout") else "claude")
        for p in folder.glob("*.jsonl")
    )
    prompts = (prompt for session in sessions for prompt in read_conversation(session).of(Prompt))
    return {f"{p.command} {p.text}\n{p.pasted}".strip() for p in prompts if not p.is_housekeeping}
