"""What memory gives back: search, and what the next session is told."""
