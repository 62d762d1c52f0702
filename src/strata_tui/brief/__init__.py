"""What a new session is told: our brief, and all else that it loads."""
