"""Model-labelled cases in ``batches/``, one a line, whose values are made at run time.

A line with ``⟦…⟧`` holds that secret; any other is innocent. ``⏎`` is a line break. ``§a32`` is 32
characters of an alphabet in ``ALPHABETS``, ``§w12`` is 12 words, ``§U`` a UUID, ``§P`` a generated
password and ``§C`` one that a person might choose. Run this file to see what is misjudged.
"""

import re
import string
import sys
from collections import Counter
from pathlib import Path

from scan_common_cases import ALNUM, BASE32, BASE64, HEX, URLSAFE, Maker

from strata_tui.scan import mask_secrets

BATCHES = sorted((Path(__file__).parent / "batches").glob("*.txt"))
ALPHABETS = {
    "a": ALNUM,
    "b": BASE64,
    "u": URLSAFE,
    "h": HEX,
    "H": HEX.upper(),
    "t": BASE32,
    "d": string.digits,
    "l": string.ascii_lowercase + string.digits,
    "L": string.ascii_uppercase + string.digits,
    "z": string.ascii_lowercase,
    "Z": string.ascii_letters,
    "q": re.sub("[0OIl]", "", ALNUM),
    "s": ALNUM + "!@#%^&*-_+",
}
WORDS = re.findall(
    r"\w+",
    "amber basket candle dolphin eagle fabric garden harbor island jungle kitten lemon marble noodle"
    " orbit pepper quantum ribbon salmon timber umbrella velvet walnut yellow zebra fox ice oak",
)


def fill(template: str, m: Maker) -> str:
    def value(match: re.Match[str]) -> str:
        kind, count = match[1], int(match[2] or 0)
        if kind == "w":
            return " ".join(m.rng.sample(WORDS, count))
        if kind == "C":
            first, second = (word.title() for word in m.rng.sample(WORDS[:-3], 2))
            styles = [f"{first}20{m.digits(2)}!", f"{first}#{second}{m.digits(2)}"]
            return m.rng.choice([*styles, f"{first}{second}{m.digits(3)}", f"{first}-{second}-7!"])
        if kind in "UP":
            return m.uuid() if kind == "U" else m.password()
        return m.chars(count, ALPHABETS[kind])

    return re.sub(r"§([A-Za-z])(\d*)", value, template).replace("⏎", "\n")


def is_misjudged(template: str, m: Maker) -> bool:
    marked = fill(template, m)
    text = re.sub("[⟦⟧]", "", marked)
    masked = mask_secrets(text)
    if marked == text:
        return masked != text
    values = re.findall("⟦([^⟧]*)⟧", marked)
    return any(v[i : i + 8] in masked for v in values for i in range(max(len(v) - 7, 1)))


def measure(batch: Path, seeds: int) -> tuple[float, float, Counter[str]]:
    """The share of secrets found, the share of false alarms, and how often each line fails."""
    lines = batch.read_text(encoding="utf-8").splitlines()
    makers = [Maker(seed) for seed in range(seeds)]
    wrong = Counter(line for m in makers for line in lines if is_misjudged(line, m))
    secrets = sum("⟦" in line for line in lines)
    missed = sum(count for line, count in wrong.items() if "⟦" in line)
    alarms = wrong.total() - missed
    return 1 - missed / secrets / seeds, alarms / (len(lines) - secrets) / seeds, wrong


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]) if sys.argv[1:] else BATCHES:
        found, alarms, wrong = measure(path, 40)
        print(f"{path.name}: {found:.1%} found, {alarms:.1%} false alarms")
        for line, count in wrong.most_common():
            print(f"  {count:2}/40 {line}")
