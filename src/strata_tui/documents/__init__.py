"""Tolerant reading and careful editing of Markdown as people and models save it."""
