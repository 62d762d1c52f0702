"""Generate a seeded StrataVarious home for benchmarks and tests.

Usage: python -m benchmarks.vault DIR --notes N --seed S [--today YYYY-MM-DD]

The same arguments give the same bytes. Besides ``DIR/memory`` it writes
``DIR/truth.json``: the planted duplicates, and three queries (rare, mid, common)
with the number of notes that contain each.
"""

from __future__ import annotations

import argparse
import json
import random
import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import accumulate
from pathlib import Path

CATEGORY_WEIGHTS = {
    "decision": 25,
    "error": 22,
    "pattern": 18,
    "convention": 13,
    "skill": 9,
    "preference": 7,
    "environment": 6,
}
STOP_WORDS = re.findall(
    r"\w+", "the to a of and in is for with on when not it that use we before after"
)
TECH_WORDS = re.findall(
    r"\w+",
    """test build config cache docker error deploy token request query schema index
migration timeout retry auth session worker queue lock branch release lint server client
postgres redis webhook pipeline fixture module import bundle proxy socket cursor thread
memory latency rollback snapshot container volume secret certificate router handler""",
)
TAGS = re.findall(
    r"\w+",
    """cli config devtools backend frontend cicd security testing typescript python golang
react docker git pnpm linux macos debugging database performance""",
)
PROJECTS = ["_global", "billing-api", "web-shop", "mobile-app", "infra", "data-pipeline"]
SECTIONS = ["Context", "Why", "What worked", "Dead ends", "How to apply"]
VOCABULARY_SIZE = 20_000
ZIPF_EXPONENT = 1.07
DUPLICATE_KINDS = ("exact", "same-title-edited", "retitled")
DUPLICATE_SHARE = 0.03
LINK_SHARE = 0.3
QUERY_SHARES = {"rare": 0.0, "mid": 0.05, "common": 0.5}


@dataclass(frozen=True)
class Note:
    """One vault note, before rendering."""

    stem: str
    title: str
    category: str
    day: date
    tags: tuple[str, ...]
    project: str
    body: str

    def render(self) -> str:
        """Return the note as Markdown with StrataVarious frontmatter."""
        tags = " ".join(f"#{tag}" for tag in self.tags)
        return (
            f"---\ndate: {self.day}\ncategorie: {self.category}\n"
            f'tags: "{tags}"\nprojet: {self.project}\nsource_session: s-{self.day}\n---\n\n'
            f"# {self.title}\n\n{self.body}\n"
        )


class Prose:
    """Seeded text whose word frequencies follow Zipf's law."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        words = dict.fromkeys(STOP_WORDS + TECH_WORDS)
        syllables = [c + v for c in "bcdfglmnprstvz" for v in "aeiou"]
        while len(words) < VOCABULARY_SIZE:
            words["".join(rng.choices(syllables, k=rng.randint(3, 4)))] = None
        self.vocabulary = list(words)
        ranks = range(1, VOCABULARY_SIZE + 1)
        self.cumulative = list(accumulate(rank**-ZIPF_EXPONENT for rank in ranks))

    def words(self, count: int) -> list[str]:
        """Draw words by frequency."""
        return self.rng.choices(self.vocabulary, cum_weights=self.cumulative, k=count)

    def sentence(self) -> str:
        """Return one sentence of 8 to 20 words."""
        return " ".join(self.words(self.rng.randint(8, 20))).capitalize() + "."

    def title(self) -> str:
        """Return a topic word followed by 3 to 5 less common words."""
        rest = self.rng.sample(self.vocabulary[100:3000], self.rng.randint(3, 5))
        return " ".join([self.rng.choice(TECH_WORDS), *rest]).capitalize()

    def body(self) -> str:
        """Return a body of log-normal size: median about 1.2 kB, at most 20 kB."""
        target = min(20_000, int(self.rng.lognormvariate(7.0, 0.7)))
        blocks = [self.sentence()]
        while sum(map(len, blocks)) < target or len(blocks) < 3:
            bullets = [f"- {self.sentence()}" for _ in range(self.rng.randint(1, 4))]
            blocks += [f"## {self.rng.choice(SECTIONS)}", "\n".join(bullets)]
            if self.rng.random() < 0.15:
                blocks.append(f"```bash\n{' '.join(self.words(5))}\n```")
        return "\n\n".join(blocks)


def make_stem(title: str, number: int) -> str:
    """Return a unique kebab-case file stem."""
    return f"{'-'.join(title.lower().split()[:3])}-{number:05d}"


def make_note(prose: Prose, number: int, today: date, earlier: list[Note]) -> Note:
    """Return a fresh note, sometimes linking to an earlier one."""
    rng, title, body = prose.rng, prose.title(), prose.body()
    if earlier and rng.random() < LINK_SHARE:
        other = rng.choice(earlier)
        body += f"\n\nSee [{other.title}](../{other.category}s/{other.stem}.md)."
    return Note(
        stem=make_stem(title, number),
        title=title,
        category=rng.choices(list(CATEGORY_WEIGHTS), list(CATEGORY_WEIGHTS.values()))[0],
        day=today - timedelta(days=rng.randint(0, 365)),
        tags=tuple(rng.sample(TAGS, rng.randint(3, 5))),
        project=rng.choice(PROJECTS),
        body=body,
    )


def make_duplicate(prose: Prose, source: Note, kind: str, number: int) -> Note:
    """Copy a note as is, with one more sentence, or with that and a new title."""
    title = prose.title() if kind == "retitled" else source.title
    body = source.body if kind == "exact" else f"{source.body}\n\n{prose.sentence()}"
    return replace(source, stem=make_stem(title, number), title=title, body=body)


def render_index(notes: list[Note]) -> str:
    """Return a complete MEMORY.md (not cut at 200 lines, so no note is an orphan)."""
    lines = ["# StrataVarious Vault — Index", "", "> Map of Content. Auto-generated.", ""]
    for category in CATEGORY_WEIGHTS:
        entries = [f"- `{n.stem}.md` — {n.title}" for n in notes if n.category == category]
        lines += [f"## {category.capitalize()}s", "", *entries, ""]
    return "\n".join(lines)


def render_sessions(prose: Prose, today: date) -> str:
    """Return a STRATAVARIOUS.md holding three sessions."""
    fields = ["Objective", "What worked", "Dead ends", "Outcome", "Next steps"]
    sessions = [
        f"## Session — {today - timedelta(days=age)} | work-{age}\n"
        + "".join(f"**{field}:** {prose.sentence()}\n" for field in fields)
        for age in (2, 1, 0)
    ]
    return "# StrataVarious — Working Memory\n\n" + "\n---\n\n".join(sessions)


def pick_queries(notes: list[Note]) -> dict[str, dict[str, str | int]]:
    """Choose the words found in about one note, 5% of notes and half of them."""
    texts = [note.render().lower() for note in notes]
    counts = Counter(word for text in texts for word in set(re.findall(r"[a-z]{6,}", text)))
    queries: dict[str, dict[str, str | int]] = {}
    for name, share in QUERY_SHARES.items():
        _, _, word = min((abs(n - share * len(notes)), -len(w), w) for w, n in counts.items())
        queries[name] = {"word": word, "notes": counts[word]}
    return queries


def write(path: Path, text: str) -> None:
    """Write UTF-8 with LF endings, creating parent folders."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def generate(home: Path, count: int, seed: int, today: date) -> None:
    """Write a home of exactly ``count`` notes."""
    prose = Prose(random.Random(seed))
    notes: list[Note] = []
    copies = int(count * DUPLICATE_SHARE)
    for number in range(count - copies):
        notes.append(make_note(prose, number, today, notes))
    planted = []
    for position, source in enumerate(prose.rng.sample(notes, copies)):
        kind = DUPLICATE_KINDS[position % len(DUPLICATE_KINDS)]
        notes.append(make_duplicate(prose, source, kind, len(notes)))
        planted.append({"kind": kind, "a": f"{source.stem}.md", "b": f"{notes[-1].stem}.md"})

    memory = home / "memory"
    for note in notes:
        path = memory / "vault" / f"{note.category}s" / f"{note.stem}.md"
        write(path, note.render())
    write(memory / "MEMORY.md", render_index(notes))
    write(memory / "STRATAVARIOUS.md", render_sessions(prose, today))
    truth = {"duplicates": planted, "queries": pick_queries(notes)}
    write(home / "truth.json", json.dumps(truth, indent=1) + "\n")


def main() -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(description="Generate a seeded StrataVarious home.")
    parser.add_argument("dir", type=Path)
    parser.add_argument("--notes", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--today", type=date.fromisoformat, default=date(2026, 12, 1))
    args = parser.parse_args()
    if args.notes < 1:
        parser.error("--notes must be at least 1")
    if (args.dir / "memory").exists():
        parser.error(f"{args.dir / 'memory'} already exists")
    generate(args.dir, args.notes, args.seed, args.today)


if __name__ == "__main__":
    main()
