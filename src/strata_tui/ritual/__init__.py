"""Closing a session: from evidence to a Draft, through review, to a Plan."""
