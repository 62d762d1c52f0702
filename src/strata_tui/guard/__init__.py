"""Which tool calls would repeat a dead end or break a rule."""
