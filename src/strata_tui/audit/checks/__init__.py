"""Each check is a function from a Subject to its findings."""
