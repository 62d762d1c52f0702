"""Closing sessions: from evidence to a Draft, through review, to a Plan. See `steps`."""
