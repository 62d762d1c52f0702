"""Frontmatter through python-frontmatter, which is loaded only when it is needed."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Mapping

import frontmatter
import yaml
from frontmatter.default_handlers import YAMLHandler

from strata_tui.documents.text import without_surrogates

# Bare, a loader of YAML 1.1 would take these for booleans or for nothing.
_RESERVED = ("no", "yes", "on", "off", "true", "false", "null", "y", "n")


class _Dumper(yaml.SafeDumper):
    """As people write a header: inline lists, no anchors, and quotes around all but one word."""

    def ignore_aliases(self, data: object) -> bool:
        return True

    def write_double_quoted(self, text: str, split: bool = True) -> None:
        # YAML's own escapes would spell an emoji as a number.
        self.write_indicator(json.dumps(text, ensure_ascii=False), True)


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    is_word = type(text) is str and re.fullmatch(r"[^\W\d][\w.-]*", text)
    style = None if is_word and text.lower() not in _RESERVED else '"'
    return dumper.represent_scalar("tag:yaml.org,2002:str", str(text), style)


_Dumper.add_representer(str, _text)
_Dumper.add_multi_representer(str, _text)
_Dumper.add_representer(
    list, lambda dumper, items: dumper.represent_sequence("tag:yaml.org,2002:seq", items, True)
)


def dumped(values: Mapping[str, object]) -> str:
    """A header with its keys in this order."""
    post = frontmatter.Post("")
    post.metadata.update(values)
    return frontmatter.dumps(post, Dumper=_Dumper, sort_keys=False, width=math.inf)


def loaded(text: str) -> dict[str, str | list[str]]:
    """Each key's text as written, with the keys one level down; none if it is not YAML."""
    try:
        # This loader keeps every scalar a string, and shares an alias without expanding it.
        table = YAMLHandler().load(text, Loader=yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError):
        return {}
    outer = table if isinstance(table, dict) else {}
    tables = {id(inner): inner for inner in outer.values() if isinstance(inner, dict)}
    return {
        key.lower(): without_surrogates(value)
        if isinstance(value, str)
        else [without_surrogates(item) for item in value if isinstance(item, str)]
        for each in (*tables.values(), outer)
        for key, value in each.items()
        if not isinstance(value, dict)
    }
