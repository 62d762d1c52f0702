"""The machine: folders, settings, files and git."""
