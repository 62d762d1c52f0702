"""One reader for each agent's transcripts. No other package knows their records."""
