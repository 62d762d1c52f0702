"""One module for each command, named after it.

A module's docstring is its help. It has `add_arguments(parser)` and `run(call) -> int`.
"""
