"""What changed in Claude's own notes since the person last reviewed them."""
