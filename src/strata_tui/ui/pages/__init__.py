"""Plain functions from values to what the reader shows."""
