"""Broad tags for a note, the vault's own first."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from strata_tui.documents.text import fold, slug
from strata_tui.language.words import terms
from strata_tui.model.item import Kind
from strata_tui.model.memory import Memory

_FEWEST, _MOST = 3, 7
_LANGUAGES = {
    "python": "py pyi ipynb",
    "typescript": "ts tsx",
    "javascript": "js jsx mjs cjs",
    "golang": "go",
    "rust": "rs",
    "ruby": "rb",
    "java": "java",
    "kotlin": "kt",
    "swift": "swift",
    "php": "php",
    "csharp": "cs",
    "cpp": "cc cpp hpp",
    "c": "c h",
    "shell": "sh bash zsh",
    "database": "sql",
    "frontend": "css scss html vue svelte",
}
_TOPICS = {
    "testing": r"tests?|testing|pytest|jest|vitest|fixtures?|mocks?|e2e|flaky",
    "git": r"git|commits?|branch(?:es)?|rebase|merge|worktrees?",
    "cicd": r"ci|pipelines?|workflows?|deploy\w*|release",
    "database": r"sql|sqlite|postgres\w*|mysql|redis|migrations?|schema|quer(?:y|ies)",
    "security": r"auth\w*|secrets?|tokens?|permissions?|tls|certificates?|oauth",
    "performance": r"slow|latency|cach(?:e|ing)|performance|benchmarks?|timeouts?",
    "api": r"api|endpoints?|http|rest|graphql|webhooks?",
    "cli": r"cli|flags?|commands?|stdin|stdout|terminal",
    "config": r"config\w*|settings?|env|environment|yaml|toml",
    "docker": r"docker\w*|containers?|kubernetes|k8s",
    "frontend": r"css|react|ui|browser|components?",
    "dependencies": r"npm|pnpm|yarn|pip|uv|lockfile|dependenc\w+|packages?",
    "docs": r"docs?|readme|documentation",
    "logging": r"logs?|logging|telemetry|metrics",
}
_KIND_OF_WORK = {
    "decision": "design",
    "error": "debugging",
    "skill": "workflow",
    "environment": "setup",
}


class Tagger:
    """Knows the tags that the person's notes have already."""

    def __init__(self, memory: Memory, project: str, files: Iterable[str] = ()) -> None:
        used = Counter(t for item in memory.everything if item.kind is Kind.NOTE for t in item.tags)
        self._own = [(tag, terms(tag)) for tag, _ in used.most_common(300)]
        endings = Counter(PurePosixPath(name).suffix[1:] for name in files)
        shares = Counter({n: sum(endings[e] for e in own.split()) for n, own in _LANGUAGES.items()})
        self._language = [name for name, number in shares.most_common(1) if number]
        self._project = slug(project, "") if project.isascii() else ""

    def tags(self, text: str, category: str, given: Sequence[str] = ()) -> list[str]:
        """Three to seven tags. Given ones are all kept, and only topped up."""
        said, folded = terms(text), fold(text)
        own = [tag for tag, stems in self._own if stems and stems <= said]
        topics = [tag for tag, cue in _TOPICS.items() if re.search(rf"\b(?:{cue})\b", folded)]
        fitting = list(dict.fromkeys((*own, *self._language, *topics)))
        tags = list(dict.fromkeys(given)) or fitting[:_MOST]
        spare = (
            *fitting,
            _KIND_OF_WORK.get(category, ""),
            self._project,
            category,
            "notes",
            "memory",
        )
        for tag in spare:
            if tag and tag not in tags and len(tags) < _FEWEST:
                tags.append(tag)
        return tags
