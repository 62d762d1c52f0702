"""Handoffs and logs of dead ends that people keep without any plugin."""
