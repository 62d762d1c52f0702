"""What Claude Code keeps on disk, found the way that it finds it."""
