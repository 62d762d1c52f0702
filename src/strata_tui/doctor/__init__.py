"""Proving the installation by running it on samples."""
