"""Frontmatter read line by line as strings, and edited in place.

A YAML loader rejects or silently cuts much of what is really on disk (`tags: #a #b`,
`description: fix PR #12`), and saving through one rewrites every line. So it
gets only what lines cannot tell, and writes only new headers.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from strata_tui.documents.regex import regex
from strata_tui.documents.text import without_surrogates

_KEY = regex(r"([ \t]*)([^\W\d][\w-]*)[ \t\xa0]*:(?:[ \t\xa0]+(.*)|$)")
_ITEM = regex(r"[ \t]*-[ \t\xa0]+(.*)")
_QUOTED = regex(r"""("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')[ \t]*(?:#.*)?$""")
_REMARK = regex(r"(?<=[^ \t])[ \t]+#[ \t].*$")
_IN_QUOTES = r""""(?:[^"\\]|\\.)*"|'(?:[^']|'')*'"""
_LIST_PART = regex(rf"\s*({_IN_QUOTES}|[^,]+)")
_FLOW_LIST = regex(r"\[(.*)\]([ \t]+#[^\"']*)?")
_BLOCK_SCALAR = regex(r"[|>][+-]?")
# A flow mapping, an alias, or a character as YAML's own dumpers escape it.
_BEYOND_LINES = regex(r'\{|\*[\w-]+$|".*\\(?:x[0-9A-F]{2}|U[0-9A-F]{8})')
_YAML_OPENING = regex(r"""\{|(["'])[\w-]+\1 *:""")
_JSON = json.JSONDecoder(strict=False)
_LINES_ALLOWED_ABOVE = 6
# The loader takes about a second for 100,000 characters.
_MOST_YAML = 20_000


class Value(Struct):
    """One key's text as written, its block-list items, and the lines that it takes."""

    raw: str
    start: int
    end: int
    nested: bool
    items: list[str] = []


class Frontmatter(Struct, frozen=True):
    """A header's keys in lower case. Keys nested one level down read like top-level ones."""

    values: dict[str, Value] = {}
    start: int = 0
    end: int = 0
    closed: bool = True
    # What the line reader could not take, such as `metadata: {type: user}`.
    from_yaml: dict[str, str | list[str]] = {}

    def has(self, key: str) -> bool:
        """Whether the key is there, with or without a value."""
        return key in self.values or key in self.from_yaml

    def line_of(self, *keys: str) -> int:
        """The line of the first of the keys that has one of its own, from 1."""
        return next((self.values[key].start for key in keys if key in self.values), 0) + 1

    def get(self, *keys: str) -> str:
        """The value of the first of the keys that has one, unquoted."""
        for key in keys:
            found = self.from_yaml.get(key, "")
            if found and isinstance(found, str):
                return found
            if (value := self.values.get(key)) and (text := unquoted(value.raw)):
                return text
        return ""

    def get_list(self, key: str) -> list[str]:
        """A block list, a bracketed list or a comma-separated value."""
        if isinstance(found := self.from_yaml.get(key), list):
            return found
        text, value = self.get(key), self.values.get(key)
        # Within a list's quotes, ` # ` starts no remark.
        flow = (value and _FLOW_LIST.fullmatch(value.raw)) or _FLOW_LIST.fullmatch(text)
        parts = (value and value.items) or _LIST_PART.findall(flow[1] if flow else text)
        return [part for raw in parts if (part := unquoted(raw.strip()))]

    def tags(self) -> tuple[str, ...]:
        """Tags without their `#`, from any of the spellings in use."""
        tags = []
        for part in self.get_list("tags"):
            tags += part.replace("#", " ").split() if "#" in part else [part]
        return tuple(dict.fromkeys(tags))


def unquoted(raw: str) -> str:
    """A scalar's text. Only a `#` followed by a space starts a remark."""
    if raw[:1] not in "\"'" or not (match := _QUOTED.match(raw)):
        return _REMARK.sub("", raw) if "# " in raw else raw
    if raw[0] == "'":
        return match[1][1:-1].replace("''", "'")
    try:
        return without_surrogates(_JSON.decode(match[1]))
    except ValueError:
        return match[1][1:-1]


def quoted(text: str) -> str:
    """A scalar that every YAML loader reads back as this text."""
    return json.dumps(text, ensure_ascii=False)


class Quoted(str):
    """Text that a new header quotes even if it is one word."""


def header_text(values: Mapping[str, object]) -> str:
    """A new header, without a last line break."""
    from strata_tui.documents.yaml_headers import dumped

    return dumped(values)


def read_frontmatter(lines: list[str]) -> Frontmatter:
    """The header, also where blank lines or a title stand above it."""
    start = _opening_line(lines)
    if start is None:
        return Frontmatter()
    values: dict[str, Value] = {}
    last: Value | None = None
    last_indent, skipped = 0, list[str]()
    for number in range(start + 1, len(lines)):
        line = lines[number].rstrip()
        if line in ("---", "..."):
            return Frontmatter(values, start, number + 1, True, _from_yaml(values, skipped))
        key = _KEY.match(line)
        indent = len(line) - len(line.lstrip())
        if last and last.raw and indent > last_indent:
            folded = "" if _BLOCK_SCALAR.fullmatch(last.raw) else f"{last.raw} "
            last.raw, last.end = folded + line.strip(), number + 1
        elif key:
            name, last_indent = key[2].lower(), indent
            last = Value(key[3] or "", number, number + 1, nested=indent > 0)
            if name not in values or (values[name].nested and not last.nested):
                values[name] = last
        elif last and not last.raw and (item := _ITEM.match(line)):
            last.items.append(item[1])
            last.end = number + 1
        elif line and not lines[number - 1].strip() and not _more_keys_follow(lines, number):
            break
        elif line:
            skipped.append(line)
    end = max((value.end for value in values.values()), default=0)
    return (
        Frontmatter(values, start, end, False, _from_yaml(values, [])) if values else Frontmatter()
    )


def _from_yaml(values: dict[str, Value], skipped: list[str]) -> dict[str, str | list[str]]:
    """The loader sees only those entries, so that a slip in another does not hide them."""
    hard = {key: value.raw for key, value in values.items() if _BEYOND_LINES.match(value.raw)}
    # `&str` is a word, unless an alias refers to it.
    anchors = tuple(f"&{raw[1:]} " for raw in hard.values() if raw[0] == "*")
    hard = {key: v.raw for key, v in values.items() if key in hard or v.raw.startswith(anchors)}
    entries = [f"{key}: {raw}" for key, raw in hard.items()]
    text = "\n".join([*entries, *(line for line in skipped if not line.lstrip().startswith("#"))])
    if not text or len(text) > _MOST_YAML:
        return {}
    from strata_tui.documents.yaml_headers import loaded

    found = loaded(text) or {key: v for entry in entries for key, v in loaded(entry).items()}
    return {key: value for key, value in found.items() if key in hard or key not in values}


def _more_keys_follow(lines: list[str], number: int) -> bool:
    """Tells a remark inside a header from the title of a body whose header is not closed."""
    following = lines[number + 1] if number + 1 < len(lines) else ""
    return bool(_KEY.match(following)) or following.rstrip() == "---"


def _opening_line(lines: list[str]) -> int | None:
    for number, line in enumerate(lines[:_LINES_ALLOWED_ABOVE]):
        if line.rstrip() == "---":
            rest = [text for text in lines[number + 1 : number + 6] if text.strip()]
            # Lower down, a `#` line is a YAML remark only if it touches the rule.
            has_remarks = not number or "".join(lines[number + 1 : number + 2]).startswith("# ")
            first = next((text for text in rest if not (has_remarks and text[0] == "#")), "")
            # Below a title, a rule before ordinary prose is common: ask for a key as written.
            is_header = _KEY.match(first.rstrip()) and (number == 0 or first[0].islower())
            is_top = number == 0 and (first.rstrip() == "---" or _YAML_OPENING.match(first))
            return number if is_header or is_top else None
        if line.strip() and not line.startswith("# "):
            return None
    return None


def with_value(text: str, key: str, raw: str) -> str:
    """The text with one key set to `raw`. A header is added where there is none."""
    lines = text.split("\n")
    header = read_frontmatter(lines)
    if not header.end:
        return f"---\n{key}: {raw}\n---\n\n{text}"
    rows = range(header.start + 1, header.end)
    if lines[rows.start].startswith("{"):
        # One flow mapping has no line to set, and a line added to it would break it.
        return text
    in_quotes = (n for n in rows if re.match(rf"""(["']){key}\1 *: *\S""", lines[n]))
    if value := header.values.get(key) or next(
        (Value("", n, n + 1, False) for n in in_quotes), None
    ):
        spelled = lines[value.start].partition(":")[0]
        lines[value.start : value.end] = [f"{spelled}: {raw}"]
    else:
        lines.insert(header.end - 1 if header.closed else header.end, f"{key}: {raw}")
    return "\n".join(lines)


def with_scalar(text: str, key: str, raw: str) -> str:
    """The same for a value that replaces another, whose remark stays."""
    value = read_frontmatter(text.split("\n")).values.get(key)
    old = value.raw if value else ""
    in_quotes = _QUOTED.match(old)
    remark = _REMARK.search(old, in_quotes.end(1) if in_quotes else 0)
    return with_value(text, key, raw + (remark[0] if remark else ""))


def with_items(text: str, key: str, items: Sequence[str]) -> str:
    """The text with the items that a key's list lacks added to it, in the style that it has."""
    lines = text.split("\n")
    header = read_frontmatter(lines)
    held, value = header.get_list(key), header.values.get(key)
    if not (new := [quoted(item) for item in items if item not in held]):
        return text
    if value and value.items:
        indent = lines[value.end - 1].partition("-")[0]
        lines[value.end : value.end] = [f"{indent}- {item}" for item in new]
        return "\n".join(lines)
    if value and held and (flow := _FLOW_LIST.fullmatch(value.raw)):
        return with_value(text, key, f"[{', '.join([flow[1].rstrip(', '), *new])}]{flow[2] or ''}")
    return with_value(text, key, f"[{', '.join([*map(quoted, held), *new])}]")


def with_closed_header(text: str) -> str:
    """The text with the `---` that its header lacks."""
    lines = text.split("\n")
    header = read_frontmatter(lines)
    if not header.closed:
        lines.insert(header.end, "---")
    return "\n".join(lines)


def body_of(text: str) -> str:
    """A note without its header and title, which a copy may have of its own."""
    lines = text.split("\n")
    body = "\n".join(lines[read_frontmatter(lines).end :]).lstrip()
    return body.partition("\n")[2] if body.startswith("# ") else body
