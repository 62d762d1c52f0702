"""The session browser: conversations by day, each beside what was said in it."""
