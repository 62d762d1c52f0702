"""The front end that Claude Code calls. Its usual paths import only `json` and `os`."""
