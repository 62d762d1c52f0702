"""The five steps that close a session."""
