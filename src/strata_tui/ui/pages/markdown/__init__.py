"""Markdown for the reader. Marks of structure are drawn; every word that Claude reads stays."""
