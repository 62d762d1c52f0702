"""Print the table of ``scan/randomness.py``, from the words of Python's standard library."""

import math
import re
import string
import sysconfig
from collections import Counter
from itertools import pairwise
from pathlib import Path

LETTERS = " " + string.ascii_lowercase


def table() -> list[str]:
    loader = Path(sysconfig.get_path("stdlib"))
    files = Counter()
    for path in loader.rglob("*.py"):
        if not {"site-packages", "test", "encodings"} & set(path.relative_to(loader).parts):
            words = re.findall(r"[A-Z]?[a-z]{2,}", path.read_text(errors="replace"))
            files.update({word.lower() for word in words})
    pairs = Counter()
    for word, count in files.items():
        # A word of one file may be encoded data; the root keeps "self" from drowning the rest.
        for pair in pairwise(f" {word} ") if count > 1 else ():
            pairs[pair] += math.sqrt(count)
    rows = []
    for first in LETTERS:
        total = sum(pairs[first, second] + 1 for second in LETTERS)
        bits = (math.log2(total / (pairs[first, second] + 1)) for second in LETTERS)
        rows.append("".join(f"{min(round(cost), 12):x}" for cost in bits))
    return rows


if __name__ == "__main__":
    print(*table(), sep="\n")
