"""File names made from what people and models supply."""

from __future__ import annotations

from strata_tui.documents.text import slug
from strata_tui.scan import mask_secrets


def file_stem(title: str, fallback: str, limit: int = 48) -> str:
    """A stem that stays in its folder. A secret is masked first: as a slug no scan would see it."""
    return slug(mask_secrets(title).replace("'", "").replace("’", ""), fallback, limit)
