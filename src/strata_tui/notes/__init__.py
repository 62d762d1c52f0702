"""Changes to lasting memory: adding, promoting, merging and archiving."""
