"""One module for each command, named after it.

A module's docstring is its help. It has `run(call) -> int`, and may have `add_arguments(parser)`.
"""
