"""Edits that settle findings. Each reads its files afresh, so that several can share a Plan."""
