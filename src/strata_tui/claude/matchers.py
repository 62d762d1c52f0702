"""How a client holds a hook's matcher against a tool's name, or an event's source."""

import re


def admits(matcher: str, subject: str) -> bool:
    """Plain names match exactly, and anything else is a pattern. No subject is always let in."""
    if not subject:
        return True
    if matcher.replace("|", "_").isidentifier():
        return subject in matcher.split("|")
    try:
        return matcher == "*" or bool(re.search(matcher, subject))
    except re.error:
        return False
