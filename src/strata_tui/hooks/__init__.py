"""The front end that the agents call. Its usual paths import only `json` and `os`."""
