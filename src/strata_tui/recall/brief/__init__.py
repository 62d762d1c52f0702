"""The brief: what a new session is told."""
