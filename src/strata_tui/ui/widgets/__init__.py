"""Widgets that draw only their visible lines, so that size costs nothing."""
