"""Telling the model what memory holds at the moment that it matters."""
